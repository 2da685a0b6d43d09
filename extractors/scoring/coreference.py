"""MUC, B-cubed, CEAF and BLANC, as the CoNLL reference scorer (version 8) gives them inside EvmEval."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb, floor

import numpy as np
from msgspec import Struct
from scipy.optimize import linear_sum_assignment

from ...topics.annotations import Mention
from .measures import Measure, counted, percent
from .nuggets import Alignment


class HopperScores(Struct):
    muc: Measure
    b_cubed: Measure
    ceaf_e: Measure
    blanc: Measure
    mean: float
    """Of the four above, as in TAC."""
    ceaf_m: Measure


def hopper_of(mention: Mention, index: int) -> Hashable:
    return index if mention.hopper is None else mention.hopper


class _Contingency:
    """The size of each hopper of one document, and how many mentions each gold and predicted pair share."""

    def __init__(self, document: Alignment) -> None:
        gold = [hopper_of(mention, index) for index, mention in enumerate(document.gold)]
        predicted = [hopper_of(mention, index) for index, mention in enumerate(document.predicted)]
        self.gold, self.predicted = Counter(gold), Counter(predicted)
        matches = document.matches(["type"], least_credit=1.0)
        self.shared = Counter((gold[match.gold], predicted[match.predicted]) for match in matches)


def score_hoppers(documents: Sequence[Alignment]) -> HopperScores:
    """A predicted mention is a gold one where their spans and types are equal."""
    tables = [_Contingency(document) for document in documents]
    measures = [_truncated(metric(tables)) for metric in (_muc, _b_cubed, _ceaf_e, _blanc)]
    muc, b_cubed, ceaf_e, blanc = measures
    mean = sum(measure.f1 for measure in measures) / len(measures)
    return HopperScores(muc, b_cubed, ceaf_e, blanc, mean, _truncated(_ceaf_m(tables)))


def _truncated(measure: Measure) -> Measure:
    """The reference scorer cuts its figures off at two places, and TAC's mean is of those."""
    return Measure(
        *(floor(100 * value + 1e-9) / 100 for value in (measure.precision, measure.recall, measure.f1))
    )


def _muc(tables: Sequence[_Contingency]) -> Measure:
    return counted(
        sum(size - 1 for table in tables for size in table.shared.values()),
        sum(size - 1 for table in tables for size in table.predicted.values()),
        sum(size - 1 for table in tables for size in table.gold.values()),
    )


def _b_cubed(tables: Sequence[_Contingency]) -> Measure:
    cells = [(table, *pair, size) for table in tables for pair, size in table.shared.items()]
    precision = sum(size**2 / table.predicted[predicted] for table, _, predicted, size in cells)
    recall = sum(size**2 / table.gold[gold] for table, gold, _, size in cells)
    return Measure.of(
        percent(precision, sum(table.predicted.total() for table in tables)),
        percent(recall, sum(table.gold.total() for table in tables)),
    )


def _ceaf_e(tables: Sequence[_Contingency]) -> Measure:
    return counted(
        sum(_best_similarity(table, per_hopper=True) for table in tables),
        sum(len(table.predicted) for table in tables),
        sum(len(table.gold) for table in tables),
    )


def _ceaf_m(tables: Sequence[_Contingency]) -> Measure:
    return counted(
        sum(_best_similarity(table, per_hopper=False) for table in tables),
        sum(table.predicted.total() for table in tables),
        sum(table.gold.total() for table in tables),
    )


def _best_similarity(table: _Contingency, *, per_hopper: bool) -> float:
    rows = {hopper: row for row, hopper in enumerate(table.gold)}
    columns = {hopper: column for column, hopper in enumerate(table.predicted)}
    similarity = np.zeros((len(rows), len(columns)))
    for (gold, predicted), size in table.shared.items():
        mean_size = (table.gold[gold] + table.predicted[predicted]) / 2
        similarity[rows[gold], columns[predicted]] = size / mean_size if per_hopper else size
    return float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())


def _blanc(tables: Sequence[_Contingency]) -> Measure:
    """The mean over two kinds of pair, together and apart, leaving out a kind that the gold has none of."""
    together, apart = np.zeros(3, int), np.zeros(3, int)
    for table in tables:
        shared_by_gold = Counter(gold for gold, _ in table.shared.elements())
        shared_by_predicted = Counter(predicted for _, predicted in table.shared.elements())
        sides = (table.shared, table.predicted, table.gold)
        right, predicted, gold = (_pairs(side.values()) for side in sides)
        together_in_either = _pairs(shared_by_gold.values()) + _pairs(shared_by_predicted.values()) - right
        together += (right, predicted, gold)
        apart += [comb(side.total(), 2) for side in sides]
        apart -= (together_in_either, predicted, gold)
    kinds = [counted(*counts.tolist()) for counts in (together, apart) if counts[2]]
    if not kinds:
        return Measure(0.0, 0.0, 0.0)
    return Measure(*np.mean([(kind.precision, kind.recall, kind.f1) for kind in kinds], axis=0).tolist())


def _pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)
