"""`raw` and `backfill` in; a parsed document for the extractors, and its opening for the voter, out."""

import asyncio
from collections.abc import Sequence

import msgspec
from msgspec.json import encode

from ...extractors.bundle import Bundle
from ...extractors.preprocess import load_preprocessor
from ...extractors.registry import chosen_extractors
from ...topics.admission import admit
from ...topics.dates import instant
from ...topics.errors import RejectedDocumentError
from ...topics.records import Document
from ...topics.specs import BACKFILL, INPUTS, PARSED, PROGRESS, VOTES
from ...topics.wire import Delivery, Opening, Parsed, Progress, Retraction, Version, decode
from .. import metrics
from ..seats import Seat
from ..settings import Settings
from .backlog import Backlog
from .contract import Link, Record, Stage

BACKFILL_SHARE = 0.25
"""Of the unfinished words. It is all that live news can find ahead of it during a replay."""


class Preprocess(Stage):
    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        bundle = Bundle.open(settings.extraction.models)
        self._models = bundle.manifest.version
        self._extractors = chosen_extractors(bundle, settings.extraction)
        self._preprocessor = load_preprocessor(settings.extraction)
        self._backlog = Backlog()
        self._hears_voter = asyncio.Event()

    def held_inputs(self) -> Sequence[str]:
        share = self._backlog.words / self.settings.max_unfinished_words
        if share >= 1 or not self._hears_voter.is_set():
            return INPUTS
        return (BACKFILL,) if share >= BACKFILL_SHARE else ()

    async def alongside(self) -> None:
        reports = await self.link.follow(PROGRESS)
        self._hears_voter.set()
        async for report in reports:
            self._backlog.finish(report.position.partition, decode(report.value or b"", Progress).finished)
            self._show_backlog()

    async def handle(self, records: Sequence[Record]) -> None:
        (record,) = records
        delivery = record.delivery
        id = None
        try:
            if record.value is None:
                id = _retracted_id(record)
                await self.link.send(VOTES, id, encode(Retraction(version=Version(id, delivery))))
                return
            raw, limit = record.value, self.settings.extraction.max_text_bytes
            with metrics.working_on_document(self.seat.stage):
                document = await self.guard.run(
                    delivery.id, len(raw), lambda: admit(raw, max_text_bytes=limit)
                )
                id = document.id
                await self._pass_on(delivery, document)
        except RejectedDocumentError as fault:
            await self.reject(delivery, record.value, id or _key_text(record), fault)

    async def _pass_on(self, delivery: Delivery, document: Document) -> None:
        text = document.text
        parse = await self.guard.run(
            f"{delivery.id}/parse", len(text), lambda: self._preprocessor.parse(text)
        )
        updated = instant(document.updated).timestamp() if document.updated else None
        parsed = Parsed(
            version=Version(document.id, delivery, updated),
            document=document,
            parse=msgspec.Raw(encode(parse)),
            extractors=self._extractors,
        )
        sent = await self.link.send(PARSED, document.id, encode(parsed))
        opening = Opening(**msgspec.structs.asdict(parsed), models=self._models, parsed_offset=sent.offset)
        opened = await self.link.send(VOTES, document.id, encode(opening), partition=sent.partition)
        self._backlog.add(opened.partition, opened.offset, len(parse.words))
        metrics.WORDS.inc(len(parse.words))
        self._show_backlog()

    def _show_backlog(self) -> None:
        metrics.UNFINISHED_WORDS.labels(self.seat.index).set(self._backlog.words)


def _key_text(record: Record) -> str | None:
    try:
        return record.key.decode().strip() if record.key else None
    except UnicodeDecodeError:
        return None


def _retracted_id(record: Record) -> str:
    if id := _key_text(record):
        return id
    raise RejectedDocumentError(
        "no_id", "A null value retracts a document, and this one names none: send it with the id as its key."
    )
