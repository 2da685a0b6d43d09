"""Trains the latent antecedent tree: the right tree is the best one that the right hoppers allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...topics.annotations import Mention
from ..labels import Floats
from ..lexicon import open_lexicon
from ..linear.matrix import MatrixBuilder, compact
from ..linear.passive_aggressive import AveragedWeights, step_size
from ..linear.weights import Weights
from ..training.examples import without_parser
from ..training.job import Example, TrainingJob
from .features import make_arcs
from .model import WEIGHTS, best_arcs

EPOCHS = 8
STEP_CAP = 0.003
MISSED_LINK_LOSS = 1.5
"""Against 1 for a wrong link (Fernandes et al. 2012): most mentions are singletons, so opening comes easy."""


@dataclass(frozen=True)
class Forest:
    """One document's possible arcs."""

    arcs: csr_array
    columns: np.ndarray
    antecedents: list[list[int]]
    losses: np.ndarray
    """Zero for each arc that the right hoppers allow."""


def arc_losses(antecedents: list[list[int]], mentions: Sequence[Mention]) -> list[float]:
    losses: list[float] = []
    for mention, options in zip(mentions, antecedents, strict=True):
        links = [
            mention.hopper is not None and mentions[other].hopper == mention.hopper for other in options[1:]
        ]
        losses += [MISSED_LINK_LOSS if any(links) else 0.0, *(0.0 if right else 1.0 for right in links)]
    return losses


def update(forest: Forest, weights: Floats, cap: float = STEP_CAP) -> Floats:
    """The change to `weights`, which are those of the forest's own columns."""
    scores = forest.arcs @ weights
    first_rows = np.cumsum([0, *map(len, forest.antecedents[:-1])])
    predicted = first_rows + best_arcs(forest.antecedents, (scores + forest.losses).tolist())
    latent = first_rows + best_arcs(forest.antecedents, np.where(forest.losses, -np.inf, scores).tolist())
    difference = np.zeros(len(scores), np.float32)
    difference[latent] += 1
    difference[predicted] -= 1
    delta: Floats = difference @ forest.arcs
    loss = float(forest.losses[predicted].sum())
    return step_size(loss, float(weights @ delta), float(delta @ delta), cap) * delta


def fit(forests: Sequence[Forest], features: int, epochs: Iterable[int]) -> Floats:
    weights = AveragedWeights(features)
    rng = np.random.default_rng(0)
    for _ in epochs:
        for at in rng.permutation(len(forests)):
            forest = forests[at]
            weights.add(forest.columns, update(forest, weights.current[forest.columns]))
            weights.next_example()
    return weights.average()


def train(job: TrainingJob, folder: Path) -> None:
    for profile, examples in (("default", job.examples), ("fast", list(without_parser(job.examples)))):
        _learn(job, examples).save(folder / WEIGHTS[profile])


def _learn(job: TrainingJob, examples: Sequence[Example]) -> Weights:
    lexicon = open_lexicon(job.bundle_folder)
    builder = MatrixBuilder()
    documents = []
    for example in job.track(examples, "hoppers, features"):
        if mentions := sorted(example.events, key=lambda event: (event.trigger, event.type)):
            arcs = make_arcs(example.parse, mentions, lexicon)
            documents.append(
                (builder.add(arcs.rows), arcs.antecedents, arc_losses(arcs.antecedents, mentions))
            )
    matrix, features = builder.build(min_count=3)
    forests = [
        Forest(*compact(matrix[rows.start : rows.stop]), antecedents, np.array(losses))
        for rows, antecedents, losses in documents
    ]
    weights = fit(forests, len(features), job.track(range(EPOCHS), "hoppers"))
    return Weights(features, weights[:, None])
