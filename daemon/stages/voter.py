"""`votes` in; `events`, `hoppers` and the linker's `reports` out: the voting windows, joined to Kafka."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.json import encode

from ...extractors.assemble import Assembler
from ...extractors.bundle import Bundle
from ...extractors.incidents.reports import Report, make_reports
from ...extractors.registry import chosen_extractors
from ...topics.annotations import Mention, Parse
from ...topics.errors import RejectedDocumentError
from ...topics.records import EventsRecord, HoppersRecord
from ...topics.specs import BACKFILL, EVENTS, HOPPERS, PROGRESS, REPORTS, RESULTS, STATE, VOTES
from ...topics.wire import (
    RECOMPUTED_HEADER,
    Envelope,
    Opening,
    Progress,
    Reported,
    Retraction,
    Tick,
    Version,
    VoterInput,
    decode,
)
from .. import metrics
from ..journal import Journal
from ..seats import Seat
from ..settings import Settings
from ..voting.window import GiveUp, Outcome, Publish, Windows
from .contract import Link, Outgoing, Record
from .stateful import StatefulStage

TICKS_PER_WINDOW = 10
TYPES = "types/"


class ReportedTypes(Envelope, kw_only=True):
    """The event types whose incidents may hold hoppers of one document."""

    types: set[str]


@dataclass
class Partition:
    journal: Journal
    windows: Windows
    reported: int | None = None


class Voter(StatefulStage[Partition]):
    state_topic = STATE

    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        bundle = Bundle.open(settings.extraction.models)
        self._models = bundle.manifest.version
        self._extractors = chosen_extractors(bundle, settings.extraction)
        self._assembler = Assembler(bundle, settings.extraction)
        self._tick_seconds = settings.window_seconds / TICKS_PER_WINDOW
        self._ticks_on_the_way: dict[int, str] = {}
        metrics.start_results_at_zero(self._extractors, bundle.ontology)

    def load(self, journal: Journal) -> Partition:
        window, horizon = self.settings.window_seconds, self.settings.late_vote_seconds
        return Partition(journal, Windows(journal, window_seconds=window, late_vote_seconds=horizon))

    def on_assignment(self) -> None:
        super().on_assignment()
        self._ticks_on_the_way.clear()
        self._show_windows()

    async def alongside(self) -> None:
        """Keep one tick on its way through each partition that has windows, or is yet to be restored."""
        while True:
            await asyncio.sleep(self._tick_seconds)
            for number in self.link.partitions - self._ticks_on_the_way.keys():
                partition = self.states.get(number)
                if partition is None or partition.windows.open or partition.windows.parked:
                    token = self._ticks_on_the_way[number] = secrets.token_hex(8)
                    await self.link.send(VOTES, None, encode(Tick(token=token)), partition=number)

    async def handle(self, records: Sequence[Record]) -> None:
        number = records[0].position.partition
        partition = await self.restored(number)
        windows = partition.windows
        for record in records:
            message: VoterInput | None = await self.read(record, VoterInput)
            if isinstance(message, Tick):
                # However long a tick took, it counts for one interval: an outage or a backlog is no stall.
                if self._ticks_on_the_way.get(number) == message.token:
                    del self._ticks_on_the_way[number]
                    windows.advance(self._tick_seconds)
                    for delivery in windows.overdue():
                        await self._step(partition, windows.expire(delivery))
            elif message:
                await self._step(partition, windows.accept(message, record.position.offset))
        await partition.journal.save()

        finished = windows.finished_before(records[-1].position.offset + 1)
        if finished != partition.reported:
            await self.link.send(PROGRESS, str(number), encode(Progress(finished=finished)), partition=number)
            partition.reported = finished
        self._show_windows()

    async def _step(self, partition: Partition, outcomes: list[Outcome]) -> None:
        if not outcomes:  # nobody has seen this step, so it can be saved with the next
            return
        # 1. Deliver the results. A crash here repeats them.
        for outcome in outcomes:
            await self._act(partition.journal, outcome)
        # 2. Record that they are out. From here on, a redelivered record changes nothing.
        await partition.journal.save()
        # 3. The record's offset is committed some time after `handle` returns.

    async def _act(self, journal: Journal, outcome: Outcome) -> None:
        if isinstance(outcome, Retraction):
            await self.link.send_all(Outgoing(topic, outcome.version.id, None) for topic in RESULTS)
            await self._report(journal, outcome.version, {})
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
                await self._publish(journal, outcome)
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

    async def _publish(self, journal: Journal, closed: Publish) -> None:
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

        def assemble() -> tuple[EventsRecord, HoppersRecord, dict[str, Report]]:
            parse = msgspec.json.decode(opening.parse, type=Parse)
            events, hoppers = self._assembler.assemble(opening.document, parse, votes, missing)
            return events, hoppers, make_reports(events, hoppers)

        with metrics.working_on_document(self.seat.stage):
            events, hoppers, reports = await self.guard.run(delivery.id, len(opening.document.text), assemble)
            await self.link.send(EVENTS, events.id, encode(events))
            await self.link.send(HOPPERS, hoppers.id, encode(hoppers))
            await self._report(journal, opening.version, reports)
        metrics.count_result(events, votes, late=closed.late)
        if not closed.late:
            topic = delivery.origin.topic.removeprefix(self.settings.topic(""))
            metrics.LATENCY.labels(topic).observe(max(0, time.time() - delivery.origin.timestamp / 1000))

    async def _report(self, journal: Journal, version: Version, reports: dict[str, Report]) -> None:
        """Tell the linker of each type that the document has, and of each that it has no longer."""
        key = TYPES + version.id
        earlier = decode(stored, ReportedTypes).types if (stored := journal.get(key)) else set()
        every = earlier | reports.keys()
        if every != earlier:
            # First, since after a crash the next result may be another, as a complete one for a partial one.
            await journal.save_ahead(key, encode(ReportedTypes(types=every)))
        await self.link.send_all(
            Outgoing(REPORTS, type, encode(Reported(version=version, type=type, report=reports.get(type))))
            for type in sorted(every)
        )
        if not reports:
            journal.delete(key)
        elif every != reports.keys():
            journal.put(key, encode(ReportedTypes(types=set(reports))))

    def _show_windows(self) -> None:
        held = [partition.windows for partition in self.states.values()]
        metrics.WINDOWS.labels(self.seat.index, "open").set(sum(len(windows.open) for windows in held))
        metrics.WINDOWS.labels(self.seat.index, "parked").set(sum(len(windows.parked) for windows in held))
