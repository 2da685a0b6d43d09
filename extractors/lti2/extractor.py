"""LTI2 at run time. It reads sentence by sentence, since each one's triggers are history to the next."""

from ...topics.annotations import Mention
from ..bundle import Bundle, read_json
from ..labels import OUTSIDE
from ..lexicon import open_lexicon
from ..linear.candidates import Candidates
from ..linear.chain import best_paths
from ..linear.extractor import LinearExtractor
from ..linear.features import Columns
from ..linear.weights import Weights, softmax
from ..settings import ExtractionSettings
from ..vote.align import overlap
from .features import Features, history_features
from .merge import BEST, count_to_merge

GAZETTEER = "gazetteer.json"
TRIGGERS = "triggers-{mode}.npz"


class MergingTagger:
    def __init__(self, candidates: Candidates, features: Features, weights: Weights) -> None:
        self._candidates = candidates
        self._features = features
        self._weights = weights

    def find(self, columns: Columns) -> list[Mention]:
        chains = self._candidates.by_sentence(columns.parse)
        remaining = self._weights.score(self._features.rows(columns, chains))
        mentions: list[Mention] = []
        history: list[str] = []
        for chain in chains:
            scores = remaining[: len(chain)] + self._weights.total(history_features(history))
            remaining = remaining[len(chain) :]
            totals, paths = zip(*best_paths(scores, self._weights.transitions, BEST), strict=True)
            merged: list[Mention] = []
            for path in paths[: count_to_merge(totals)]:
                if any(label != OUTSIDE for label in path):
                    merged += [
                        mention
                        for mention in self._candidates.mentions(columns.parse, chain, path, softmax(scores))
                        if not any(
                            mention.type == kept.type and overlap(mention.trigger, kept.trigger)
                            for kept in merged
                        )
                    ]
            merged.sort(key=lambda mention: (mention.trigger, mention.type))
            mentions += merged
            history += [mention.type for mention in merged]
        return mentions


def load(bundle: Bundle, settings: ExtractionSettings) -> LinearExtractor:
    folder, mode = bundle.folder / "lti2", settings.lti2_mode
    gazetteer = read_json(folder / GAZETTEER, dict[str, list[str]]) if mode == "recall" else None
    features = Features(open_lexicon(bundle.folder), gazetteer)
    weights = Weights.load(folder / TRIGGERS.format(mode=mode), features.describe)
    return LinearExtractor(bundle, MergingTagger(Candidates.load(folder), features, weights).find)
