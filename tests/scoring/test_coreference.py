"""The hopper metrics against their published definitions, written out on sets."""

from itertools import combinations, permutations

from hopperd.extractors.scoring.coreference import score_hoppers
from hopperd.extractors.scoring.nuggets import Alignment
from hopperd.topics.annotations import Mention
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx


def hoppers(gold, predicted):
    sides = (
        [
            Mention(trigger=(at, at + 1), type="T", hopper=str(n))
            for n, group in enumerate(side)
            for at in group
        ]
        for side in (gold, predicted)
    )
    return score_hoppers([Alignment(*sides)])


def share(part, whole):
    return 100 * part / whole if whole else 0


def muc(key, response):
    def parts(group):
        return sum(bool(group & other) for other in response) + len(group.difference(*response))

    return share(sum(len(group) - parts(group) for group in key), sum(len(group) - 1 for group in key))


def b_cubed(key, response):
    credit = sum(
        len(group & other) / len(group) for group in key for other in response for _ in group & other
    )
    return share(credit, sum(map(len, key)))


def ceaf_e(key, response):
    fewer, more = sorted((key, response), key=len)
    best = max(
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(fewer, chosen, strict=True))
        for chosen in permutations(more, len(fewer))
    )
    return share(best, len(key))


def links(groups):
    together = {pair for group in groups for pair in combinations(sorted(group), 2)}
    return together, set(combinations(sorted(set().union(*groups)), 2)) - together


def test_the_worked_example_of_pradhan_et_al_2014():
    scores = hoppers([{1, 2, 3}, {4, 5, 6, 7}], [{1, 2}, {3, 4}, {6, 7, 8, 9}])
    assert (scores.muc.recall, scores.muc.precision) == (40, 40)
    assert (scores.b_cubed.recall, scores.b_cubed.precision) == (41.66, 50)
    assert (scores.ceaf_e.recall, scores.ceaf_e.precision) == (65, 43.33)
    assert (scores.ceaf_m.recall, scores.ceaf_m.precision) == (57.14, 50)
    assert scores.blanc.f1 == 36.76
    assert scores.mean == approx((40 + 45.45 + 52 + 36.76) / 4)


partitions = st.dictionaries(st.integers(0, 8), st.integers(0, 3)).map(
    lambda labels: [{at for at in labels if labels[at] == label} for label in set(labels.values())]
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(partitions, partitions)
def test_metrics_equal_their_definitions(gold, predicted):
    scores = hoppers(gold, predicted)
    for measure, metric in ((scores.muc, muc), (scores.b_cubed, b_cubed), (scores.ceaf_e, ceaf_e)):
        expected = (metric(gold, predicted), metric(predicted, gold))
        assert (measure.recall, measure.precision) == approx(expected, abs=0.01)
    kinds = [
        share(2 * len(wanted & found), len(wanted) + len(found))
        for wanted, found in zip(links(gold), links(predicted), strict=True)
        if wanted
    ]
    assert scores.blanc.f1 == approx(sum(kinds) / max(len(kinds), 1), abs=0.01)
