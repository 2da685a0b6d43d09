"""A trigger model: a linear chain over each sentence's candidate tokens."""

from collections.abc import Callable
from dataclasses import dataclass

from ...topics.annotations import Mention
from .candidates import Candidates, lengths_of
from .chain import decode
from .features import Columns
from .weights import Rows, Weights

TriggerRows = Callable[[Columns, list[list[int]]], Rows]
"""The features of the given tokens, a list for each sentence."""


@dataclass(frozen=True)
class TriggerModel:
    candidates: Candidates
    rows: TriggerRows
    weights: Weights

    def find(self, columns: Columns) -> list[Mention]:
        parse = columns.parse
        chains = self.candidates.by_sentence(parse)
        scores = self.weights.score(self.rows(columns, chains))
        labels, probabilities = decode(scores, self.weights.transitions, lengths_of(chains))
        tokens = [token for chain in chains for token in chain]
        return list(self.candidates.mentions(parse, tokens, labels.tolist(), probabilities))
