"""Fitting and scoring, on a corpus small enough to reason about."""

import random
import tomllib

import pytest
from hopperd.extractors.incidents.evaluation import Case, Found, link, score_clusters, score_links
from hopperd.extractors.incidents.fitting import collect_examples, folds
from hopperd.extractors.incidents.learn_rarities import learn_rarities
from hopperd.extractors.incidents.reports import Facts, Report, Sighting
from hopperd.extractors.incidents.scorer import Features, shipped_weights, weights_as_toml
from hopperd.extractors.incidents.terms import unit


def case(topic, number, trigger):
    """In this corpus the trigger word alone tells a topic's two incidents apart."""
    words = unit({f"{topic}-{n}": 1 for n in random.Random(number).sample(range(8), 6)}, 8)
    facts = Facts(realis="Actual", confidence=1, trigger=trigger, sentence="", arguments=[])
    sighting = Sighting(
        hopper="h1", facts=facts, triggers={trigger: 100}, names={}, context={}, cast={}, protagonists={}
    )
    report = Report(
        date=None, outlet=None, title=None, url=None, gist=words, fingerprint=b"", sightings=[sighting]
    )
    return Case(
        f"{topic}_{number}", str(topic), {"T": report}, [Found(f"{topic} {trigger}", "h1", "T", trigger)]
    )


def test_fitted_weights_carry_over_to_unseen_topics():
    cases = [case(topic, number, "ab"[number % 2]) for topic in range(5) for number in range(10)]
    links = {}
    for held_out, scorer in folds(cases, collect_examples(cases)):
        links |= link(held_out, scorer)
    assert score_links(cases, links).f1 == 100


def test_conll_is_the_mean_of_three_measures():
    scores = score_clusters([case(0, number, trigger) for number, trigger in enumerate("aaab")], "xxyy")
    # Worked by hand for {1, 2, 3}, {4} against {1, 2}, {3, 4}.
    assert (scores.muc, scores.b_cubed, scores.ceaf_e) == (50.0, 70.58, 73.33)
    assert scores.f1 == pytest.approx(64.64, abs=0.01)


def test_the_shipped_weights_cover_every_feature_and_can_be_written_again():
    weights = shipped_weights()
    assert tuple(weights) == Features._fields
    assert tomllib.loads(weights_as_toml(weights))["weights"] == weights


def test_a_stem_in_half_the_documents_is_worth_one_bit():
    table = learn_rarities(["The arrests", "the arrested", "the flood", "the"])
    assert table[:3] == [["the"], ["arrest"], ["flood"]]
