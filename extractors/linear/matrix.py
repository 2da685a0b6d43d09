"""Feature rows gathered into one sparse matrix, for training."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import accumulate, count, pairwise

import numpy as np
from scipy.sparse import csr_array

from .weights import Describe, Rows


class MatrixBuilder:
    """Numbers features as they come, so that a corpus's strings are never all in memory."""

    def __init__(self, describe: Describe | None = None) -> None:
        self._describe = describe
        self._feature_numbers: dict[str, int] = defaultdict(count().__next__)
        self._key_numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._names, self._name_starts = array("i"), array("i")
        self._keys, self._key_starts = array("i"), array("i")

    def __len__(self) -> int:
        return len(self._name_starts)

    def add(self, rows: Rows) -> range:
        """Returns where `rows` stand in the matrix."""
        first = len(self)
        self._name_starts.extend(start + len(self._names) for start in rows.name_starts)
        self._names.extend(map(self._feature_numbers.__getitem__, rows.names))
        self._key_starts.extend(start + len(self._keys) for start in rows.key_starts)
        self._keys.extend(map(self._key_numbers.__getitem__, rows.keys))
        return range(first, len(self))

    def build(self, min_count: int = 2) -> tuple[csr_array, list[str]]:
        """The matrix, and its columns' names. A feature in fewer than `min_count` rows is dropped."""
        described, starts, values = array("i"), array("i"), array("f")
        for key in self._key_numbers:
            assert self._describe
            features = self._describe(key)
            starts.append(len(described))
            described.extend(map(self._feature_numbers.__getitem__, features))
            values.extend(features.values())
        width = len(self._feature_numbers)
        matrix = _sparse(self._names, self._name_starts, width)
        if self._key_numbers:
            keys = _sparse(self._keys, self._key_starts, len(self._key_numbers))
            matrix = matrix + keys @ _sparse(described, starts, width, values)
        matrix.sum_duplicates()
        kept = np.flatnonzero(np.bincount(matrix.indices, minlength=width) >= min_count)
        names = list(self._feature_numbers)
        return matrix[:, kept], [names[column] for column in kept]


def _sparse(
    columns: "array[int]", starts: "array[int]", width: int, values: "array[float] | None" = None
) -> csr_array:
    data = np.ones(len(columns), np.float32) if values is None else np.array(values)
    bounds = np.array([*starts, len(columns)], np.int32)
    return csr_array((data, np.array(columns), bounds), shape=(len(starts), width))


def compact(rows: csr_array) -> tuple[csr_array, np.ndarray]:
    """`rows` over only the columns that they use, and those columns: an update then touches no others."""
    columns, renumbered = np.unique(rows.indices, return_inverse=True)
    return csr_array((rows.data, renumbered, rows.indptr), shape=(rows.shape[0], len(columns))), columns


def consecutive(lengths: Iterable[int]) -> list[range]:
    """The rows of groups with these lengths, laid end to end."""
    return [range(*bounds) for bounds in pairwise(accumulate(lengths, initial=0))]
