"""Precision, recall and F1, in per cent."""

from collections import Counter
from collections.abc import Hashable, Iterable

from msgspec import Struct


class Measure(Struct, frozen=True):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Measure":
        return cls(precision, recall, ratio(2 * precision * recall, precision + recall))


class Counted(Measure, frozen=True):
    right: float
    predicted: int
    gold: int


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def percent(part: float, whole: float) -> float:
    return 100 * ratio(part, whole)


def counted(right: float, predicted: int, gold: int) -> Counted:
    f1 = percent(2 * right, predicted + gold)
    return Counted(percent(right, predicted), percent(right, gold), f1, right, predicted, gold)


def compare(gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Counted:
    """An item predicted twice is right once."""
    wanted, found = Counter(gold), Counter(predicted)
    return counted((wanted & found).total(), found.total(), wanted.total())
