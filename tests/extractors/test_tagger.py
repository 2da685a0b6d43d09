from itertools import accumulate, pairwise

import numpy as np
import pytest
from hopperd.extractors.bundle import SHIPPED
from hopperd.extractors.labels import Scheme
from hopperd.extractors.tagger.context import Reckoning, realis_in_context
from hopperd.extractors.tagger.model import WINDOWS_IN_HAND, Tagger
from hopperd.extractors.tagger.windows import WINDOW_PIECES, batch_by_length, make_windows
from hypothesis import given
from hypothesis import strategies as st

TAGGER = Tagger(SHIPPED / "tagger")
SCHEME = Scheme(["Attack", "Die", "Meet"], [["Attack", "Die"]])


def tag(text):
    return TAGGER.tag(text, [(0, len(text))])


def test_labels_carry_long_spans_and_double_types():
    named = [(range(1, 3), "Meet"), (range(3, 4), "Die"), (range(3, 4), "Attack")]
    certain = np.eye(len(SCHEME), dtype=np.float32)[SCHEME.encode(5, named)]
    assert {(words, name) for words, name, _ in SCHEME.decode(certain, 0.5)} == set(named)


def test_a_doubtful_span_keeps_its_equally_doubtful_second_word():
    doubtful = np.array(
        [[0.55, 0, 0, 0, 0.45, 0], [0.55, 0.45, 0, 0, 0, 0], [0.9, 0.1, 0, 0, 0, 0]], np.float32
    )
    assert [words for words, _, _ in SCHEME.decode(doubtful, 0.4)] == [range(2)]


def test_two_rival_types_do_not_both_come_out():
    torn = np.array([[0.05, 0, 0.45, 0, 0.5, 0]], np.float32)
    assert [name for _, name, _ in SCHEME.decode(torn, 0.4)] == ["Meet"]


@given(
    st.lists(st.sampled_from(["war", "unheardofword", "é", "q" * 90, ","]), max_size=12), st.integers(1, 60)
)
def test_each_word_of_a_long_sentence_is_owned_by_exactly_one_window(words, repeats):
    text = " ".join(words * repeats)
    windows = make_windows(TAGGER.tokenizer, text, [(0, len(text))])
    assert [text[slice(*window.words[at])] for window in windows for at in window.owned] == words * repeats
    assert all(len(window.pieces) <= WINDOW_PIECES + 2 for window in windows)


@given(st.lists(st.integers(1, 50)), st.integers(0, 64))
def test_batches_hold_everything_once_within_the_budget_and_the_padding(lengths, padding):
    batches = batch_by_length(lengths, 64, padding)
    assert all(sum(lengths[batch[-1]] - lengths[at] for at in batch) <= padding for batch in batches)
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[at] for at in batch) <= 64 for batch in batches)


def test_an_event_at_the_end_of_a_very_long_sentence_is_found():
    text = "The weather was mild and the shops were busy and " * 80 + "police arrested Dana Marwick"
    [arrest] = tag(text)
    assert text[slice(*arrest.trigger)] == "arrested"
    assert ("Person", "Dana Marwick") in [
        (filler.role, text[slice(*filler.span)]) for filler in arrest.arguments
    ]


@pytest.mark.parametrize("before", ["😀", "Zoe\u0308 said  ", "\r\n\r\n", "[SEP] [MASK] "])
def test_spans_slice_the_text_whatever_comes_before(before):
    text = f"{before}Police arrested Jose\u0301"
    [arrest] = tag(text)
    assert text[slice(*arrest.trigger)] == "arrested"
    assert [text[slice(*filler.span)] for filler in arrest.arguments][-2:] == ["Police", "Jose\u0301"]


def test_padding_beside_a_longer_sentence_changes_little():
    short, long = "Rebels shelled the town. ", "Police arrested two men in Leeds on a Monday night."
    [alone] = tag(short)
    padded, _ = TAGGER.tag(short + long, [(0, len(short)), (len(short), len(short + long))])
    assert [filler.span for filler in padded.arguments] == [filler.span for filler in alone.arguments]
    assert padded.confidence == pytest.approx(alone.confidence, abs=0.05)


def test_a_document_of_more_windows_than_are_kept_in_hand_loses_no_event():
    pair = "Rebels shelled the town. ", "It was a mild day. "
    bounds = list(accumulate(map(len, pair * WINDOWS_IN_HAND), initial=0))
    found = TAGGER.tag("".join(pair * WINDOWS_IN_HAND), pairwise(bounds))
    assert [mention.trigger[0] for mention in found] == [start + 7 for start in bounds[:-1:2]]


def reckoning(type, *realis):
    return Reckoning("raids", type, 0.9, np.array(realis, np.float32))


def test_a_doubtful_realis_follows_the_mentions_of_its_own_type():
    doubtful = reckoning("Attack", 0.4, 0.6)
    assert realis_in_context([doubtful]) == [1]
    assert realis_in_context([doubtful, reckoning("Attack", 0.99, 0.01)]) == [0, 0]
    assert realis_in_context([doubtful, reckoning("Meet", 0.99, 0.01)]) == [1, 0]


@given(st.integers(0, 300))
def test_a_sure_realis_stands_against_any_number_of_others(others):
    assert realis_in_context([reckoning("Attack", 0.03, 0.97)] + [reckoning("Attack", 1, 0)] * others)[0] == 1


def test_a_denial_stays_one_among_reports_of_the_same_type():
    reports, denial = "Police arrested two men on Monday. ", "The driver was not arrested."
    sentences = [(at * len(reports), (at + 1) * len(reports)) for at in range(8)]
    text = reports * 8 + denial
    found = TAGGER.tag(text, [*sentences, (sentences[-1][1], len(text))])
    assert [mention.realis for mention in found] == ["Actual"] * 8 + ["Other"]
