"""Exact inference in linear chains.

`scores` has a row of label scores for each position. `transitions[a, b]` scores label b right after label a.
Where there are `lengths`, the rows are many chains laid end to end, none empty, and are worked on together.
"""

import numpy as np

from ..labels import Floats
from .weights import softmax

FORBIDDEN = -1e4
"""The score of a label that a position may not take."""


def _columns(lengths: np.ndarray) -> list[np.ndarray]:
    """The rows that are first in their chains, those that are second, and so on."""
    starts = np.cumsum(lengths) - lengths
    return [starts[lengths > at] + at for at in range(lengths.max())]


def best_labels(scores: Floats, transitions: Floats, lengths: np.ndarray) -> np.ndarray:
    """Viterbi: each row's label on its chain's best path."""
    later = _columns(lengths)[1:]
    onward = scores.copy()
    for rows in reversed(later):
        onward[rows - 1] += (transitions.T[:, None] + onward[rows].T[:, :, None]).max(axis=0)
    labels: np.ndarray = onward.argmax(axis=1)
    for rows in later:
        labels[rows] = (transitions[labels[rows - 1]] + onward[rows]).argmax(axis=1)
    return labels


def best_paths(scores: Floats, transitions: Floats, count: int) -> list[tuple[float, list[int]]]:
    """One chain's `count` best paths with their scores, best first; fewer where it has no more.

    A beam ranked by each prefix's best completion holds the true best paths, so it need be no wider.
    """
    onward, arrivals = scores.copy(), np.ascontiguousarray(transitions.T)
    for at in range(len(scores) - 2, -1, -1):
        onward[at] += (arrivals + onward[at + 1, :, None]).max(axis=0)
    labels = scores.shape[1]
    paths: list[list[int]] = [[]]
    totals = onward[0]
    for at in range(len(scores)):
        kept = (-totals).argsort(kind="stable")[:count]
        paths = [[*paths[choice // labels], choice % labels] for choice in kept.tolist()]
        totals = totals[kept]
        if at + 1 < len(scores):
            last = kept % labels
            so_far = totals + (scores[at] - onward[at])[last]
            totals = (so_far[:, None] + transitions[last] + onward[at + 1]).ravel()
    return list(zip(totals.tolist(), paths, strict=True))


def path_score(scores: Floats, transitions: Floats, path: list[int]) -> float:
    return float(scores[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum())


def forward_backward(
    scores: Floats, transitions: Floats, lengths: np.ndarray
) -> tuple[float, Floats, Floats]:
    """The summed log partition, each row's label probabilities, and each transition's expected count."""
    first, *later = _columns(lengths)
    steps = np.exp(transitions, dtype=np.float64)
    peaks = scores.max(axis=1, keepdims=True)
    powers = np.exp(scores - peaks, dtype=np.float64)

    scale = powers.sum(axis=1, keepdims=True)
    forward = powers / scale
    for rows in later:
        reached = (forward[rows - 1] @ steps) * powers[rows]
        scale[rows] = total = reached.sum(axis=1, keepdims=True)
        forward[rows] = reached / total

    backward, arriving = np.ones_like(powers), powers / scale
    for rows in reversed(later):
        backward[rows - 1] = (arriving[rows] * backward[rows]) @ steps.T
    arriving *= backward
    arriving[first] = 0.0
    pairs = (forward[:-1].T @ arriving[1:]) * steps
    log_partition = float(np.log(scale).sum() + peaks.sum())
    return log_partition, (forward * backward).astype(scores.dtype), pairs.astype(scores.dtype)


def decode(scores: Floats, transitions: Floats, lengths: np.ndarray) -> tuple[np.ndarray, Floats]:
    """Each row's label on the best path, and its label probabilities."""
    if not len(scores) or not transitions.any():
        return scores.argmax(axis=1), softmax(scores)
    return best_labels(scores, transitions, lengths), forward_backward(scores, transitions, lengths)[1]
