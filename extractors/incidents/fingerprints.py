"""Telling a reprint from an independent story, though it be retitled, lightly edited or cut short."""

from bisect import bisect_right
from struct import pack, unpack
from zlib import crc32

import numpy as np

SHINGLE_WORDS = 4
SKETCH_SIZE = 32
LEAST_COMPARED = 4
REPRINT_SHARE = 0.65
_MIXER = np.uint32(2_654_435_761)


def fingerprint(words: list[str]) -> bytes:
    """The smallest hashes of the runs of words: a sample that any two texts draw alike."""
    hashes = np.array(list(map(crc32, map(str.encode, words))), np.uint32)
    shingles = np.zeros(max(0, len(words) - SHINGLE_WORDS + 1), np.uint32)
    for position in range(SHINGLE_WORDS):
        shingles = (shingles + hashes[position : position + len(shingles)]) * _MIXER
    smallest = sorted(set(np.sort(shingles)[: 2 * SKETCH_SIZE].tolist()))[:SKETCH_SIZE]
    return pack(f"<{len(smallest)}I", *smallest)


def is_reprint(one: bytes, other: bytes) -> bool:
    """Whether most of the shorter text is in the longer."""
    sketches = [unpack(f"<{len(sketch) // 4}I", sketch) for sketch in (one, other)]
    shared = len(set(sketches[0]).intersection(sketches[1]))
    if shared < LEAST_COMPARED:
        return False
    # A full sketch says nothing of the hashes above its last.
    reach = min((sketch[-1] for sketch in sketches if len(sketch) == SKETCH_SIZE), default=2**32)
    return shared >= REPRINT_SHARE * min(bisect_right(sketch, reach) for sketch in sketches)
