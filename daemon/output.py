"""Results on standard output: JSON Lines, CSV for spreadsheets, and text for a terminal."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, Literal

import msgspec

from ..topics.incidents import Incident
from ..topics.records import Event, EventsRecord, Hopper, HoppersRecord
from .wording import context, counted, facts, heading, roles

Record = EventsRecord | HoppersRecord | Incident
RecordFormat = Literal["jsonl", "csv", "text"]
ResultTopic = Literal["events", "hoppers", "incidents"]

_DOCUMENT_COLUMNS = "id date source title url complete"
_FACT_COLUMNS = {
    "date": {"event_start": "start", "event_end": "end"},
    "place": {"place": "name"} | {name: name for name in ("region", "country", "latitude", "longitude")},
    "killed": {"killed": "value", "killed_bound": "bound"},
    "injured": {"injured": "value", "injured_bound": "bound"},
    "money": {"money": "value", "money_bound": "bound", "currency": "currency"},
}
"""By field of a hopper or an incident: each column, and the part of the field that it holds."""
_FACTS = " ".join(column for columns in _FACT_COLUMNS.values() for column in columns)
_COLUMNS = {
    "events": f"{_DOCUMENT_COLUMNS} event type realis trigger start end hopper confidence votes arguments "
    "context",
    "hoppers": f"{_DOCUMENT_COLUMNS} hopper type realis mentions triggers arguments confidence {_FACTS}",
    "incidents": f"id type realis confidence trigger arguments {_FACTS} first_seen last_seen sources outlets "
    "documents context",
}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def record_writer(
    stream: BinaryIO, format: RecordFormat | None = None, topic: str = "events"
) -> Callable[[Record], None]:
    """A function that writes and flushes one record. With no format: text on a terminal, else JSON Lines."""
    format = format or ("text" if stream.isatty() else "jsonl")
    render = {"jsonl": _as_json, "csv": _as_csv, "text": _as_text}[format]
    if format == "csv":
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        stream.write("\ufeff".encode() + _csv_lines([_COLUMNS[topic].split()]))
        stream.flush()

    def write(record: Record) -> None:
        stream.write(render(record))
        stream.flush()

    return write


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey."""
    return " ".join(_CONTROL.sub(" ", text).split())


def _as_json(record: Record) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def _as_csv(record: Record) -> bytes:
    if isinstance(record, Incident):
        return _csv_lines([_incident_row(record)])
    document = (record.id, record.date, record.source, record.title, record.url, str(record.complete).lower())
    return _csv_lines(document + row for row in _rows(record))


def _rows(record: EventsRecord | HoppersRecord) -> Iterator[tuple[object, ...]]:
    if isinstance(record, EventsRecord):
        for event in record.events:
            yield (
                *(event.id, event.type, event.realis, event.text, *event.trigger, event.hopper),
                *(event.confidence, " ".join(event.votes), _labelled(roles(event))),
                printable("".join(context(record.text, event.trigger))),
            )
    else:
        for hopper in record.hoppers:
            triggers = "; ".join(mention.text for mention in hopper.mentions)
            yield (
                *(hopper.id, hopper.type, hopper.realis, len(hopper.mentions), triggers),
                *(_labelled(roles(hopper)), hopper.confidence, *_fact_cells(hopper)),
            )


def _incident_row(incident: Incident) -> tuple[object, ...]:
    articles = [article for source in incident.sources for article in source.articles]
    return (
        *(incident.id, incident.type, incident.realis, incident.confidence, incident.trigger),
        *(_labelled(roles(incident)), *_fact_cells(incident), incident.first_seen, incident.last_seen),
        len(incident.sources),
        "; ".join(dict.fromkeys(article.outlet for article in articles if article.outlet)),
        "; ".join(article.document for article in articles),
        printable(incident.sentence),
    )


def _fact_cells(finding: Hopper | Incident) -> Iterator[object]:
    for field, columns in _FACT_COLUMNS.items():
        fact = getattr(finding, field)
        yield from (fact and getattr(fact, part) for part in columns.values())


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return lines.getvalue().encode()


def _as_text(record: Record) -> bytes:
    lines = _incident_lines(record) if isinstance(record, Incident) else _document_lines(record)
    return "".join(f"{line.rstrip()}\n" for line in [*lines, ""]).encode()


def _document_lines(record: EventsRecord | HoppersRecord) -> Iterator[str]:
    if isinstance(record, EventsRecord):
        title = heading(record)
        lines = [line for event in record.events for line in _finding_lines(event, event.text)]
    else:
        title = record.title or ""
        lines = []
        for hopper in record.hoppers:
            lines += _finding_lines(hopper, ", ".join(mention.text for mention in hopper.mentions))
    partial = None if record.complete else f"partial, without {' '.join(record.missing)}"
    yield printable(f"{title} ({', '.join(filter(None, (record.id, record.date, record.source, partial)))})")
    yield from lines or ["  no events"]


def _incident_lines(incident: Incident) -> Iterator[str]:
    yield printable(f"{incident.sentence} ({incident.id}, {counted(len(incident.sources), 'source')})")
    yield from _finding_lines(incident, incident.trigger)
    for source in incident.sources:
        for article in source.articles:
            reprint = article.reprint_of and f"a reprint of {article.reprint_of}"
            about = ", ".join(filter(None, (article.document, article.seen, article.outlet, reprint)))
            yield "    - " + printable(f"{article.title or ''} ({about})")


def _finding_lines(finding: Event | Hopper | Incident, trigger: str) -> Iterator[str]:
    labels = f"{printable(finding.type):<30} {printable(finding.realis or ''):<8} {printable(trigger):<14}"
    yield f"  {labels} {printable(_labelled(roles(finding)))}"
    if not isinstance(finding, Event) and (known := facts(finding)):
        yield f"    {printable(_labelled(known))}"


def _labelled(pairs: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{label}: {words}" for label, words in pairs)
