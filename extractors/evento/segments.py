"""Exact inference in Evento's semi-Markov CRF.

The paper's features look at one span and never at its neighbour's label, so a segmentation is a set of
disjoint entity spans, and all that lies between them scores zero. `spans` are sorted by their ends.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence


def _compatible(spans: Sequence[range]) -> list[int]:
    """For each span, how many spans end before it starts."""
    stops = [span.stop for span in spans]
    return [bisect_right(stops, span.start) for span in spans]


def best_segments(spans: Sequence[range], scores: Sequence[float]) -> list[range]:
    """The disjoint spans with the highest total score, in order."""
    before = _compatible(spans)
    best = [0.0]
    for score, earlier in zip(scores, before, strict=True):
        best.append(max(best[-1], best[earlier] + score))
    chosen = []
    count = len(spans)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(spans[count - 1])
            count = before[count - 1]
        else:
            count -= 1
    return chosen[::-1]


def segment_marginals(spans: Sequence[range], scores: Sequence[float]) -> tuple[float, list[float]]:
    """The log partition, and the probability that each span is an entity."""
    before = _compatible(spans)
    # log_sums[n] sums over the segmentations that use only the first n spans.
    log_sums = [0.0]
    for score, earlier in zip(scores, before, strict=True):
        without, with_it = log_sums[-1], log_sums[earlier] + score
        log_sums.append(max(without, with_it) + math.log1p(math.exp(-abs(without - with_it))))

    # Walking back, reach[n] is the probability that the choice falls to the first n spans.
    reach = [0.0] * len(spans) + [1.0]
    marginals = [0.0] * len(spans)
    for at in reversed(range(len(spans))):
        marginals[at] = reach[at + 1] * math.exp(log_sums[before[at]] + scores[at] - log_sums[at + 1])
        reach[before[at]] += marginals[at]
        reach[at] += reach[at + 1] - marginals[at]
    return log_sums[-1], marginals
