"""The voting window as a pure state machine."""

from itertools import combinations

import msgspec
from hopperd.daemon.voting.window import MARKS, GiveUp, Publish, Windows
from hopperd.topics.records import Document
from hopperd.topics.wire import Delivery, Opening, Position, Retraction, Version, Vote, Working
from hypothesis import given, settings
from hypothesis import strategies as st

VOTERS = ["a", "b", "c"]
WINDOW, HORIZON = 10, 100


class MemoryStore:
    """Makes changes durable as the journal does: the writes in order, then the deletions."""

    def __init__(self):
        self.saved, self.unsaved = {}, {}

    def get(self, key):
        return self.unsaved.get(key, self.saved.get(key))

    def put(self, key, value):
        self.unsaved[key] = value

    def delete(self, key):
        self.unsaved[key] = None

    def keys_under(self, prefix):
        return sorted(key for key in self.saved if key.startswith(prefix))

    def save(self, only_first=None):
        for key, value in sorted(self.unsaved.items(), key=lambda change: change[1] is None)[:only_first]:
            self.saved.pop(key, None) if value is None else self.saved.update({key: value})
        self.unsaved = {}


class Voter:
    def __init__(self):
        self.store, self.out, self.offset = MemoryStore(), [], 0
        self.restart()

    def restart(self):
        self.windows = Windows(self.store, window_seconds=WINDOW, late_vote_seconds=HORIZON)
        self.store.save()

    def feed(self, *messages):
        before = len(self.out)
        for message in messages:
            self.out += self.windows.accept(message, self.offset)
            self.store.save()
            self.offset += 1
        return self.out[before:]

    def crash_on(self, message, changes_saved):
        self.out += self.windows.accept(message, self.offset)
        self.store.save(changes_saved)
        self.restart()

    def wait(self, seconds):
        before = len(self.out)
        self.windows.advance(seconds)
        for delivery in self.windows.overdue():
            self.out += self.windows.expire(delivery)
            self.store.save()
        return self.out[before:]


def version(time, id="doc", updated=None, entered=None):
    origin = Position("raw", 0, time, time)
    first = Position("raw", 0, entered or time, entered or time)
    return Version(id, Delivery(id=f"{id}@{time}", origin=origin, entered=first.stamp), updated)


def opening(version):
    return Opening(
        version=version,
        document=Document(id=version.id, text="text"),
        parse=msgspec.Raw(b"{}"),
        extractors=VOTERS,
        models="m",
        parsed_offset=version.delivery.origin.offset,
    )


def votes(version, names=VOTERS, mentions=()):
    offset, mentions = version.delivery.origin.offset, None if mentions is None else list(mentions)
    return [
        Vote(version=version, extractor=n, models="m", parsed_offset=offset, mentions=mentions) for n in names
    ]


def everything(version):
    return [opening(version), *votes(version)]


def voted(outcomes):
    return [list(outcome.votes) for outcome in outcomes]


def version_of(outcome):
    return outcome.version if isinstance(outcome, Retraction) else outcome.opening.version


ONE, TWO = version(1), version(2)


def test_a_window_closes_when_all_have_voted_and_not_before():
    voter = Voter()
    assert voter.feed(opening(ONE), *votes(ONE, "ab")) == []
    assert voted(voter.feed(*votes(ONE, "c"))) == [VOTERS]


def test_a_failed_vote_closes_the_window_too():
    (result,) = Voter().feed(opening(ONE), *votes(ONE, "ab"), *votes(ONE, "c", mentions=None))
    assert result.votes["c"].mentions is None


def test_early_votes_wait_for_the_opening():
    voter = Voter()
    assert voter.feed(*votes(ONE)) + voter.wait(WINDOW * 2) == []
    assert voted(voter.feed(opening(ONE))) == [VOTERS]


def test_redelivered_records_cannot_publish_a_contradiction():
    voter = Voter()
    voter.feed(*everything(ONE))
    voter.restart()
    assert voter.feed(opening(ONE), *votes(ONE, "a")) + voter.wait(HORIZON * 2) == []


def test_a_new_delivery_of_the_same_document_is_recomputed():
    assert voted(Voter().feed(*everything(ONE), *everything(TWO))) == [VOTERS, VOTERS]


def test_a_stall_gives_a_partial_result_and_a_late_vote_completes_it():
    voter = Voter()
    voter.feed(opening(ONE), *votes(ONE, "ab"))
    assert voter.wait(WINDOW) == []
    assert voted(voter.wait(1)) == [["a", "b"]]
    voter.restart()
    assert voter.wait(WINDOW * 2) == []
    (result,) = voter.feed(*votes(ONE, "c"))
    assert (list(result.votes), result.late) == (VOTERS, True)


def test_past_the_horizon_the_voter_gives_up_and_says_on_whom():
    voter = Voter()
    voter.feed(opening(ONE), *votes(ONE, "a"))
    voter.wait(WINDOW + 1)
    assert voter.wait(HORIZON + 1) == [GiveUp(opening(ONE), ["b", "c"])]
    assert voter.feed(*votes(ONE, "bc")) == []


def test_an_extractor_that_makes_progress_is_waited_for():
    voter, last = Voter(), version(50, "last")
    voter.feed(opening(last), *votes(last, "ab"))
    for earlier in range(1, 20):
        sign = votes(version(earlier, "other"), "c")[0] if earlier < 10 else Working(extractor="c")
        assert voter.feed(sign) + voter.wait(WINDOW - 1) == []
    assert voted(voter.wait(2)) == [["a", "b"]]


def test_progress_on_later_documents_does_not_keep_a_skipped_one_open():
    voter = Voter()
    voter.feed(opening(ONE), *votes(ONE, "ab"))
    voter.wait(WINDOW - 1)
    voter.feed(*votes(version(9, "later"), "c"))
    assert voted(voter.wait(2)) == [["a", "b"]]


def test_only_open_windows_hold_back_the_finished_offset():
    voter = Voter()
    voter.feed(Working(extractor="a"), opening(ONE), *everything(version(2, "other")))
    voter.restart()
    assert voter.windows.finished_before(6) == 1
    voter.wait(WINDOW + 1)
    assert voter.windows.finished_before(6) == 6


def test_updated_outranks_the_order_of_arrival():
    assert len(Voter().feed(*everything(version(1, updated=20)), *everything(version(2, updated=10)))) == 1


def test_a_dead_letter_sent_again_keeps_its_place():
    voter = Voter()
    voter.feed(*everything(ONE))
    assert len(voter.feed(*everything(version(3, entered=1)))) == 1
    voter.feed(*everything(version(4)))
    assert voter.feed(*everything(version(5, entered=1))) == []


def test_a_retraction_stops_a_version_that_is_on_its_way_but_not_a_later_one():
    voter, retraction = Voter(), Retraction(version=TWO)
    assert voter.feed(opening(ONE), retraction, *votes(ONE)) + voter.wait(HORIZON * 2) == [retraction]
    assert voted(voter.feed(*everything(version(3)))) == [VOTERS]


def is_older(one, other):
    if one.updated is not None and other.updated is not None and one.updated != other.updated:
        return one.updated < other.updated
    return one.delivery.entered < other.delivery.entered


@st.composite
def histories(draw, dates, losing=False):
    """Versions of two documents, and their records in any order, some twice, with crashes and waits."""
    versions, messages = [], []
    for time in range(1, draw(st.integers(1, 5)) + 1):
        is_retraction = dates != "all" and draw(st.integers(0, 4)) == 0
        is_dated = not is_retraction and (dates == "all" or (dates == "some" and draw(st.booleans())))
        each = version(time, draw(st.sampled_from("xy")), draw(st.integers(1, 3)) if is_dated else None)
        versions.append((each, is_retraction))
        messages += [Retraction(version=each)] if is_retraction else everything(each)
    if losing:
        messages = [m for m in messages if not (isinstance(m, Vote) and m.extractor == "c")]
    messages += draw(st.lists(st.sampled_from(messages), max_size=10))
    mishaps = st.sampled_from([None, None, None, "stall", 0, 1, 2, 3])
    return versions, [(message, draw(mishaps)) for message in draw(st.permutations(messages))]


def play(steps):
    voter = Voter()
    stalls = 0
    for message, mishap in steps:
        if isinstance(mishap, int):
            voter.crash_on(message, changes_saved=mishap)
        voter.feed(message)
        if mishap == "stall" and (stalls := stalls + 1) * (WINDOW + 1) < HORIZON:
            voter.wait(WINDOW + 1)
    voter.wait(WINDOW + 1)
    return voter


def newest_of_each(versions):
    ordered = sorted(versions, key=lambda pair: (pair[0].updated or 0, pair[0].delivery.entered))
    return {each.id: (each, is_retraction) for each, is_retraction in ordered}


@settings(max_examples=150)
@given(histories("none") | histories("all"))
def test_each_document_ends_with_its_newest_version_complete(history):
    versions, steps = history
    last = {version_of(outcome).id: outcome for outcome in play(steps).out}
    for id, (newest, is_retraction) in newest_of_each(versions).items():
        assert version_of(last[id]) == newest
        assert is_retraction or list(last[id].votes) == VOTERS


@given(histories("none", losing=True))
def test_with_a_voter_lost_each_document_still_gets_a_result(history):
    versions, steps = history
    last = {version_of(outcome).id: outcome for outcome in play(steps).out}
    for id, (newest, is_retraction) in newest_of_each(versions).items():
        assert version_of(last[id]) == newest
        assert is_retraction or "c" not in last[id].votes


@settings(max_examples=150)
@given(histories("some"))
def test_nothing_is_ever_replaced_by_an_older_version_or_a_partial_result(history):
    for first, second in combinations(play(history[1]).out, 2):
        if version_of(first).id == version_of(second).id:
            assert not is_older(version_of(second), version_of(first))
        if version_of(first) == version_of(second) and isinstance(first, Publish):
            assert first.votes.keys() <= second.votes.keys()


@given(histories("some") | histories("some", losing=True))
def test_after_the_horizon_only_one_mark_a_document_is_left(history):
    versions, steps = history
    voter = play(steps)
    voter.wait(HORIZON + 1)
    assert set(voter.store.saved) == {MARKS + each.id for each, _ in versions}
    assert voter.windows.open == voter.windows.parked == {}
