import csv
import io

import pytest
from hopperd.daemon.output import record_writer
from hopperd.topics.records import Argument, Event, EventsRecord, Hopper, HopperMention, HoppersRecord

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
