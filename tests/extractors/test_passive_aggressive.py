"""The two passive-aggressive learners, LTI2's and the hopper model's, against enumeration."""

from itertools import product

import numpy as np
import pytest
from hopperd.extractors.hoppers import train as hoppers
from hopperd.extractors.linear.chain import path_score
from hopperd.extractors.linear.passive_aggressive import AveragedWeights, step_size
from hopperd.extractors.lti2 import train as lti2
from hopperd.extractors.lti2.merge import count_to_merge
from hopperd.topics.annotations import Mention
from scipy.optimize import minimize
from scipy.sparse import csr_array

seeds = pytest.mark.parametrize("seed", range(8))


@seeds
def test_a_step_is_the_least_change_that_gives_the_margin(seed):
    weights, delta = np.random.default_rng(seed).normal(size=(2, 4))
    least = minimize(
        lambda moved: ((moved - weights) ** 2).sum(),
        weights,
        constraints={"type": "ineq", "fun": lambda moved: moved @ delta - 1.5},
    )
    assert weights + step_size(1.5, weights @ delta, delta @ delta) * delta == pytest.approx(
        least.x, abs=1e-4
    )


def test_equal_feature_vectors_take_no_step():
    assert step_size(loss=1.0, margin=0.0, squared_norm=0.0) == 0.0


def test_the_average_is_the_mean_over_examples():
    rng = np.random.default_rng(0)
    weights, snapshots = AveragedWeights(5), []
    for _ in range(20):
        weights.add(rng.choice(5, 2, replace=False), rng.normal(size=2).astype(np.float32))
        weights.next_example()
        snapshots.append(weights.current.copy())
    assert weights.average() == pytest.approx(np.mean(snapshots, axis=0), abs=1e-5)


@seeds
def test_the_tree_update_puts_the_best_right_tree_ahead_by_the_loss(seed):
    rng = np.random.default_rng(seed)
    mentions = [
        Mention(trigger=(at, at + 1), type="T", hopper=hopper)
        for at, hopper in enumerate(["a", None, "a", "a", None])
    ]
    antecedents = [[-1, *reversed(range(at))] for at in range(5)]
    losses = np.array(hoppers.arc_losses(antecedents, mentions))
    arcs, weights = rng.normal(size=(15, 6)).astype(np.float32), rng.normal(size=6).astype(np.float32)

    trees = [
        list(rows)
        for rows in product(*(range(at * (at + 1) // 2, (at + 1) * (at + 2) // 2) for at in range(5)))
    ]
    right = [tree for tree in trees if not losses[tree].any()]
    assert len(right) == 2  # the fourth mention may hang from the first or the third
    latent = max(right, key=lambda tree: (arcs[tree] @ weights).sum())
    predicted = max(trees, key=lambda tree: (arcs[tree] @ weights + losses[tree]).sum())
    delta = arcs[latent].sum(axis=0) - arcs[predicted].sum(axis=0)

    change = hoppers.update(
        hoppers.Forest(csr_array(arcs), np.arange(6), antecedents, losses), weights, np.inf
    )
    assert (weights + change) @ delta == pytest.approx(losses[predicted].sum(), abs=1e-3)
    assert change == pytest.approx((change @ delta) / (delta @ delta) * delta, abs=1e-4)


@seeds
def test_the_five_best_update_equals_plain_steps_on_whole_feature_vectors(seed):
    rng = np.random.default_rng(seed)
    rows, table, transitions = rng.normal(size=(3, 4)), rng.normal(size=(4, 3)), rng.normal(size=(3, 3))
    right = [[0, 1, 2], [0, 2, 2]]

    def features(path):
        pairs = np.zeros((3, 3))
        np.add.at(pairs, (path[:-1], path[1:]), 1)
        return np.concatenate([(rows.T @ np.eye(3)[path]).ravel(), pairs.ravel()])

    start = np.concatenate([table.ravel(), transitions.ravel()])
    weights = start.copy()
    ranked = sorted(map(list, product(range(3), repeat=3)), key=lambda path: -features(path) @ start)
    for path in (path for path in ranked[:5] if path not in right):
        loss = min(np.count_nonzero(np.subtract(path, answer)) for answer in right)
        for delta in (features(answer) - features(path) for answer in right):
            weights += max(0, loss - weights @ delta) / (delta @ delta) * delta

    changes = lti2.update(lti2.Sentence(rows, np.arange(4), right), table, transitions, np.inf)
    assert np.concatenate([change.ravel() for change in changes]) == pytest.approx(weights - start, abs=1e-6)


def test_both_types_of_a_doubly_tagged_trigger_learn_to_lead():
    rows = np.eye(2, dtype=np.float32)
    table, transitions = lti2.fit([lti2.Sentence(rows, np.arange(2), [[0, 2], [0, 3]])], 2, 4, range(60))
    ranked = sorted(product(range(4), repeat=2), key=lambda path: -path_score(table, transitions, list(path)))
    assert set(ranked[:2]) == {(0, 2), (0, 3)}


@pytest.mark.parametrize(
    ("scores", "merged"),
    [
        ([9, 5, 4, 3, 2], 1),
        ([9, 8.99, 4, 3, 2], 2),
        ([9, 4, 4, 4, 4], 1),  # ties among the losers merge nothing
        ([3, 3, 3, 3, 3], 5),  # no deviation to divide by
        ([7], 1),
    ],
)
def test_only_sequences_tied_with_the_best_are_merged(scores, merged):
    assert count_to_merge(scores) == merged
