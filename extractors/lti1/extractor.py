"""LTI1 at run time."""

from ..bundle import Bundle, read_json
from ..lexicon import open_lexicon
from ..linear.candidates import Candidates
from ..linear.extractor import LinearExtractor
from ..linear.triggers import TriggerModel
from ..linear.weights import Weights
from ..settings import ExtractionSettings
from .features import Features

SENSES = "senses.json"
TRIGGERS = "triggers.npz"


def load(bundle: Bundle, settings: ExtractionSettings) -> LinearExtractor:
    folder = bundle.folder / "lti1"
    features = Features(open_lexicon(bundle.folder), read_json(folder / SENSES, list[str]))
    weights = Weights.load(folder / TRIGGERS, features.describe)
    return LinearExtractor(bundle, TriggerModel(Candidates.load(folder), features.rows, weights).find)
