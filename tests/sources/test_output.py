import csv
import io

import pytest
from hopperd.daemon.output import record_writer
from hopperd.topics.incidents import Article, Incident, Member, MergedArgument, Source
from hopperd.topics.records import (
    Argument,
    Event,
    EventsRecord,
    Hopper,
    HopperMention,
    HoppersRecord,
    Participant,
    Period,
    Place,
    Quantity,
)

TEXT = 'Raid\n\nPolice arrested Zoë, "the boss",\non Monday.\n\nMore.'
PERSON = Argument(role="Person", span=(22, 25), text="Zoë", phrase="Zoë")
MADE = {"schema": 1, "id": "a1", "complete": True, "missing": [], "models": "m"}
LABELS = {"type": "Justice.Arrest-Jail", "realis": "Actual", "arguments": [PERSON]}


def events_record(count=1, **fields):
    found = {"trigger": (13, 21), "text": "arrested", "hopper": "h1", "confidence": 0.9, "votes": ["tagger"]}
    events = [Event(id=f"e{n + 1}", **found, **LABELS) for n in range(count)]
    return EventsRecord(text=TEXT, events=events, **MADE, **fields)


def written(format, *records, topic="events"):
    stream = io.BytesIO()
    write = record_writer(stream, format, topic)
    for record in records:
        write(record)
    return stream.getvalue().decode()


def rows(*records, topic="events"):
    content = written("csv", *records, topic=topic)
    assert content.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(content[1:], newline="")))


def test_csv_has_a_row_for_each_event():
    first, second = rows(events_record(2), events_record(0))
    assert (first["event"], second["event"], first["arguments"]) == ("e1", "e2", "Person: Zoë")
    assert TEXT[int(first["start"]) : int(first["end"])] == first["trigger"]
    assert first["context"] == 'Police arrested Zoë, "the boss", on Monday.'


def test_csv_has_a_row_for_each_hopper():
    mentions = [HopperMention(id="e1", trigger=(13, 21), text=text) for text in ("arrested", "arrest")]
    record = HoppersRecord(hoppers=[Hopper(id="h1", mentions=mentions, **LABELS)], **MADE)
    (row,) = rows(record, topic="hoppers")
    assert (row["mentions"], row["triggers"]) == ("2", "arrested; arrest")


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1"])
def test_a_cell_that_a_spreadsheet_would_run_stays_text(title):
    assert rows(events_record(title=title))[0]["title"] == f"'{title}"


def test_text_for_a_terminal_carries_no_escape_codes():
    content = written("text", events_record(title="Raid\x1b[2J\x9b"))
    assert "Justice.Arrest-Jail" in content
    assert "Person: Zoë" in content
    assert all(line.isprintable() for line in content.split("\n"))


FACTS = {
    "date": Period(start="2026-03-02", end="2026-03-08", precision="week"),
    "place": Place(name="Leeds", kind="city", country="GB", region="England", latitude=53.8, longitude=-1.55),
    "killed": Quantity(value=1200, bound="at_least"),
    "money": Quantity(value=2.5, currency="USD"),
}


def hoppers_record():
    she = Participant(role="Person", span=(0, 3), text="she", phrase="she", name="Zoë Marwick")
    hopper = Hopper(id="h1", mentions=[], **LABELS | {"arguments": [she]}, **FACTS)
    return HoppersRecord(hoppers=[hopper], **MADE)


def incident():
    about = {"title": "Raid\x1b[2J", "url": None, "seen": "2026-03-09"}
    articles = [
        Article(document="a1", outlet="Wire", **about),
        Article(document="a2", outlet="Echo", reprint_of="a1", **about),
    ]
    return Incident(
        **LABELS | {"arguments": [MergedArgument(role="Person", name="Zoë Marwick", support=2)]},
        id="i1",
        confidence=0.9,
        trigger="arrested",
        sentence="=Police arrested her.",
        **{"first_seen": "2026-03-09", "last_seen": "2026-03-09"} | FACTS,
        sources=[Source(name="Wire", articles=articles)],
        members=[Member("a1", "h1"), Member("a2", "h1")],
    )


@pytest.mark.parametrize(("topic", "record"), [("hoppers", hoppers_record()), ("incidents", incident())])
def test_names_dates_places_and_numbers_are_shown(topic, record):
    text = written("text", record, topic=topic)
    assert "Person: Zoë Marwick" in text
    assert (
        "2026-03-02 to 2026-03-08; Location: Leeds, England, GB; Killed: at least 1,200; Sum: 2.50 USD"
        in text
    )
    assert all(line.isprintable() for line in text.split("\n"))
    (row,) = rows(record, topic=topic)
    expected = {"arguments": "Person: Zoë Marwick", "event_end": "2026-03-08", "longitude": "-1.55"}
    expected |= {"killed": "1200", "killed_bound": "at_least", "injured": "", "currency": "USD"}
    assert expected.items() <= row.items()


def test_an_incident_names_every_outlet_and_counts_a_reprint_once():
    (row,) = rows(incident(), topic="incidents")
    assert (row["sources"], row["outlets"], row["context"]) == ("1", "Wire; Echo", "'=Police arrested her.")
    assert "Echo, a reprint of a1" in written("text", incident(), topic="incidents")
