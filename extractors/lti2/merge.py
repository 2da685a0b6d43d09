"""How many of the five best sequences to merge: those whose scores are all but tied."""

import math
from collections.abc import Sequence
from itertools import pairwise

BEST = 5
SCALING = 0.4
EPSILON = 0.01


def count_to_merge(scores: Sequence[float]) -> int:
    """`scores` are sorted, best first.

    A sequence joins when its normalised gap to the one before it is within EPSILON. The slides take the gap
    to the one after, which reads a sixth score; and they divide by a deviation that is zero when all tie.
    """
    mean = sum(scores) / len(scores)
    deviation = math.sqrt(sum((score - mean) ** 2 for score in scores) / len(scores))
    for count, (better, worse) in enumerate(pairwise(scores), 1):
        if (better - worse) * SCALING > EPSILON * deviation:
            return count
    return len(scores)
