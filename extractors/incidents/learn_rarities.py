"""Rebuilds the table of how rare each stem is, from news as JSON Lines.

python -m hopperd.extractors.incidents.learn_rarities NEWS.jsonl.gz...
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import log2
from pathlib import Path

from ..textfiles import numbered_lines
from .terms import RAREST, RARITIES, stem, words_of


def learn_rarities(texts: Iterable[str]) -> list[list[str]]:
    """The stems of each rarity but the highest, which is that of every stem not listed."""
    stem_of = cache(stem)
    documents, total = Counter[str](), 0
    for text in texts:
        documents.update(set(map(stem_of, words_of(text))))
        total += 1
    rarities = {term: round(log2(total / count)) for term, count in sorted(documents.items())}
    return [[term for term in rarities if rarities[term] == rarity] for rarity in range(RAREST)]


if __name__ == "__main__":
    lines = (line for name in sys.argv[1:] for _, line in numbered_lines(Path(name)))
    table = learn_rarities(json.loads(line)["text"] for line in lines)
    RARITIES.write_bytes(gzip.compress("\n".join(map(" ".join, table)).encode(), mtime=0))
