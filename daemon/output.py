"""Results on standard output: JSON Lines, CSV for spreadsheets, and text for a terminal."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, Literal

import msgspec

from ..topics.records import Argument, EventsRecord, HoppersRecord, Span

Record = EventsRecord | HoppersRecord
RecordFormat = Literal["jsonl", "csv", "text"]
ResultTopic = Literal["events", "hoppers"]

_DOCUMENT_COLUMNS = ("id", "date", "source", "title", "url", "complete")
_COLUMNS = {
    "events": (
        "event",
        "type",
        "realis",
        "trigger",
        "start",
        "end",
        "hopper",
        "confidence",
        "votes",
        "arguments",
        "context",
    ),
    "hoppers": ("hopper", "type", "realis", "mentions", "triggers", "arguments"),
}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CONTEXT_CHARACTERS = 120


def record_writer(
    stream: BinaryIO, format: RecordFormat | None = None, topic: ResultTopic = "events"
) -> Callable[[Record], None]:
    """A function that writes and flushes one record. With no format: text on a terminal, else JSON Lines."""
    format = format or ("text" if stream.isatty() else "jsonl")
    render = {"jsonl": _as_json, "csv": _as_csv, "text": _as_text}[format]
    if format == "csv":
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        stream.write("\ufeff".encode() + _csv_lines([_DOCUMENT_COLUMNS + _COLUMNS[topic]]))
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
    document = (record.id, record.date, record.source, record.title, record.url, str(record.complete).lower())
    return _csv_lines(document + row for row in _rows(record))


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    if isinstance(record, EventsRecord):
        for event in record.events:
            yield (
                *(event.id, event.type, event.realis, event.text, *event.trigger, event.hopper),
                *(event.confidence, " ".join(event.votes), _roles(event.arguments)),
                _context(record.text, event.trigger),
            )
    else:
        for hopper in record.hoppers:
            triggers = "; ".join(mention.text for mention in hopper.mentions)
            yield (
                hopper.id,
                hopper.type,
                hopper.realis,
                len(hopper.mentions),
                triggers,
                _roles(hopper.arguments),
            )


def _csv_lines(rows: Iterable[tuple[object, ...]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return lines.getvalue().encode()


def _as_text(record: Record) -> bytes:
    if isinstance(record, EventsRecord):
        heading = record.title or record.text.lstrip()[:100].partition("\n")[0]
        found = [(each.type, each.realis, each.text, each.arguments) for each in record.events]
    else:
        heading = record.title or ""
        found = [
            (each.type, each.realis, ", ".join(mention.text for mention in each.mentions), each.arguments)
            for each in record.hoppers
        ]
    partial = None if record.complete else f"partial, without {' '.join(record.missing)}"
    about = ", ".join(filter(None, (record.id, record.date, record.source, partial)))
    lines = [printable(f"{heading} ({about})")]
    for type_, realis, trigger, arguments in found:
        lines.append(
            f"  {type_:<30} {realis or '':<8} {printable(trigger):<14} {printable(_roles(arguments))}"
        )
    if not found:
        lines.append("  no events")
    return "".join(f"{line.rstrip()}\n" for line in [*lines, ""]).encode()


def _roles(arguments: list[Argument]) -> str:
    return "; ".join(f"{argument.role}: {' '.join(argument.phrase.split())}" for argument in arguments)


def _context(text: str, trigger: Span) -> str:
    """The whole words around the trigger, within its paragraph."""
    start, end = max(0, trigger[0] - _CONTEXT_CHARACTERS), trigger[1] + _CONTEXT_CHARACTERS
    before, after = text[start : trigger[0]], text[trigger[1] : end]
    if start:
        before = re.sub(r"^\S+", "", before)
    if end < len(text):
        after = re.sub(r"\S+$", "", after)
    before, after = re.split(r"\n\s*\n", before)[-1], re.split(r"\n\s*\n", after)[0]
    return printable(before + text[slice(*trigger)] + after)
