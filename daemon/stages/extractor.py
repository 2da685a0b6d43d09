"""`parsed` in, one extractor's vote out. It always votes, if only to say that it failed."""

import asyncio
from collections.abc import Sequence

import msgspec
from msgspec.json import encode

from ...extractors.bundle import Bundle
from ...extractors.registry import load_extractor
from ...topics.annotations import Mention, Parse
from ...topics.errors import RejectedDocumentError
from ...topics.specs import VOTES
from ...topics.wire import Parsed, Position, Vote, Working
from .. import metrics
from ..seats import Seat
from ..settings import Settings
from .contract import Link, Record, Stage

SIGNS_OF_WORK_PER_WINDOW = 5


class Extract(Stage):
    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        bundle = Bundle.open(settings.extraction.models)
        self._models = bundle.manifest.version
        self._extractor = load_extractor(seat.stage, bundle, settings.extraction)
        self._has_worked = False

    async def alongside(self) -> None:
        """Tell every partition of the work on any, so that slowness is not taken for a stall."""
        working = encode(Working(extractor=self.seat.stage))
        while True:
            await asyncio.sleep(self.settings.window_seconds / SIGNS_OF_WORK_PER_WINDOW)
            if self._has_worked or self.guard.is_busy:
                self._has_worked = False
                for partition in self.link.partitions:
                    await self.link.send(VOTES, None, working, partition=partition)

    async def handle(self, records: Sequence[Record]) -> None:
        (record,) = records
        parsed: Parsed | None = await self.read(record, Parsed)
        if parsed and self.seat.stage in parsed.extractors:
            text = parsed.document.text

            def extract() -> list[Mention]:
                return self._extractor.extract(text, msgspec.json.decode(parsed.parse, type=Parse))

            try:
                with metrics.working_on_document(self.seat.stage):
                    mentions = await self.guard.run(parsed.version.delivery.id, len(text), extract)
                    await self._vote(parsed, record.position, mentions)
            except RejectedDocumentError as fault:
                await self.reject_parsed(parsed, fault)
                await self._vote(parsed, record.position, None)
        self._has_worked = True

    async def _vote(self, parsed: Parsed, position: Position, mentions: list[Mention] | None) -> None:
        vote = Vote(
            version=parsed.version,
            extractor=self.seat.stage,
            models=self._models,
            parsed_offset=position.offset,
            mentions=mentions,
        )
        await self.link.send(VOTES, parsed.version.id, encode(vote), partition=position.partition)
