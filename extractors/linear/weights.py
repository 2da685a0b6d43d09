"""A linear model compiled into one array: a row of label weights for each feature."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np

from ..bundle import unreadable_model
from ..labels import FIRST_NAMED, Floats

BIAS = "bias"
CACHED_KEYS = 8_000

Describe = Callable[[Any], Mapping[str, float]]
"""Gives the valued features that a key stands for, such as all that is known of one lemma."""


class Rows:
    """The feature vectors of some items: each has named binary features, and keys that stand for more.

    Features that depend on a word alone go behind a key, so that their scores are summed once and cached.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.name_starts: list[int] = []
        self.keys: list[Hashable] = []
        self.key_starts: list[int] = []

    def __len__(self) -> int:
        return len(self.name_starts)

    def add(self, names: Sequence[str], keys: Sequence[Hashable] = ()) -> None:
        """`names` is never empty; `keys` is empty for all rows or for none."""
        self.name_starts.append(len(self.names))
        self.names += names
        self.key_starts.append(len(self.keys))
        self.keys += keys


class Weights:
    def __init__(
        self,
        features: Sequence[str],
        table: Floats,
        transitions: Floats | None = None,
        describe: Describe | None = None,
    ) -> None:
        self.features = features
        # The last row, of zeros, serves every unknown feature.
        self._table = np.vstack([table, np.zeros((1, table.shape[1]))], dtype=np.float32)
        self._row_of = dict(zip(features, range(len(features)), strict=True))
        labels = table.shape[1]
        self.transitions = np.zeros((labels, labels), np.float32) if transitions is None else transitions
        """From the label of a row to that of a column."""
        self._describe = describe
        self._key_scores = lru_cache(CACHED_KEYS)(self._score_key)

    @property
    def table(self) -> Floats:
        return self._table[:-1]

    def score(self, rows: Rows) -> Floats:
        """A row of label scores for each item."""
        if not rows:
            return self._table[:0]
        scores: Floats = np.add.reduceat(self._lookup(rows.names), rows.name_starts)
        if rows.keys:
            by_key = np.array(list(map(self._key_scores, rows.keys)))
            scores += by_key if len(by_key) == len(scores) else np.add.reduceat(by_key, rows.key_starts)
        return scores

    def total(self, names: Sequence[str]) -> Floats:
        """The label scores of one set of binary features."""
        total: Floats = self._lookup(names).sum(axis=0)
        return total

    def _lookup(self, names: Sequence[str] | Mapping[str, float]) -> Floats:
        found = np.fromiter(map(self._row_of.get, names, repeat(-1)), np.intp, len(names))
        return self._table.take(found, axis=0)

    def _score_key(self, key: Hashable) -> Floats:
        assert self._describe
        values = self._describe(key)
        return np.fromiter(values.values(), np.float32, len(values)) @ self._lookup(values)

    def leaned(self, lean: float) -> "Weights":
        """A copy with `lean` added to the score of every label that starts a span."""
        table = self.table.copy()
        if BIAS in self._row_of:
            table[self._row_of[BIAS], FIRST_NAMED:] += lean
        return Weights(self.features, table, self.transitions, self._describe)

    def save(self, path: Path, smallest: float = 0.0) -> None:
        """Weights no larger than `smallest` are left out, which shrinks the file many times over."""
        kept = np.abs(self.table) > smallest
        used = np.flatnonzero(kept.any(axis=1))
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(
            path,
            features=np.frombuffer(msgspec.json.encode([self.features[int(row)] for row in used]), np.uint8),
            kept=np.packbits(kept[used], axis=1),
            values=self.table[kept].astype(np.float16),
            transitions=self.transitions,
        )

    @classmethod
    def load(cls, path: Path, describe: Describe | None = None) -> "Weights":
        try:
            with np.load(path) as archive:
                stored = dict(archive)
        except (OSError, EOFError, ValueError, BadZipFile) as error:
            raise unreadable_model(path, error) from error
        transitions = stored["transitions"]
        kept = np.unpackbits(stored["kept"], axis=1, count=len(transitions)).view(bool)
        table = np.zeros(kept.shape, np.float32)
        table[kept] = stored["values"]
        return cls(msgspec.json.decode(stored["features"].tobytes()), table, transitions, describe)


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
