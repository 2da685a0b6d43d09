"""Highlighting, the timeline and the bounds of the view."""

from collections import Counter
from datetime import datetime, timedelta

import lxml.html
import msgspec
import pytest
from hopperd.daemon.web.article import Article
from hopperd.daemon.web.highlight import paragraphs
from hopperd.daemon.web.recent import Held, Recent
from hopperd.daemon.web.rendering import render
from hopperd.daemon.web.timeline import MAX_BARS, timeline
from hopperd.topics.records import Argument, Event, EventsRecord, HoppersRecord
from hypothesis import given
from hypothesis import strategies as st

spans = st.tuples(st.integers(0, 30), st.integers(0, 30))


def squeezed(text):
    return "".join(text.split())


@given(
    st.text("ab<&\"' \n🚨\u0301", min_size=20, max_size=30),
    st.lists(st.tuples(spans, spans), max_size=5),
    st.sampled_from([None, "a title"]),
)
def test_highlighting_keeps_the_text_and_marks_exactly_the_spans(text, found, title):
    events = [
        Event(
            id=f"e{n}",
            type="A.B",
            realis=None,
            hopper=f"h{n}",
            confidence=1,
            votes=[],
            trigger=trigger,
            text=text[slice(*trigger)],
            arguments=[Argument(role="Who", span=span, text=text[slice(*span)], phrase=text[slice(*span)])],
        )
        for n, (trigger, span) in enumerate(found)
    ]
    made = {"schema": 1, "complete": True, "missing": [], "models": "m"}
    record = EventsRecord(id="a", title=title, text=text, events=events, **made)
    pieces = [piece for paragraph in paragraphs(record) for piece in paragraph]
    for event in events:
        for role, span in ((None, event.trigger), ("Who", event.arguments[0].span)):
            marked = "".join(piece.text for piece in pieces if (span, event, role) in piece.marks)
            assert squeezed(marked) == (squeezed(text[slice(*span)]) if span[1] <= len(text) else "")
    tree = lxml.html.fromstring(render("article_view.html", article=Article(record, None, [])))
    shown = [element.text_content() for element in tree.find_class("text")]
    assert shown == ["".join(piece.text for piece in paragraph) for paragraph in paragraphs(record)]
    assert squeezed("".join(shown)) == squeezed(text)


def test_hoppers_of_another_version_are_not_shown_beside_the_text(results):
    events = msgspec.convert(results("a")["events"], EventsRecord)
    same, older = (
        msgspec.convert(results("a", name)["hoppers"], HoppersRecord) for name in ("Zoë Marwick", "Al")
    )
    assert [card.hopper for card in Article(events, same, []).cards] == same.hoppers
    assert [card.hopper for card in Article(events, older, []).cards] == [None]


@given(st.lists(st.datetimes(), min_size=1, max_size=30), st.booleans())
def test_a_timeline_accounts_for_every_date(moments, has_hours):
    found = timeline(Counter((moment, "A") for moment in moments), has_hours=has_hours)
    assert sum(bar.counts.total() for bar in found.bars) + found.left_out == len(moments)
    assert len(found.bars) <= MAX_BARS


@pytest.mark.parametrize(("hours", "unit"), [(1, "hour"), (24, "day"), (24 * 7, "week"), (24 * 30, "month")])
def test_a_stray_date_does_not_decide_the_unit(hours, unit):
    moments = [datetime(2026, 3, 1) + timedelta(hours=hours * n) for n in range(30)] + [datetime(2999, 1, 1)]
    found = timeline(Counter((moment, "A") for moment in moments), has_hours=True)
    assert (found.unit, found.left_out) == (unit, 1)


@given(st.lists(st.tuples(st.sampled_from("abcdefgh"), st.integers(0, 99), st.integers(1, 60))))
def test_the_view_stays_within_its_limits_and_drops_the_oldest(puts):
    recent = Recent(max_records=5, max_bytes=100)
    for key, received, size in puts:
        offered = {held.record: held.received for held in recent.newest_first()} | {key: received}
        recent.put(key, Held(key, received, size))
        kept = recent.newest_first()
        assert len(kept) <= 5
        assert sum(held.size for held in kept) <= 100
        assert [held.received for held in kept] == sorted(offered.values(), reverse=True)[: len(kept)]
        assert kept
