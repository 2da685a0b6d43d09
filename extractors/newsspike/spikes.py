"""Spikes, and the event relations that cover them."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .tuples import OpenTuple, Relation

SPIKE_DAYS = 2
MOST_RELATIONS = 2000


class Report(NamedTuple):
    """A tuple, and the sentence that says it."""

    day: int
    sentence: int
    tuple: OpenTuple


Spike = list[OpenTuple]
"""What different sentences say of one pair of arguments within a few days."""


def find_spikes(reports: Iterable[Report]) -> list[Spike]:
    by_pair: defaultdict[frozenset[str], list[Report]] = defaultdict(list)
    for report in reports:
        pair = frozenset((report.tuple.first.name, report.tuple.second.name))
        if len(pair) == 2 and "" not in pair:
            by_pair[pair].append(report)
    return [
        [report.tuple for report in burst]
        for pair_reports in by_pair.values()
        for burst in _bursts(pair_reports)
        if len({report.sentence for report in burst}) > 1
    ]


def _bursts(reports: list[Report]) -> Iterator[list[Report]]:
    burst: list[Report] = []
    for report in sorted(reports, key=lambda report: report.day):
        if burst and report.day - burst[0].day > SPIKE_DAYS:
            yield burst
            burst = []
        burst.append(report)
    yield burst


def discover_relations(spikes: Sequence[Spike], most: int = MOST_RELATIONS) -> dict[Relation, int]:
    """Typed relations, each with the spikes that it is the first to cover: greedy maximum coverage."""
    covers: defaultdict[Relation, set[int]] = defaultdict(set)
    for number, spike in enumerate(spikes):
        for found in spike:
            covers[found.relation].add(number)
    queue = [(-len(covered), -len(covered), relation) for relation, covered in covers.items()]
    heapq.heapify(queue)  # by gain, then by spikes in all
    chosen: dict[Relation, int] = {}
    covered: set[int] = set()
    while queue and len(chosen) < most and len(covered) < len(spikes):
        promised, rarity, relation = heapq.heappop(queue)
        # A gain can only shrink, so one that still holds is the largest.
        if (gain := len(covers[relation] - covered)) == -promised:
            chosen[relation] = gain
            covered |= covers[relation]
        else:
            heapq.heappush(queue, (-gain, rarity, relation))
    return chosen
