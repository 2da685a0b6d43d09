"""Files in, results out, as the daemon would give them but with no broker."""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from ..extractors.assemble import Assembler
from ..extractors.bundle import Bundle
from ..extractors.registry import chosen_extractors
from ..extractors.settings import ExtractionSettings
from ..extractors.tac import same_span
from ..extractors.tac.eal import write_eal
from ..extractors.tac.tbf import format_tbf
from ..topics.admission import require_english
from ..topics.dates import instant
from ..topics.errors import RejectedDocumentError
from ..topics.records import EventsRecord, HoppersRecord
from ..topics.sources import BadRecord, Entry, Origin, Reader
from .extraction_workers import extract_in_order
from .output import RecordFormat, ResultTopic, record_writer
from .tally import Tally

Format = RecordFormat | Literal["tbf", "eal"]
Writer = Callable[[EventsRecord, HoppersRecord, Origin | None], None]

SUPERSEDED = "replaced by a newer version"


def extract_files(
    reader: Reader,
    settings: ExtractionSettings,
    *,
    format: Format | None,
    topic: ResultTopic,
    out: Path | None,
    workers: int,
) -> Tally:
    # Bad models and settings are refused before any input is read.
    bundle = Bundle.open(settings.models)
    chosen_extractors(bundle, settings)
    Assembler(bundle, settings)

    tally = Tally("Extracted")
    write = _writer(format, topic, out)
    entries = _admitted(reader, tally)
    if format in ("csv", "tbf", "eal"):  # in these a later record cannot stand for an earlier one
        entries = _last_versions(entries, tally, by_file=format != "csv")
    with tally.following(reader, shown=not sys.stdout.isatty()):
        for entry, outcome in extract_in_order(entries, settings, workers, reader.total_bytes):
            if isinstance(outcome, BadRecord):
                tally.report(outcome)
            else:
                write(*outcome, entry.origin)
                tally.count()
    return tally


def _admitted(reader: Reader, tally: Tally) -> Iterator[Entry]:
    """What the daemon would publish, in order: it never follows a version with an older one."""
    newest: dict[str, datetime] = {}
    for item in reader:
        if not isinstance(item, Entry):
            tally.report(item)
            continue
        document = item.document
        try:
            require_english(document)
        except RejectedDocumentError as error:
            tally.report(BadRecord(item.place, error.reason, error.detail))
            continue
        if document.updated:
            updated = instant(document.updated)
            if updated < newest.get(document.id, updated):
                tally.left_out[SUPERSEDED] += 1
                continue
            newest[document.id] = updated
        yield item


def _last_versions(entries: Iterator[Entry], tally: Tally, *, by_file: bool) -> Iterator[Entry]:
    """What a compacted topic would end with. The documents wait in a temporary file, not in memory.

    `by_file` keeps files of equal text apart, since TAC's scorers expect an answer for each.
    """

    def key(entry: Entry) -> str:
        return f"{entry.document.id} {entry.origin.name if by_file and entry.origin else ''}"

    with closing(sqlite3.connect("", check_same_thread=False)) as spool:
        spool.execute("CREATE TABLE entries (id TEXT UNIQUE, entry BLOB)")
        rows = ((key(entry), msgspec.json.encode(entry)) for entry in entries)
        read = spool.executemany("REPLACE INTO entries VALUES (?, ?)", rows).rowcount
        (kept,) = spool.execute("SELECT count(*) FROM entries").fetchone()
        if read > kept:
            tally.left_out[SUPERSEDED] += read - kept
        tally.expect(kept)
        for (entry,) in spool.execute("SELECT entry FROM entries ORDER BY rowid"):
            yield msgspec.json.decode(entry, type=Entry)


def _writer(format: Format | None, topic: ResultTopic, out: Path | None) -> Writer:
    stream = sys.stdout.buffer
    if format != "tbf" and format != "eal":
        write = record_writer(stream, format, topic)
        return lambda events, hoppers, _: write(hoppers if topic == "hoppers" else events)

    names: set[str] = set()

    def write_tac(events: EventsRecord, _: HoppersRecord, origin: Origin | None) -> None:
        name = origin.name if origin else events.id
        if name in names:  # a file of the same name in another folder
            name = f"{name}-{events.id}"
        names.add(name)
        named = msgspec.structs.replace(events, id=name)
        locate = origin.file_span if origin else same_span
        if out:
            write_eal(out, named, locate)
        else:
            stream.write(format_tbf(named, locate).encode())

    return write_tac
