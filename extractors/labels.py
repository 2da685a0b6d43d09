"""The label scheme of every sequence model: a span's first word carries its names, the rest say "inside"."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..topics.records import Span
from .labelled import Labelled

OUTSIDE, INSIDE, FIRST_NAMED = 0, 1, 2
JOINT_MIN_COUNT = 5

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Scheme:
    names: Sequence[str]
    joint: Sequence[Sequence[str]] = ()
    """Names that one span may carry together. Each such group is a label of its own."""

    def __len__(self) -> int:
        return FIRST_NAMED + len(self.groups)

    @cached_property
    def groups(self) -> list[tuple[str, ...]]:
        """The names of each label from FIRST_NAMED on."""
        return [(name,) for name in self.names] + [tuple(sorted(names)) for names in self.joint]

    @cached_property
    def membership(self) -> Floats:
        """One where a named label (row) includes a name (column)."""
        rows = [[name in group for name in self.names] for group in self.groups]
        return np.array(rows, dtype=np.float32).reshape(len(self.groups), len(self.names))

    def label_of(self, names: Sequence[str]) -> int:
        """A combination without a label of its own counts as its first name."""
        group = tuple(sorted(set(names)))
        return FIRST_NAMED + self.groups.index(group if group in self.groups else (names[0],))

    def encode(self, length: int, named: Iterable[tuple[range, str]]) -> list[int]:
        """A label for each of `length` words, from the words and name of each span."""
        names: dict[range, list[str]] = {}
        for words, name in named:
            names.setdefault(words, []).append(name)
        labels = [OUTSIDE] * length
        # Longest first, so that a span inside another keeps its start.
        for words in sorted(names, key=len, reverse=True):
            for word in words:
                labels[word] = self.label_of(names[words]) if word == words[0] else INSIDE
        return labels

    def decode(self, probabilities: Floats, threshold: float) -> Iterator[tuple[range, str, float]]:
        """The words, name and probability of each span, from a row of label probabilities per word."""
        named = probabilities[:, FIRST_NAMED:]
        by_name = named @ self.membership
        stop = 0
        for start in np.flatnonzero((by_name > threshold).any(axis=1)).tolist():
            if start < stop:
                continue
            # Given that a span starts here: a doubtful "Supreme" has an equally doubtful "Court".
            stop, enough = start + 1, named[start].sum() / 2
            while stop < len(probabilities) and probabilities[stop, INSIDE] > enough:
                stop += 1
            # Rival names must not both come out: only those of the likeliest label do.
            for name in np.flatnonzero(self.membership[named[start].argmax()]).tolist():
                if by_name[start, name] > threshold:
                    yield range(start, stop), self.names[name], min(1.0, float(by_name[start, name]))


def joint_types(documents: Iterable[Labelled]) -> list[list[str]]:
    """The combinations of types that share a trigger often enough to learn."""
    counts: Counter[tuple[str, ...]] = Counter()
    for document in documents:
        types: dict[Span, set[str]] = {}
        for event in document.events:
            types.setdefault(event.trigger, set()).add(event.type)
        counts.update(tuple(sorted(names)) for names in types.values() if len(names) > 1)
    return sorted(list(names) for names, count in counts.items() if count >= JOINT_MIN_COUNT)
