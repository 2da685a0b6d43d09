"""Counts over time, in a unit that suits the dates."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

MAX_BARS = 48
MIN_BARS = 8
SHARE_SHOWN = 0.9
"""A few stray dates must not squeeze all the others into one bar."""


class Unit(NamedTuple):
    name: str
    number: Callable[[datetime], int]
    start: Callable[[int], datetime]
    label: str


_DAY = datetime.fromordinal
UNITS = (
    Unit(
        "hour",
        lambda at: at.toordinal() * 24 + at.hour,
        lambda number: _DAY(number // 24) + timedelta(hours=number % 24),
        "{0.day} {0:%b %H}:00",
    ),
    Unit("day", datetime.toordinal, _DAY, "{0.day} {0:%b %Y}"),
    Unit(
        "week",
        lambda at: (at.toordinal() - 1) // 7,
        lambda number: _DAY(number * 7 + 1),
        "{0.day} {0:%b %Y}",
    ),
    Unit(
        "month",
        lambda at: at.year * 12 + at.month - 1,
        lambda number: datetime(number // 12, number % 12 + 1, 1),
        "{0:%b %Y}",
    ),
    Unit("year", lambda at: at.year, lambda number: datetime(number, 1, 1), "{0.year}"),
)


class Bar(NamedTuple):
    label: str
    counts: Counter[str]


@dataclass(frozen=True)
class Timeline:
    unit: str
    bars: list[Bar]
    left_out: int

    @property
    def peak(self) -> int:
        return max(bar.counts.total() for bar in self.bars)


def timeline(counts: Mapping[tuple[datetime, str], int], *, has_hours: bool) -> Timeline | None:
    """`counts` is by moment and series. Without `has_hours`, some of the moments are only days."""
    total = sum(counts.values())
    if not total:
        return None
    for unit in UNITS if has_hours else UNITS[1:]:
        by_bar: dict[int, Counter[str]] = defaultdict(Counter)
        for (moment, series), count in counts.items():
            by_bar[unit.number(moment)][series] += count
        shown, first, last = _fullest_stretch({number: each.total() for number, each in by_bar.items()})
        if shown >= SHARE_SHOWN * total:
            break
    first = max(min(first, last - MIN_BARS + 1), unit.number(datetime.min))
    bars = [Bar(unit.label.format(unit.start(number)), by_bar[number]) for number in range(first, last + 1)]
    return Timeline(unit.name, bars, total - shown)


def _fullest_stretch(totals: Mapping[int, int]) -> tuple[int, int, int]:
    """The count, first bar and last bar of the stretch of at most `MAX_BARS` that holds the most."""
    numbers = sorted(totals)
    before = [0, *accumulate(totals[number] for number in numbers)]
    firsts = (bisect_left(numbers, number - MAX_BARS + 1) for number in numbers)
    return max(
        (before[last + 1] - before[first], numbers[first], numbers[last]) for last, first in enumerate(firsts)
    )
