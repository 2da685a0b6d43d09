"""The vectors of the word pieces, in int8. Half of a small encoder, they are stored once for all networks."""

from pathlib import Path

import numpy as np

from ..labels import Floats
from .windows import Integers

LEVELS = "pieces.npy"
SCALES = "piece-scales.npy"


def write_pieces(vectors: Floats, folder: Path) -> None:
    scales = np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-9) / 127
    np.save(folder / LEVELS, (vectors / scales).round().astype(np.int8))
    np.save(folder / SCALES, scales)


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._levels, self._scales = np.load(folder / LEVELS), np.load(folder / SCALES)

    def vectors(self, pieces: Integers) -> Floats:
        vectors: Floats = self._levels[pieces] * self._scales[pieces]
        return vectors
