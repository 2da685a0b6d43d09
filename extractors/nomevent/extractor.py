"""NomEvent at run time."""

from ..bundle import Bundle, read_json
from ..lexicon import open_lexicon
from ..linear.arguments import ArgumentModel, Roles
from ..linear.candidates import Candidates
from ..linear.extractor import LinearExtractor
from ..linear.triggers import TriggerModel
from ..linear.weights import Weights
from ..settings import ExtractionSettings
from .baskets import BasketWord
from .entities import EntityModel, describe_word
from .features import Features

BASKETS = "baskets.json"
ENTITIES = "entities.npz"
TRIGGERS = "triggers-{mode}.npz"
ARGUMENTS = "arguments.npz"


def load(bundle: Bundle, settings: ExtractionSettings) -> LinearExtractor:
    folder, mode = bundle.folder / "nomevent", settings.nomevent_mode
    lexicon, baskets = open_lexicon(bundle.folder), read_json(folder / BASKETS, dict[str, list[BasketWord]])
    for_triggers = Features(lexicon, baskets, nominal=mode == "nominal")
    for_arguments = Features(lexicon, baskets, nominal=False)
    candidates = Candidates.load(folder)
    candidates.nouns_only = mode == "nominal"
    triggers = Weights.load(folder / TRIGGERS.format(mode=mode), for_triggers.describe)
    entities = EntityModel(Weights.load(folder / ENTITIES, describe_word))
    arguments = Weights.load(folder / ARGUMENTS, for_arguments.describe)
    return LinearExtractor(
        bundle,
        TriggerModel(candidates, for_triggers.trigger_rows, triggers).find,
        ArgumentModel(Roles(bundle.ontology), entities.find, for_arguments.argument_rows, arguments),
    )
