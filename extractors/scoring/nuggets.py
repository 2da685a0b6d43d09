"""Triggers are aligned and scored as TAC's EvmEval 1.8 does it, with credit for overlapping characters."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from ...topics.annotations import Mention
from ...topics.records import Span
from ..tac import canonical
from ..tac.tbf import SplitMention
from .measures import Counted, Measure, counted, percent, ratio

ATTRIBUTES = {"span": (), "type": ("type",), "realis": ("realis",), "type_and_realis": ("type", "realis")}


class Match(NamedTuple):
    credit: float
    predicted: int
    gold: int


class NuggetScore(Struct):
    micro: Counted
    macro: Measure


class Alignment:
    """One document's gold and predicted mentions, and the pairs that overlap."""

    def __init__(self, gold: Sequence[Mention], predicted: Sequence[Mention]) -> None:
        self.gold = gold
        self.predicted = predicted
        self._overlaps = sorted(self._find_overlaps(), key=lambda match: (-match.credit, *match[1:]))

    def matches(self, attributes: Sequence[str], least_credit: float = 0.0) -> list[Match]:
        """One to one, best overlap first. An attribute that the gold mention lacks always agrees."""
        matches, taken_gold, taken_predicted = [], set(), set()
        for match in self._overlaps:
            if match.credit < least_credit or match.gold in taken_gold or match.predicted in taken_predicted:
                continue
            gold, predicted = self.gold[match.gold], self.predicted[match.predicted]
            values = ((getattr(gold, name), getattr(predicted, name)) for name in attributes)
            if all(wanted is None or canonical(wanted) == canonical(found) for wanted, found in values):
                matches.append(match)
                taken_gold.add(match.gold)
                taken_predicted.add(match.predicted)
        return matches

    def _find_overlaps(self) -> Iterable[Match]:
        starts = sorted((mention.trigger[0], index) for index, mention in enumerate(self.gold))
        longest = max((end - start for start, end in (mention.trigger for mention in self.gold)), default=0)
        for index, mention in enumerate(self.predicted):
            start, end = mention.trigger
            for _, near in starts[bisect_left(starts, (start - longest,)) : bisect_left(starts, (end,))]:
                if credit := _dice(_pieces(self.gold[near]), _pieces(mention)):
                    yield Match(credit, index, near)


def exact_score(documents: Sequence[Alignment], attributes: Sequence[str]) -> Counted:
    return counted(
        sum(len(document.matches(attributes, least_credit=1.0)) for document in documents),
        sum(len(document.predicted) for document in documents),
        sum(len(document.gold) for document in documents),
    )


def partial_score(documents: Sequence[Alignment], attributes: Sequence[str]) -> NuggetScore:
    """Like EvmEval, this skips a document without gold mentions, and so the false ones in it."""
    rows = [
        (sum(match.credit for match in document.matches(attributes)), document.predicted, document.gold)
        for document in documents
        if document.gold
    ]
    return NuggetScore(
        micro=counted(
            sum(credit for credit, _, _ in rows),
            sum(len(predicted) for _, predicted, _ in rows),
            sum(len(gold) for _, _, gold in rows),
        ),
        macro=Measure.of(
            ratio(sum(percent(credit, len(predicted)) for credit, predicted, _ in rows), len(rows)),
            ratio(sum(percent(credit, len(gold)) for credit, _, gold in rows), len(rows)),
        ),
    )


def _pieces(mention: Mention) -> list[Span]:
    return mention.pieces if isinstance(mention, SplitMention) else [mention.trigger]


def _dice(first: list[Span], second: list[Span]) -> float:
    shared = sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a in first for b in second)
    return ratio(2 * shared, sum(end - start for start, end in first + second))
