"""Text as bags of stems, each weighted by how rare it is in news."""

import gzip
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from math import hypot
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

RARITIES = Path(__file__).with_name("rarities.txt.gz")
"""Line N lists the stems of rarity N: the rounded inverse document frequency, in bits."""
RAREST = 12
LEAST_RARITY = 3
"""Commoner stems say nothing of a story."""
LONGEST_STEM = 16
BAG_LENGTH = 100
THIN_TEXT = 30
"""A text that weighs less is not scaled up in full, or a word or two would make one-liners alike."""

Weight = TypeVar("Weight", int, float)
Bag = dict[str, int]
"""Whole numbers, so that a sum is the same in any order and after storage."""

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|ie[sd]|ed|es|(?<!s)s|[ey])$")
_DOUBLED = re.compile(r"([a-z])\1$")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(2_000)
def stem(word: str) -> str:
    """Crude, but the same in every profile, with or without a parser."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))[:LONGEST_STEM]


def frequent_terms(words: list[str], limit: int) -> Bag:
    """The `limit` most telling stems of a long text, where repetition counts."""
    counts = Counter(filter(None, map(_weighed, words)))
    return unit({term: rarity * count**0.6 for (term, rarity), count in counts.items()}, limit, THIN_TEXT)


def rare_terms(words: list[str], limit: int) -> Bag:
    return unit(dict(filter(None, map(_weighed, words))), limit)


def unit(weights: Mapping[str, float], limit: int, least_norm: float = 1) -> Bag:
    """The `limit` heaviest terms, heaviest first, scaled to one length."""
    kept = _heaviest(weights, limit)
    scale = BAG_LENGTH / max(least_norm, hypot(*map(itemgetter(1), kept)))
    return {term: int(weight * scale) for term, weight in kept}


def added(total: Bag, bag: Bag, limit: int) -> Bag:
    # New terms go first, so that they win ties and a full bag can still change.
    if not (total and bag):
        return total or bag
    sums = {term: bag[term] + total[term] for term in bag.keys() & total.keys()}
    return dict(_heaviest(bag | total | sums, limit))


def likeness(bag: Bag, total: Bag, count: int = 1) -> float:
    """The mean cosine of `bag` with the `count` bags that were added up in `total`."""
    return sum([bag[term] * total[term] for term in bag.keys() & total.keys()]) / (BAG_LENGTH**2 * count)


def is_rare(word: str) -> bool:
    return _weighed(word) is not None


def _heaviest(weights: Mapping[str, Weight], limit: int) -> list[tuple[str, Weight]]:
    return sorted(weights.items(), key=itemgetter(1), reverse=True)[:limit]


@lru_cache(30_000)
def _weighed(word: str) -> tuple[str, int] | None:
    term = stem(word)
    rarity = _rarities().get(term, RAREST)
    return (term, rarity) if rarity >= LEAST_RARITY else None


@cache
def _rarities() -> dict[str, int]:
    lines = gzip.decompress(RARITIES.read_bytes()).decode().split("\n")
    return {term: rarity for rarity, line in enumerate(lines) for term in line.split()}
