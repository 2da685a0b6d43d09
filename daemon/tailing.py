"""Records from an output topic, written as `hopperd tail` and `hopperd demo` show them."""

import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

import msgspec

from ..topics.errors import HopperdError
from ..topics.records import SCHEMA, EventsRecord, HoppersRecord
from ..topics.specs import DEAD, EVENTS
from ..topics.wire import DeadLetter
from .output import RecordFormat, printable, record_writer
from .pacing import Period


class Stored(NamedTuple):
    key: bytes | None
    value: bytes | None
    timestamp: int


def stored(records: Iterable[Any]) -> Iterator[Stored]:
    return (Stored(record.key, record.value, record.timestamp) for record in records)


def latest_versions(records: Iterable[Stored]) -> Iterator[Stored]:
    """What compaction would leave. It is worked out in a temporary file, since a topic can outgrow memory."""
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE records (key BLOB UNIQUE, value BLOB, timestamp INTEGER)")
        db.executemany("REPLACE INTO records VALUES (?, ?, ?)", records)
        yield from map(Stored._make, db.execute("SELECT * FROM records WHERE value NOT NULL ORDER BY rowid"))


def topic_writer(
    stream: BinaryIO, topic: str, format: RecordFormat | None = None, period: Period | None = None
) -> Callable[[Stored], None]:
    """`period` applies to the article's date or, where there is none, to the time of the record."""
    format = format or ("text" if stream.isatty() else "jsonl")
    if topic == DEAD and format == "csv":
        raise HopperdError("Dead letters have no CSV form: use --format jsonl or text.")
    shape: Any = DeadLetter if topic == DEAD else EventsRecord if topic == EVENTS else HoppersRecord
    write_result = record_writer(stream, format, "events" if topic == EVENTS else "hoppers")

    def write_other(as_json: bytes, as_text: str) -> None:
        if format != "csv":
            stream.write((as_json if format == "jsonl" else printable(as_text).encode()) + b"\n")
            stream.flush()

    def write(each: Stored) -> None:
        id = (each.key or b"").decode(errors="replace")
        try:
            record = None if each.value is None else msgspec.json.decode(each.value, type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            print(printable(f"Skipped {id!r}, which hopperd did not write: {error}"), file=sys.stderr)
            return
        written = datetime.fromtimestamp(each.timestamp / 1000, UTC).isoformat()
        if period and period.excludes(getattr(record, "date", None) or written):
            return
        if record is None:
            write_other(
                msgspec.json.encode({"schema": SCHEMA, "id": id, "retracted": True}), f"{id} is retracted"
            )
        elif isinstance(record, DeadLetter):
            about = record.id or record.delivery.origin
            line = f"{record.at} {about} in {record.stage}, {record.reason}: {record.detail}"
            write_other(msgspec.json.encode(record), line)
        else:
            write_result(record)

    return write
