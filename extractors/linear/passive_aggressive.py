"""Passive-aggressive updates with averaged weights (Crammer et al. 2006)."""

from typing import Any

import numpy as np

from ..labels import Floats


def step_size(loss: float, margin: float, squared_norm: float, cap: float = np.inf) -> float:
    """The least step along Δ after which the right answer leads by `loss`: (loss - w·Δ) / ‖Δ‖²."""
    return min(cap, max(0.0, loss - margin) / squared_norm) if squared_norm else 0.0


class AveragedWeights:
    """Weights, and their mean over all the examples seen, without a pass over them for each example."""

    def __init__(self, *shape: int) -> None:
        self.current = np.zeros(shape, np.float32)
        self._weighted_updates = np.zeros(shape, np.float64)
        self._examples = 0

    def add(self, where: Any, update: Floats) -> None:
        self.current[where] += update
        self._weighted_updates[where] += self._examples * update

    def next_example(self) -> None:
        self._examples += 1

    def average(self) -> Floats:
        return (self.current - self._weighted_updates / max(1, self._examples)).astype(np.float32)
