"""Records from an output topic, written as `hopperd tail` and `hopperd demo` show them."""

import sqlite3
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec

from ..extractors.bundle import Bundle
from ..topics.errors import HopperdError
from ..topics.incidents import Incident
from ..topics.records import SCHEMA, EventsRecord, HoppersRecord
from ..topics.specs import DEAD, EVENTS, HOPPERS, INCIDENTS
from ..topics.wire import DeadLetter, decode
from .filters import Filters, spellings
from .output import Record, RecordFormat, printable, record_writer
from .pacing import Period

REMEMBERED_IDS = 100_000
_SHAPES = {EVENTS: EventsRecord, HOPPERS: HoppersRecord, INCIDENTS: Incident, DEAD: DeadLetter}


class Stored(NamedTuple):
    key: bytes | None
    value: bytes | None
    timestamp: int

    @property
    def id(self) -> str:
        return (self.key or b"").decode(errors="replace")


def stored(records: Iterable[Any]) -> Iterator[Stored]:
    return (Stored(record.key, record.value, record.timestamp) for record in records)


def latest_versions(records: Iterable[Stored]) -> Iterator[Stored]:
    """What compaction would leave. It is worked out in a temporary file, since a topic can outgrow memory."""
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE records (key BLOB UNIQUE, value BLOB, timestamp INTEGER)")
        db.executemany("REPLACE INTO records VALUES (?, ?, ?)", records)
        yield from map(Stored._make, db.execute("SELECT * FROM records WHERE value NOT NULL ORDER BY rowid"))


def decoded(topic: str, value: bytes) -> Any:
    """Raises HopperdError for a later release's record, and ValueError for one that is not hopperd's."""
    try:
        return decode(value, _SHAPES[topic])
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from error


def topic_writer(
    stream: BinaryIO,
    topic: str,
    format: RecordFormat | None = None,
    period: Period | None = None,
    filters: Filters | None = None,
) -> Callable[[Stored], None]:
    """`period` applies to the article's date, an incident's latest, or else the time of the record."""
    format = format or ("text" if stream.isatty() else "jsonl")
    if topic == DEAD and format == "csv":
        raise HopperdError("Dead letters have no CSV form: use --format jsonl or text.")
    if topic == DEAD and filters:
        raise HopperdError("Dead letters have no events to filter: of the filters, only --since applies.")
    write_result = record_writer(stream, format, topic)
    passed: OrderedDict[str, bool] = OrderedDict()

    def write_other(as_json: object, as_text: str) -> None:
        if format != "csv":
            stream.write(msgspec.json.encode(as_json) if format == "jsonl" else printable(as_text).encode())
            stream.write(b"\n")
            stream.flush()

    def write_filtered(id: str, narrowed: Record | None) -> None:
        had_passed = passed.pop(id, False)
        if narrowed is not None:
            write_result(narrowed)
            passed[id] = True
            if len(passed) > REMEMBERED_IDS:
                passed.popitem(last=False)
        elif had_passed:  # or the reader would keep the earlier version
            write_other({"schema": SCHEMA, "id": id, "filtered_out": True}, f"{id} no longer matches")

    def write(each: Stored) -> None:
        try:
            record = None if each.value is None else decoded(topic, each.value)
        except ValueError as error:
            print(printable(f"Skipped {each.id!r}, which hopperd did not write: {error}"), file=sys.stderr)
            return
        date = record.last_seen if isinstance(record, Incident) else getattr(record, "date", None)
        if period and period.excludes(date or datetime.fromtimestamp(each.timestamp / 1000, UTC).isoformat()):
            return
        if record is None:
            passed.pop(each.id, None)
            write_other({"schema": SCHEMA, "id": each.id, "retracted": True}, f"{each.id} is retracted")
        elif isinstance(record, DeadLetter):
            about = record.id or record.delivery.origin
            write_other(record, f"{record.at} {about} in {record.stage}, {record.reason}: {record.detail}")
        elif filters:
            write_filtered(each.id, filters.narrow(record))
        else:
            write_result(record)

    return write


def warn_of_unknown_labels(filters: Filters, models: Path | None) -> None:
    """Only a warning, since other models may have written the topic."""
    try:
        ontology = Bundle.open(models).ontology
    except HopperdError:
        return
    types = {spelling for type in ontology.types for spelling in spellings(type)}
    realis = {value.lower() for value in ontology.realis}
    for kind, given, known, names in (
        ("type", filters.types, types, ontology.types),
        ("realis", filters.realis, realis, ontology.realis),
    ):
        for label in sorted(given - known):
            print(f"The models know no {kind} {label!r}: choose from {', '.join(names)}.", file=sys.stderr)
