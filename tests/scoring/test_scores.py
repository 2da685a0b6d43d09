import pytest
from hopperd.extractors.labelled import Labelled
from hopperd.extractors.scoring import score
from hopperd.extractors.tac.tbf import SplitMention
from hopperd.topics.annotations import Filler, Mention
from hopperd.topics.errors import HopperdError
from pytest import approx

TEXT = "Ann Bob Cat Dan Ann " + "x" * 80
ANN, BOB, CAT, DAN, ANN_AGAIN = (0, 3), (4, 7), (8, 11), (12, 15), (16, 19)


def event(start, end, type="Life.Die", realis="Actual", hopper=None, **roles):
    arguments = [Filler(role, span) for role, span in roles.items()]
    return Mention(trigger=(start, end), type=type, realis=realis, hopper=hopper, arguments=arguments)


def document(*events, id="a", text=TEXT):
    return Labelled(id=id, text=text, events=list(events))


def test_each_attribute_is_scored_in_turn():
    gold = document(event(20, 24), event(30, 34), event(40, 44), event(50, 54))
    predicted = document(
        event(20, 24), event(30, 34, realis="Other"), event(40, 44, "Life.Injure"), event(50, 56)
    )
    scores = score([gold], [predicted])
    assert [scores.triggers.f1, scores.typed_triggers.f1, scores.with_realis.f1] == [75, 50, 25]
    # The last pair shares 4 of its 4 and 6 characters, which earns 0.8.
    assert [row.micro.f1 for row in scores.tac.values()] == approx([95, 70, 70, 45])
    assert scores.by_type["Life.Die"].triggers.recall == 50
    assert scores.by_type["Life.Injure"].triggers.predicted == 1


def test_a_trigger_with_two_types_is_two_events_and_a_repeat_is_wrong():
    gold = document(event(20, 24), event(20, 24, "Conflict.Attack"))
    predicted = document(event(20, 24, "conflict_attack"), event(20, 24), event(20, 24))
    typed = score([gold], [predicted]).typed_triggers
    assert (typed.right, typed.predicted, typed.gold) == (2, 3, 2)


def test_the_gap_of_a_split_nugget_earns_nothing():
    split = SplitMention(trigger=(20, 33), pieces=[(20, 24), (30, 33)], type="Life.Die")
    assert score([document(split)], [document(event(20, 33))]).tac["span"].micro.right == approx(0.7)


def test_macro_scores_weigh_documents_equally():
    gold = [document(event(20, 24)), document(event(20, 24), event(30, 34), event(40, 44), id="b", text="b")]
    scores = score(gold, gold[:1])
    assert (scores.tac["span"].micro.recall, scores.tac["span"].macro.recall, scores.unanswered) == (
        25,
        50,
        1,
    )


def test_only_tac_overlooks_false_events_in_a_document_without_gold():
    right = document(event(20, 24))
    scores = score([right, document(id="b")], [right, document(event(20, 24), id="b")])
    assert (scores.typed_triggers.precision, scores.tac["type"].micro.precision) == (50, 100)


def test_an_argument_needs_its_trigger_type_role_and_span():
    gold = document(event(20, 24, Victim=ANN, Agent=BOB, Place=CAT), event(30, 34, Victim=DAN))
    predicted = document(event(20, 24, Victim=ANN, Instrument=BOB, Place=DAN), event(30, 35, Victim=DAN))
    assert score([gold], [predicted]).arguments.f1 == 25


def test_what_the_gold_does_not_label_is_not_scored():
    scores = score([document(event(20, 24, realis=None))], [document(event(20, 24, hopper="h", Victim=ANN))])
    assert [scores.with_realis, scores.arguments, scores.hoppers, scores.eal] == [None] * 4
    assert list(scores.tac) == ["span", "type"]


def test_documents_pair_by_text_where_ids_differ_and_the_last_version_counts():
    gold = document(event(20, 24))
    assert score([gold], [document(event(20, 24), id="other")]).typed_triggers.f1 == 100
    assert score([gold], [document(), gold]).typed_triggers.f1 == 100


def test_another_text_under_the_same_id_is_refused():
    with pytest.raises(HopperdError, match="cannot be compared"):
        score([document()], [document(text="Title\n\n" + TEXT)])


def test_argument_score_charges_a_quarter_for_a_false_claim_and_never_goes_below_zero():
    gold = [
        document(event(20, 24, Victim=ANN, Agent=BOB, Time=DAN)),
        document(event(20, 24, Victim=ANN), id="b"),
    ]
    predicted = [
        document(event(30, 34, Victim=ANN_AGAIN, Agent=CAT), event(40, 44, "Life.Injure", Victim=ANN)),
        document(event(20, 24, realis="Other", Victim=ANN), id="b"),
    ]
    eal = score(gold, predicted).eal
    assert (eal.arguments.right, eal.arguments.predicted, eal.arguments.gold) == (1, 3, 3)
    assert eal.argument_score == approx(100 * 0.75 / 3)


def test_linking_score_is_the_mean_f1_of_each_gold_argument_s_neighbours():
    generic = event(50, 54, realis="Generic", Victim=BOB)
    gold = document(event(20, 24, Victim=ANN, Agent=BOB, Place=CAT), event(30, 34, Victim=DAN), generic)
    predicted = document(
        event(20, 24, hopper="h", Victim=ANN),
        event(25, 29, hopper="h", Agent=BOB, Instrument=DAN),
        event(30, 34, Victim=DAN),
        event(40, 44, Place=CAT),
    )
    # Ann and Bob each have one of two neighbours, Cat has none, and Dan is rightly alone.
    assert score([gold], [predicted]).eal.linking_score == approx(100 * (2 / 3 + 2 / 3 + 0 + 1) / 4)
