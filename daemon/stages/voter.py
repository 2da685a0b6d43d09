"""`votes` in, `events` and `hoppers` out: the voting windows, joined to Kafka."""

import asyncio
import secrets
import time
from dataclasses import dataclass

import msgspec
from msgspec.json import encode

from ...extractors.assemble import Assembler
from ...extractors.bundle import Bundle
from ...extractors.registry import chosen_extractors
from ...topics.annotations import Mention, Parse
from ...topics.errors import RejectedDocumentError
from ...topics.records import EventsRecord, HoppersRecord
from ...topics.specs import BACKFILL, EVENTS, HOPPERS, PROGRESS, RESULTS, VOTES
from ...topics.wire import RECOMPUTED_HEADER, Opening, Progress, Retraction, Tick, VoterInput
from .. import metrics
from ..seats import Seat
from ..settings import Settings
from ..voting.journal import Journal
from ..voting.window import GiveUp, Outcome, Publish, Windows
from .contract import Link, Record, Stage

TICKS_PER_WINDOW = 10


@dataclass
class Partition:
    journal: Journal
    windows: Windows
    reported: int | None = None


class Voter(Stage):
    writes_in_order = True

    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        bundle = Bundle.open(settings.extraction.models)
        self._models = bundle.manifest.version
        self._extractors = chosen_extractors(bundle, settings.extraction)
        self._assembler = Assembler(bundle, settings.extraction)
        self._tick_seconds = settings.window_seconds / TICKS_PER_WINDOW
        self._partitions: dict[int, Partition] = {}
        self._is_reassigned = False
        self._ticks_on_the_way: dict[int, str] = {}
        metrics.start_results_at_zero(self._extractors, bundle.ontology)

    def on_assignment(self) -> None:
        self._is_reassigned = True
        self._ticks_on_the_way.clear()
        self._show_windows()

    async def alongside(self) -> None:
        """Keep one tick on its way through each partition that has windows, or is yet to be restored."""
        while True:
            await asyncio.sleep(self._tick_seconds)
            for number in self.link.partitions - self._ticks_on_the_way.keys():
                partition = None if self._is_reassigned else self._partitions.get(number)
                if partition is None or partition.windows.open or partition.windows.parked:
                    token = self._ticks_on_the_way[number] = secrets.token_hex(8)
                    await self.link.send(VOTES, None, encode(Tick(token=token)), partition=number)

    async def handle(self, record: Record) -> None:
        number, offset = record.position.partition, record.position.offset
        partition = await self._restored(number)
        windows = partition.windows
        message: VoterInput | None = await self.read(record, VoterInput)
        if isinstance(message, Tick):
            # However long a tick took, it counts for one interval: an outage or a backlog is no stall.
            if self._ticks_on_the_way.get(number) == message.token:
                del self._ticks_on_the_way[number]
                windows.advance(self._tick_seconds)
                for delivery in windows.overdue():
                    await self._step(partition, windows.expire(delivery))
        elif message:
            await self._step(partition, windows.accept(message, offset))

        finished = windows.finished_before(offset + 1)
        if finished != partition.reported:
            await self.link.send(PROGRESS, str(number), encode(Progress(finished=finished)), partition=number)
            partition.reported = finished
        self._show_windows()

    async def _step(self, partition: Partition, outcomes: list[Outcome]) -> None:
        # 1. Deliver the results. A crash here repeats them.
        for outcome in outcomes:
            await self._act(outcome)
        # 2. Record that they are out. From here on, a redelivered record changes nothing.
        await partition.journal.save()
        # 3. The record's offset is committed some time after `handle` returns.

    async def _restored(self, number: int) -> Partition:
        if self._is_reassigned:
            self._is_reassigned = False
            while self._partitions:
                self._partitions.popitem()[1].journal.close()
        if number not in self._partitions:
            journal = Journal(self.seat.folder, self.link, number)
            await journal.restore()
            windows = Windows(
                journal,
                window_seconds=self.settings.window_seconds,
                late_vote_seconds=self.settings.late_vote_seconds,
            )
            await journal.save()
            self._partitions[number] = Partition(journal, windows)
        return self._partitions[number]

    async def _act(self, outcome: Outcome) -> None:
        if isinstance(outcome, Retraction):
            for topic in RESULTS:
                await self.link.send(topic, outcome.version.id, None)
            metrics.RETRACTIONS.inc()
            return
        try:
            if isinstance(outcome, GiveUp):
                raise RejectedDocumentError(
                    "votes_missing",
                    f"No vote came from {', '.join(outcome.absent)}, so the result is partial.",
                )
            if self._spans_a_change(outcome) and not outcome.opening.version.delivery.recomputed:
                await self._recompute(outcome.opening)
            else:
                await self._publish(outcome)
        except RejectedDocumentError as fault:
            await self.reject_parsed(outcome.opening, fault)

    def _spans_a_change(self, closed: Publish) -> bool:
        """Whether the document was on its way when the models changed, or an extractor was dropped."""
        used = {closed.opening.models, *(vote.models for vote in closed.votes.values())}
        dropped = set(closed.opening.extractors) - closed.votes.keys() - set(self._extractors)
        return used != {self._models} or bool(dropped)

    async def _recompute(self, opening: Opening) -> None:
        headers = [*opening.version.delivery.headers(), (RECOMPUTED_HEADER, b"")]
        await self.link.send(BACKFILL, opening.version.id, encode(opening.document), headers=headers)

    async def _publish(self, closed: Publish) -> None:
        opening, delivery = closed.opening, closed.opening.version.delivery
        if others := [name for name, vote in closed.votes.items() if vote.models != self._models]:
            raise RejectedDocumentError(
                "models_differ",
                f"{', '.join(others)} voted with other models than the voter's {self._models}: "
                "give every stage the same ones.",
            )
        votes: dict[str, list[Mention]] = {
            name: vote.mentions for name, vote in closed.votes.items() if vote.mentions is not None
        }
        missing = [name for name in opening.extractors if name not in votes]

        def assemble() -> tuple[EventsRecord, HoppersRecord]:
            parse = msgspec.json.decode(opening.parse, type=Parse)
            return self._assembler.assemble(opening.document, parse, votes, missing)

        with metrics.working_on_document(self.seat.stage):
            events, hoppers = await self.guard.run(delivery.id, len(opening.document.text), assemble)
            await self.link.send(EVENTS, events.id, encode(events))
            await self.link.send(HOPPERS, hoppers.id, encode(hoppers))
        metrics.count_result(events, votes, late=closed.late)
        if not closed.late:
            topic = delivery.origin.topic.removeprefix(self.settings.topic(""))
            metrics.LATENCY.labels(topic).observe(max(0, time.time() - delivery.origin.timestamp / 1000))

    def _show_windows(self) -> None:
        held = [] if self._is_reassigned else [partition.windows for partition in self._partitions.values()]
        metrics.WINDOWS.labels(self.seat.index, "open").set(sum(len(windows.open) for windows in held))
        metrics.WINDOWS.labels(self.seat.index, "parked").set(sum(len(windows.parked) for windows in held))
