from hopperd.extractors.newsspike.paraphrases import Paraphrase, find_paraphrases
from hopperd.extractors.newsspike.spikes import Report, discover_relations, find_spikes
from hopperd.extractors.newsspike.tuples import Argument, OpenTuple, Phrase
from hypothesis import given
from hypothesis import strategies as st


def said(first, predicate, second, negated=False, tense="realised"):
    subject = Argument("subject", ">nsubj", "person", first, range(1))
    thing = Argument("object", ">obj", "person", second, range(2, 3))
    return OpenTuple(predicate, subject, thing, range(1, 2), negated, tense, ())


def phrase(predicate):
    return Phrase(predicate, "subject", "object")


def paraphrases_of_beat(*spikes, antonyms=()):
    return find_paraphrases(spikes, lambda *pair: set(pair) == set(antonyms)).get(phrase("beat"), [])


def test_a_spike_is_several_sentences_on_one_pair_within_days():
    parallel = [said("lee", "beat", "okafor"), said("okafor", "congratulate", "lee")]
    reports = [
        Report(10, 1, parallel[0]),
        Report(11, 2, parallel[1]),
        Report(40, 3, said("lee", "meet", "okafor")),
        Report(10, 4, said("lee", "meet", "haddad")),
        Report(10, 4, said("lee", "thank", "haddad")),
        Report(10, 5, said("", "meet", "lee")),
        Report(10, 6, said("", "thank", "lee")),
    ]
    assert find_spikes(reports) == [parallel]


@given(st.lists(st.sets(st.sampled_from("abcdef"), min_size=1), max_size=20), st.integers(1, 6))
def test_discovery_is_the_greedy_cover(predicates, most):
    spikes = [[said("x", predicate, "y") for predicate in sorted(spike)] for spike in predicates]
    expected, left = [], predicates
    while left and len(expected) < most:
        gains = {name: sum(name in spike for spike in left) for name in "abcdef"}
        best = max(gains, key=lambda name: (gains[name], sum(name in spike for spike in predicates)))
        expected.append((best, gains[best]))
        left = [spike for spike in left if best not in spike]
    found = discover_relations(spikes, most)
    assert [(relation.phrase.predicate, gain) for relation, gain in found.items()] == expected


AGREEING = [
    [said("a", "beat", "b"), said("a", "defeat", "b")],
    [said("c", "beat", "d"), said("c", "defeat", "d")],
]


def test_a_paraphrase_shares_more_than_one_spike():
    assert paraphrases_of_beat(*AGREEING) == [Paraphrase(phrase("defeat"), swapped=False)]
    assert paraphrases_of_beat(AGREEING[0]) == []


def test_a_paraphrase_may_turn_its_arguments_round():
    spikes = [[said(a, "beat", b), said(b, "trail", a)] for a, b in ("ab", "cd")]
    assert paraphrases_of_beat(*spikes) == [Paraphrase(phrase("trail"), swapped=True)]


def test_a_difference_in_negation_or_tense_rules_a_paraphrase_out():
    for difference in ({"negated": True}, {"tense": "future"}):
        assert (
            paraphrases_of_beat(*AGREEING, [said("e", "beat", "f"), said("e", "defeat", "f", **difference)])
            == []
        )


def test_an_antonym_is_no_paraphrase():
    assert paraphrases_of_beat(*AGREEING, antonyms=("beat", "defeat")) == []


def test_a_phrase_that_goes_with_everything_is_no_paraphrase():
    elsewhere = [[said("e", "defeat", "f"), said("e", "praise", "f")]] * 10
    assert paraphrases_of_beat(*AGREEING, *elsewhere) == []
