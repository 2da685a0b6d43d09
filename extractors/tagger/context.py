"""A sentence often leaves realis open that the document's other mentions of the type settle."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..labels import Floats

PULL = 1.5
"""At most twice this is added to a log probability, so a sure reading stands against any context."""
STEM_LETTERS = 5
FAINTEST = 1e-4


class Reckoning(NamedTuple):
    """What its own sentence says of a mention."""

    trigger: str
    type: str
    confidence: float
    realis: Floats


def realis_in_context(mentions: Sequence[Reckoning]) -> list[int]:
    """Each mention's likeliest realis, given the others of its type, and again those of its word."""
    if not mentions:
        return []
    own = np.array([mention.realis for mention in mentions])
    weighed = own * np.array([[mention.confidence] for mention in mentions])
    groups: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for at, mention in enumerate(mentions):
        groups[mention.type, ""].append(at)
        groups[mention.type, mention.trigger[:STEM_LETTERS].lower()].append(at)
    scores = np.log(own + FAINTEST)
    for members in groups.values():
        if len(members) > 1:
            others = weighed[members].sum(axis=0) - weighed[members]
            scores[members] += PULL * others / (1 + others.sum(axis=1, keepdims=True))
    choices: list[int] = scores.argmax(axis=1).tolist()
    return choices
