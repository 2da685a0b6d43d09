"""Best-first decoding: each mention joins its best antecedent, or opens a hopper."""

from collections.abc import Sequence
from pathlib import Path

from ...topics.annotations import Mention, Parse
from ..lexicon import open_lexicon
from ..linear.weights import Weights
from .features import NO_ANTECEDENT, make_arcs

FOLDER = "hoppers"
WEIGHTS = {"default": "weights.npz", "fast": "fast.npz"}
"""By profile: without a parser, the same features mean other things."""


class HopperModel:
    def __init__(self, bundle_folder: Path, profile: str = "default") -> None:
        self._weights = Weights.load(bundle_folder / FOLDER / WEIGHTS[profile])
        self._lexicon = open_lexicon(bundle_folder)

    def cluster(self, parse: Parse, mentions: Sequence[Mention]) -> list[int]:
        """A hopper number for each of `mentions`, which are in text order. Numbers count up from 0."""
        arcs = make_arcs(parse, mentions, self._lexicon)
        scores = self._weights.score(arcs.rows)[:, 0].tolist()
        hoppers: list[int] = []
        opened = 0
        for antecedents, row in zip(arcs.antecedents, best_arcs(arcs.antecedents, scores), strict=True):
            antecedent = antecedents[row]
            hoppers.append(opened if antecedent == NO_ANTECEDENT else hoppers[antecedent])
            opened += antecedent == NO_ANTECEDENT
        return hoppers


def best_arcs(antecedents: list[list[int]], scores: list[float]) -> list[int]:
    """Each mention's best choice among its `antecedents`. Ties go to the first, which opens a hopper."""
    choices, start = [], 0
    for options in antecedents:
        own = scores[start : start + len(options)]
        choices.append(own.index(max(own)))
        start += len(options)
    return choices
