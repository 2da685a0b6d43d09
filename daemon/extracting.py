"""Files in, results out, as the daemon would give them but with no broker."""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from ..extractors.assemble import Assembler
from ..extractors.bundle import Bundle
from ..extractors.pipeline import Pipeline
from ..extractors.registry import chosen_extractors
from ..extractors.tac import same_span
from ..extractors.tac.eal import write_eal
from ..extractors.tac.tbf import format_tbf
from ..topics.admission import require_english
from ..topics.dates import instant
from ..topics.errors import HopperdError, RejectedDocumentError
from ..topics.records import EventsRecord, HoppersRecord
from ..topics.sources import BadRecord, Entry, Origin, Reader
from .extraction_workers import Result, Work, extract_in_order
from .output import RecordFormat, ResultTopic, record_writer
from .settings import Settings
from .tally import Tally

Format = RecordFormat | Literal["tbf", "eal", "html"]
Writer = Callable[[Result, Origin | None], object]
BothRecords = tuple[EventsRecord, HoppersRecord]

SUPERSEDED = "replaced by a newer version"


def extract_files(
    reader: Reader,
    settings: Settings,
    *,
    format: Format | None,
    topic: ResultTopic,
    out: Path | None,
    workers: int,
) -> Tally:
    # Bad models and settings are refused before any input is read.
    extraction = settings.extraction
    bundle = Bundle.open(extraction.models)
    panel = chosen_extractors(bundle, extraction)
    Assembler(bundle, extraction)

    tally = Tally("Extracted")
    entries = _admitted(reader, tally)
    # Only a stream of events lets a later record stand for an earlier one.
    if topic != "events" or format not in (None, "jsonl", "text"):
        entries = _last_versions(entries, tally, by_file=format in ("tbf", "eal"))
    prints_as_it_goes = sys.stdout.isatty() and topic != "incidents" and not out

    def run(work: Work[Result], writer: AbstractContextManager[Writer[Result]]) -> None:
        with writer as write, tally.following(reader, shown=not prints_as_it_goes):
            for entry, outcome in extract_in_order(entries, extraction, work, workers, reader.total_bytes):
                if isinstance(outcome, BadRecord):
                    tally.report(outcome)
                else:
                    write(outcome, entry.origin)
                    tally.count()

    if format == "html":
        run(Pipeline.process, _page_writer(out, panel))
    elif format == "tbf" or format == "eal":
        run(Pipeline.events, _tac_writer(out))
    elif topic == "events":
        run(Pipeline.events, _events_writer(format))
    else:
        run(Pipeline.process, _topic_writer(format, topic, settings))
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


@contextmanager
def _events_writer(format: RecordFormat | None) -> Iterator[Writer[EventsRecord]]:
    write = record_writer(sys.stdout.buffer, format, "events")
    yield lambda events, _: write(events)


@contextmanager
def _topic_writer(
    format: RecordFormat | None, topic: ResultTopic, settings: Settings
) -> Iterator[Writer[BothRecords]]:
    write = record_writer(sys.stdout.buffer, format, topic)
    if topic == "hoppers":
        yield lambda records, _: write(records[1])
        return
    from ..extractors.incidents.batch import Incidents

    with closing(Incidents(settings.incidents)) as incidents:
        yield lambda records, _: incidents.add(*records)
        for incident in incidents.records():
            write(incident)


@contextmanager
def _page_writer(out: Path | None, panel: list[str]) -> Iterator[Writer[BothRecords]]:
    from .web.article import Article
    from .web.rendering import article_file

    with ExitStack() as stack:
        try:
            stream = stack.enter_context(out.open("wb")) if out else sys.stdout.buffer
        except OSError as error:
            raise HopperdError(f"Cannot write {out} ({error.strerror}): choose another --out.") from error
        write = stack.enter_context(article_file(stream))
        yield lambda records, _: write(Article(*records, panel))


@contextmanager
def _tac_writer(out: Path | None) -> Iterator[Writer[EventsRecord]]:
    names: set[str] = set()

    def write_tac(events: EventsRecord, origin: Origin | None) -> None:
        name = origin.name if origin else events.id
        if name in names:  # a file of the same name in another folder
            name = f"{name}-{events.id}"
        names.add(name)
        named = msgspec.structs.replace(events, id=name)
        locate = origin.file_span if origin else same_span
        if out:
            write_eal(out, named, locate)
        else:
            sys.stdout.buffer.write(format_tbf(named, locate).encode())

    yield write_tac
