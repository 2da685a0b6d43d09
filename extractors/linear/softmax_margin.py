"""The softmax-margin trainer (Gimpel and Smith 2010): AdaGrad with L2, for any structure that can sum."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ..labels import OUTSIDE, Floats
from .chain import FORBIDDEN, forward_backward
from .matrix import compact
from .weights import Weights


@dataclass(frozen=True)
class Loss:
    """What each kind of mistake costs. A dear `missed` leans to recall, a dear `spurious` to precision.

    With no costs, training is plain maximum likelihood.
    """

    missed: float = 0.0
    spurious: float = 0.0
    confused: float = 0.0

    def costs(self, gold: np.ndarray, labels: int) -> Floats:
        """The cost of each label (column) at each position (row)."""
        costs = np.empty((len(gold), labels), np.float32)
        costs[:] = np.where(gold == OUTSIDE, self.spurious, self.confused)[:, None]
        costs[:, OUTSIDE] = self.missed
        costs[np.arange(len(gold)), gold] = 0.0
        return costs


class Objective(Protocol):
    """A training set as groups of matrix rows, such as sentences, each with one right structure."""

    @property
    def labels(self) -> int: ...

    @property
    def groups(self) -> Sequence[range]: ...

    def __call__(
        self, batch: Sequence[int], scores: Floats, transitions: Floats
    ) -> tuple[float, Floats, Floats]:
        """The loss of the groups in `batch`, and its gradients by `scores` and by `transitions`."""
        ...


@dataclass(frozen=True)
class Chains:
    """Linear-chain CRFs."""

    labels: int
    groups: Sequence[range]
    gold: np.ndarray
    loss: Loss = Loss()
    allowed: np.ndarray | None = None
    """Which labels (columns) each row may take. None allows all."""

    def __call__(
        self, batch: Sequence[int], scores: Floats, transitions: Floats
    ) -> tuple[float, Floats, Floats]:
        rows = np.concatenate([self.groups[at] for at in batch])
        lengths = np.array([len(self.groups[at]) for at in batch])
        gold, positions = self.gold[rows], np.arange(len(rows))
        costly = scores + self.loss.costs(gold, self.labels)
        if self.allowed is not None:
            costly[~self.allowed[rows]] = FORBIDDEN
        log_partition, by_score, by_transition = forward_backward(costly, transitions, lengths)

        later = np.delete(positions, np.cumsum(lengths) - lengths)
        by_score[positions, gold] -= 1.0
        np.subtract.at(by_transition, (gold[later - 1], gold[later]), 1.0)
        gold_score = scores[positions, gold].sum() + transitions[gold[later - 1], gold[later]].sum()
        return log_partition - float(gold_score), by_score, by_transition


def singly(count: int) -> list[range]:
    """Chains of one row each: that makes a CRF a logistic regression."""
    return [range(row, row + 1) for row in range(count)]


@dataclass(frozen=True)
class AdaGrad:
    epochs: int = 5
    rate: float = 0.1
    l2: float = 0.3
    """The penalty is l2 / 2 times the squared norm, against the loss summed over the training set."""
    batch_rows: int = 400

    def fit(
        self,
        matrix: csr_array,
        features: list[str],
        objective: Objective,
        track: Callable[[range], Iterable[int]] = iter,
    ) -> Weights:
        table = np.zeros((matrix.shape[1], objective.labels), np.float32)
        transitions = np.zeros((objective.labels, objective.labels), np.float32)
        table_squares, transition_squares = np.full_like(table, 1e-2), np.full_like(transitions, 1e-2)

        rng = np.random.default_rng(0)
        groups = objective.groups
        count = min(len(groups), max(10, matrix.shape[0] // self.batch_rows))
        batches = [
            (batch.tolist(), *compact(matrix[np.concatenate([groups[at] for at in batch])]))
            for batch in (np.array_split(rng.permutation(len(groups)), count) if count else ())
        ]
        # A feature pays its penalty in equal parts, in the batches that use it.
        uses = np.zeros(len(table), np.float32)
        for _, _, columns in batches:
            uses[columns] += 1

        for _ in track(range(self.epochs)):
            for at in rng.permutation(len(batches)):
                batch, rows, columns = batches[at]
                weights, squares = table[columns], table_squares[columns]
                _, by_score, by_transition = objective(batch, rows @ weights, transitions)
                self._step(weights, squares, rows.T @ by_score, uses[columns, None])
                table[columns], table_squares[columns] = weights, squares
                self._step(transitions, transition_squares, by_transition, len(batches))
        return Weights(features, table, transitions)

    def _step(self, weights: Floats, squares: Floats, gradient: Floats, uses: np.ndarray | int) -> None:
        gradient += weights * (self.l2 / uses)
        squares += gradient * gradient
        gradient /= np.sqrt(squares)
        weights -= self.rate * gradient


def fit_logistic(
    matrix: csr_array, features: list[str], gold: Sequence[int], labels: int, trainer: AdaGrad | None = None
) -> Weights:
    """Multinomial logistic regression. `softmax(weights.score(rows))` gives its probabilities."""
    return (trainer or AdaGrad()).fit(matrix, features, Chains(labels, singly(len(gold)), np.array(gold)))
