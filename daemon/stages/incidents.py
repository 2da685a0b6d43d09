"""`reports` in, `incidents` out: a linker for each event type, joined to Kafka."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.json import encode

from ...extractors.bundle import Bundle
from ...extractors.incidents.ledger import Arrival
from ...extractors.incidents.linker import Changes, Linker
from ...extractors.incidents.reports import Report
from ...extractors.incidents.scorer import Scorer
from ...topics.errors import RejectedDocumentError
from ...topics.incidents import Incident
from ...topics.specs import INCIDENT_STATE, INCIDENTS
from ...topics.wire import Reported
from .. import metrics
from ..journal import Journal
from ..seats import Seat
from ..settings import Settings
from .contract import Link, Outgoing, Record, TooLargeError
from .stateful import StatefulStage

SAVE_AT_SHARE = 0.25
"""Of `max_record_bytes`, so that the changes of several steps still fit one batch of records."""

Work = Sequence[tuple[Record, Reported[Report]]]


@dataclass
class Partition:
    journal: Journal
    linkers: dict[str, Linker] = field(default_factory=dict)


class LinkIncidents(StatefulStage[Partition]):
    """A type's reports are all on one partition, in one order, however many workers there are."""

    state_topic = INCIDENT_STATE
    gather_seconds = 2.0

    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        self._scorer = Scorer()
        metrics.start_incidents_at_zero(Bundle.open(settings.extraction.models).ontology)
        self._show_open()

    def load(self, journal: Journal) -> Partition:
        return Partition(journal)

    def on_assignment(self) -> None:
        super().on_assignment()
        self._show_open()

    async def handle(self, records: Sequence[Record]) -> None:
        read = [(record, await self.read(record, Reported[Report])) for record in records]
        work = [(record, reported) for record, reported in read if reported]
        number, most = records[0].position.partition, len(work)
        while work:
            partition = await self.restored(number)
            try:
                # 1. Link. The same reports on the same state give the same incidents.
                steps = await self._link_guarded(partition, work[:most])
            except RejectedDocumentError as fault:
                self.forget(number)  # a linker stopped half-way
                if most == 1:
                    await self._reject(work.pop(0)[1], fault)
                most = 1  # one by one, to find the report at fault
                continue
            # 2. Deliver what changed. A crash here repeats it.
            await self._publish([(work.pop(0)[1], changes) for changes in steps])
            # 3. Save the state. From here on, a redelivered report changes nothing.
            await partition.journal.save()
        self._show_open()

    async def _link_guarded(self, partition: Partition, work: Work) -> list[Changes]:
        """The changes that the first reports of `work` make, one entry for each."""

        def link() -> list[Changes]:
            steps = []
            for record, reported in work:
                with metrics.working_on_document(self.seat.stage):
                    arrival = Arrival(record.position.timestamp, record.position.offset)
                    linker = self._linker(partition, reported.type)
                    steps.append(linker.apply(reported.version.id, reported.report, arrival))
                if partition.journal.unsaved_bytes > SAVE_AT_SHARE * self.settings.max_record_bytes:
                    break
            return steps

        name = f"{work[0][0].position}{' and after' if len(work) > 1 else ''}"
        return await self.guard.run(name, sum(len(record.value or b"") for record, _ in work), link)

    def _linker(self, partition: Partition, type: str) -> Linker:
        if type not in partition.linkers:
            partition.linkers[type] = Linker(type, partition.journal, self.settings.incidents, self._scorer)
        return partition.linkers[type]

    async def _publish(self, steps: list[tuple[Reported[Report], Changes]]) -> None:
        """Each incident once, as the last of `steps` to touch it left it."""
        latest: dict[str, tuple[Reported[Report], Incident | None]] = {}
        for reported, changes in steps:
            latest |= {incident.id: (reported, incident) for incident in changes.updated}
            latest |= dict.fromkeys(changes.removed, (reported, None))
        records = [
            Outgoing(INCIDENTS, id, encode(each) if each else None) for id, (_, each) in latest.items()
        ]
        try:
            await self.link.send_all(records)
        except TooLargeError:
            for record, (cause, _) in zip(records, latest.values(), strict=True):
                try:
                    await self.link.send_all([record])
                except TooLargeError as fault:
                    await self._reject(cause, fault)
        for reported, changes in steps:
            metrics.count_linking(reported.type, changes)

    async def _reject(self, reported: Reported[Report], fault: RejectedDocumentError) -> None:
        await self.reject(reported.version.delivery, None, reported.version.id, fault)

    def _show_open(self) -> None:
        linkers = (linker for partition in self.states.values() for linker in partition.linkers.values())
        metrics.OPEN_INCIDENTS.labels(self.seat.index).set(sum(linker.open_count for linker in linkers))
