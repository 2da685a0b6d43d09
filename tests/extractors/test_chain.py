"""Chain inference and its trainers, against enumeration and numeric gradients."""

from itertools import product

import numpy as np
import pytest
from hopperd.extractors.evento.segments import best_segments, segment_marginals
from hopperd.extractors.evento.train import Segmentations
from hopperd.extractors.linear.chain import best_labels, best_paths, forward_backward
from hopperd.extractors.linear.matrix import consecutive
from hopperd.extractors.linear.softmax_margin import AdaGrad, Chains, Loss
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from scipy.special import logsumexp

LABELS = 3
seeds = pytest.mark.parametrize("seed", range(8))


def random_chains(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 5, size=3)
    return rng.normal(size=(lengths.sum(), LABELS)), rng.normal(size=(LABELS, LABELS)), lengths


def every_path(scores, transitions):
    """(score, path) for all paths, best first."""
    scored = []
    for path in product(range(scores.shape[1]), repeat=len(scores)):
        total = sum(scores[at, label] for at, label in enumerate(path))
        scored.append(
            (total + sum(transitions[path[at - 1], path[at]] for at in range(1, len(path))), list(path))
        )
    return sorted(scored, reverse=True)


@seeds
def test_viterbi_finds_each_chains_best_path(seed):
    scores, transitions, lengths = random_chains(seed)
    expected = [
        label for rows in consecutive(lengths) for label in every_path(scores[rows], transitions)[0][1]
    ]
    assert best_labels(scores, transitions, lengths).tolist() == expected


@seeds
@pytest.mark.parametrize("length", [1, 2, 5])
def test_the_five_best_paths_are_the_five_best(seed, length):
    rng = np.random.default_rng(seed)
    scores, transitions = rng.normal(size=(length, LABELS)), rng.normal(size=(LABELS, LABELS))
    found, expected = best_paths(scores, transitions, 5), every_path(scores, transitions)[:5]
    assert [path for _, path in found] == [path for _, path in expected]
    assert [total for total, _ in found] == pytest.approx([total for total, _ in expected])


@seeds
def test_forward_backward_sums_over_every_path(seed):
    scores, transitions, lengths = random_chains(seed)
    log_partition, marginals, pairs = 0.0, np.zeros_like(scores), np.zeros_like(transitions)
    for rows in consecutive(lengths):
        paths = every_path(scores[rows], transitions)
        log_sum = logsumexp([total for total, _ in paths])
        log_partition += log_sum
        for total, path in paths:
            marginals[rows, path] += np.exp(total - log_sum)
            np.add.at(pairs, (np.array(path[:-1], int), np.array(path[1:], int)), np.exp(total - log_sum))
    found = forward_backward(scores, transitions, lengths)
    assert found[0] == pytest.approx(log_partition)
    assert found[1] == pytest.approx(marginals)
    assert found[2] == pytest.approx(pairs)


def test_a_chain_of_thousands_does_not_overflow():
    scores = np.tile(np.array([[80, 0, -80]], np.float32), (3000, 1))
    log_partition, marginals, _ = forward_backward(scores, np.ones((3, 3), np.float32), np.array([3000]))
    assert log_partition == pytest.approx(80 * 3000 + 2999)
    assert marginals[:, 0] == pytest.approx(1)


def assert_gradients_are_numeric(objective, scores, transitions):
    batch = range(len(objective.groups))
    _, by_score, by_transition = objective(batch, scores, transitions)
    numeric = approx_fprime(
        scores.ravel(), lambda at: objective(batch, at.reshape(scores.shape), transitions)[0], 1e-6
    )
    assert by_score.ravel() == pytest.approx(numeric, abs=1e-4)
    numeric = approx_fprime(
        transitions.ravel(), lambda at: objective(batch, scores, at.reshape(transitions.shape))[0], 1e-6
    )
    assert by_transition.ravel() == pytest.approx(numeric, abs=1e-4)


@seeds
def test_the_chain_loss_is_softmax_margin_over_allowed_paths(seed):
    scores, transitions, lengths = random_chains(seed)
    rng = np.random.default_rng(seed)
    gold = rng.integers(LABELS, size=len(scores))
    allowed = rng.random(scores.shape) < 0.7
    allowed[range(len(gold)), gold] = True
    objective = Chains(LABELS, consecutive(lengths), gold, Loss(missed=2, spurious=0.5, confused=1), allowed)

    def cost(right, given):
        return 0 if right == given else 2 if given == 0 else 0.5 if right == 0 else 1

    expected = 0.0
    for rows in objective.groups:
        paths = [
            (total, path)
            for total, path in every_path(scores[rows], transitions)
            if allowed[rows, path].all()
        ]
        expected += logsumexp([total + sum(map(cost, gold[rows], path)) for total, path in paths])
        expected -= next(total for total, path in paths if path == gold[rows].tolist())
    assert objective(range(3), scores, transitions)[0] == pytest.approx(expected)
    assert_gradients_are_numeric(objective, scores, transitions)


def random_spans(seed):
    rng = np.random.default_rng(seed)
    spans = [range(start, stop) for stop in range(1, 6) for start in range(max(0, stop - 3), stop)]
    spans = [span for span in spans if rng.random() < 0.8]
    return spans, rng.normal(size=len(spans))


def every_segmentation(spans):
    for chosen in product([False, True], repeat=len(spans)):
        covered = [token for span, taken in zip(spans, chosen, strict=True) if taken for token in span]
        if len(covered) == len(set(covered)):
            yield np.array(chosen)


@seeds
def test_semi_markov_inference_matches_enumeration(seed):
    spans, scores = random_spans(seed)
    choices = np.array(list(every_segmentation(spans)))
    totals = choices @ scores
    log_partition, marginals = segment_marginals(spans, scores.tolist())
    assert log_partition == pytest.approx(logsumexp(totals))
    assert marginals == pytest.approx(np.exp(totals - log_partition) @ choices)
    assert best_segments(spans, scores.tolist()) == [
        spans[at] for at in np.flatnonzero(choices[totals.argmax()])
    ]


@seeds
def test_the_semi_markov_loss_is_softmax_margin(seed):
    spans, scores = random_spans(seed)
    choices = np.array(list(every_segmentation(spans)))
    gold = choices[len(choices) // 2]
    objective = Segmentations([range(len(spans))], spans, gold, Loss(missed=3, spurious=0.5))
    costs = 3 * (gold & ~choices).sum(axis=1) + 0.5 * (choices & ~gold).sum(axis=1)
    loss = objective([0], scores[:, None], np.zeros((1, 1)))[0]
    assert loss == pytest.approx(logsumexp(choices @ scores + costs) - scores[gold].sum())
    assert_gradients_are_numeric(objective, scores[:, None], np.zeros((1, 1)))


def noisy_problem():
    rng = np.random.default_rng(0)
    features = (rng.random((300, 6)) < 0.4).astype(np.float32)
    features[:, 0] = 1
    gold = (features @ rng.normal(size=(6, LABELS)) + rng.gumbel(size=(300, LABELS)) + [1, 0, 0]).argmax(
        axis=1
    )
    return features, gold, consecutive([3] * 100)


def test_adagrad_reaches_the_minimum_of_the_penalised_loss():
    features, gold, groups = noisy_problem()
    objective = Chains(LABELS, groups, gold, Loss(missed=1))
    weights = AdaGrad(epochs=150, rate=0.3, l2=5.0).fit(csr_array(features), list("abcdef"), objective)

    def gradient_norm(table, transitions):
        _, by_score, by_transition = objective(range(100), features @ table, transitions)
        return np.linalg.norm(
            [*(features.T @ by_score + 5 * table).ravel(), *(by_transition + 5 * transitions).ravel()]
        )

    at_zero = gradient_norm(0 * weights.table, 0 * weights.transitions)
    assert gradient_norm(weights.table, weights.transitions) < 0.03 * at_zero


def test_the_loss_leans_toward_precision_or_recall():
    features, gold, groups = noisy_problem()

    def found(loss):
        weights = AdaGrad(epochs=20, rate=0.3).fit(
            csr_array(features), list("abcdef"), Chains(LABELS, groups, gold, loss)
        )
        return np.count_nonzero(best_labels(features @ weights.table, weights.transitions, np.full(100, 3)))

    assert found(Loss(spurious=2)) < found(Loss()) < found(Loss(missed=2))
