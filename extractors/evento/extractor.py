"""Evento at run time."""

from ..bundle import Bundle, read_json
from ..lexicon import open_lexicon
from ..linear.arguments import ArgumentModel, Roles
from ..linear.candidates import Candidates
from ..linear.extractor import LinearExtractor
from ..linear.triggers import TriggerModel
from ..linear.weights import Weights
from ..settings import ExtractionSettings
from .entities import EntityModel, Shapes, describe_word
from .features import Features

SHAPES = "shapes.json"
ENTITIES = "entities.npz"
TRIGGERS = "triggers-{mode}.npz"
ARGUMENTS = "arguments-{mode}.npz"


def load(bundle: Bundle, settings: ExtractionSettings) -> LinearExtractor:
    folder, mode = bundle.folder / "evento", settings.evento_mode
    features = Features(open_lexicon(bundle.folder))
    triggers = Weights.load(folder / TRIGGERS.format(mode=mode), features.describe)
    entities = EntityModel(read_json(folder / SHAPES, Shapes), Weights.load(folder / ENTITIES, describe_word))
    arguments = Weights.load(folder / ARGUMENTS.format(mode=mode))
    return LinearExtractor(
        bundle,
        TriggerModel(Candidates.load(folder), features.trigger_rows, triggers).find,
        ArgumentModel(Roles(bundle.ontology), entities.find, features.argument_rows, arguments),
    )
