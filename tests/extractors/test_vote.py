import pytest
from hopperd.extractors.bundle import SHIPPED
from hopperd.extractors.registry import EXTRACTORS
from hopperd.extractors.vote.align import align, overlap
from hopperd.extractors.vote.policies import Vote
from hopperd.topics.annotations import Filler, Mention
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

ATTACK, DIE, MEET = "Conflict.Attack", "Life.Die", "Contact.Meet"
VOTES = {policy: Vote(SHIPPED, policy) for policy in ("weighted", "union", "majority")}


def mention(start, end, event_type=ATTACK, *arguments, confidence=0.9, realis="Actual"):
    fillers = [Filler(role, (first, last)) for role, first, last in arguments]
    return Mention(
        trigger=(start, end), type=event_type, arguments=fillers, confidence=confidence, realis=realis
    )


mentions = st.builds(
    lambda start, length, event_type, confidence: mention(
        start, start + length, event_type, confidence=confidence
    ),
    st.integers(0, 20),
    st.integers(1, 4),
    st.sampled_from([ATTACK, DIE]),
    st.floats(0, 1),
)
ballots = st.dictionaries(
    st.sampled_from(EXTRACTORS),
    st.lists(mentions, max_size=4, unique_by=lambda found: (found.trigger, found.type)),
)


@given(ballots)
def test_every_mention_votes_once_for_a_proposal_that_it_overlaps(votes):
    proposals = align(votes)
    cast = [(name, id(found)) for proposal in proposals for name, found in proposal.votes.items()]
    assert sorted(cast) == sorted((name, id(found)) for name, own in votes.items() for found in own)
    for proposal in proposals:
        for found in proposal.votes.values():
            assert found.type == proposal.lead.type
            assert overlap(found.trigger, proposal.lead.trigger)


@given(ballots, st.sampled_from(list(VOTES)))
def test_the_order_of_arrival_changes_nothing(votes, policy):
    backward = {name: votes[name][::-1] for name in reversed(votes)}
    elected = VOTES[policy].decide(votes)
    assert VOTES[policy].decide(backward) == elected
    triggers = [(choice.mention.trigger, choice.mention.type) for choice in elected]
    assert triggers == sorted(set(triggers))


@pytest.mark.parametrize("policy", VOTES)
def test_a_lone_extractor_is_taken_at_its_word(policy):
    found = mention(0, 4, ATTACK, ("Target", 5, 9), confidence=0.3)
    assert [choice.mention for choice in VOTES[policy].decide({"evento": [found]})] == [found]


def test_overlapping_spans_align_and_name_their_voters():
    [choice] = VOTES["union"].decide({"lti1": [mention(7, 11)], "tagger": [mention(0, 11)]})
    assert (choice.mention.trigger, choice.voters) == ((0, 11), ["tagger", "lti1"])


def test_in_a_union_evento_wins_where_arguments_disagree():
    votes = {
        "tagger": [mention(0, 4, ATTACK, ("Attacker", 10, 20), ("Place", 30, 35))],
        "evento": [mention(0, 4, ATTACK, ("Target", 15, 20))],
        "nomevent": [mention(40, 44, DIE)],
    }
    attack, death = (choice.mention for choice in VOTES["union"].decide(votes))
    assert attack.arguments == [Filler("Target", (15, 20)), Filler("Place", (30, 35))]
    assert death.type == DIE


def test_a_majority_needs_two_for_an_event_and_for_an_argument():
    votes = {
        "evento": [mention(0, 4, ATTACK, ("Target", 5, 9), ("Place", 20, 25)), mention(40, 44, DIE)],
        "nomevent": [mention(0, 4, ATTACK, ("Target", 5, 12), ("Time", 20, 25))],
        "newsspike": [],
    }
    [choice] = VOTES["majority"].decide(votes)
    assert (choice.mention.type, choice.mention.arguments) == (ATTACK, [Filler("Target", (5, 9))])


def test_an_extractor_without_arguments_does_not_outvote_them():
    [choice] = VOTES["majority"].decide(
        {"tagger": [mention(0, 4, ATTACK, ("Target", 5, 9))], "lti1": [mention(0, 4)]}
    )
    assert choice.mention.arguments == [Filler("Target", (5, 9))]


def test_the_weighted_vote_keeps_what_all_found_and_drops_a_lone_doubt():
    votes = {name: [mention(0, 4, confidence=0.99)] for name in EXTRACTORS}
    votes["lti2"].append(mention(10, 14, MEET, confidence=0.4))
    [choice] = VOTES["weighted"].decide(votes)
    assert choice.mention.trigger == (0, 4)
    assert choice.mention.confidence > 0.9


def test_the_weighted_vote_does_not_count_an_absent_extractor_as_against():
    present = {name: [mention(0, 4)] for name in ("evento", "lti1")}
    [without] = VOTES["weighted"].decide(present)
    against = VOTES["weighted"].decide(present | {"tagger": []})
    assert all(choice.mention.confidence < without.mention.confidence - 0.1 for choice in against)


def test_a_hint_stands_only_where_the_learned_vote_finds_it_backed():
    hint = replace(mention(0, 4, ATTACK, ("Target", 5, 9), confidence=0.5), hint=True)
    silent = {name: [] for name in EXTRACTORS}
    for vote in VOTES.values():
        assert vote.decide({"tagger": [hint]}) == vote.decide(silent | {"tagger": [hint]}) == []
    backed = {name: [mention(0, 4, confidence=0.99)] for name in EXTRACTORS} | {"tagger": [hint]}
    [elected] = VOTES["weighted"].decide(backed)
    assert [filler.role for filler in elected.mention.arguments] == ["Target"]
    assert "tagger" not in VOTES["union"].decide(backed)[0].voters
