"""Faust's consumer, made to fetch only what a stage is about to handle, and to commit only what it has.

It overrides Faust's driver methods, which is why Faust is pinned to one release.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError
from aiokafka.protocol.group import LeaveGroupRequest
from faust.transport.drivers.aiokafka import Consumer
from faust.types import TP

from ..stages.contract import Stage
from .pace import pace_fetches

HELD_POLL_SECONDS = 0.2
IDLE_POLL_SECONDS = 3.0
NO_PARTITION = TopicPartition("", 0)
"""aiokafka reads every partition when it is given none."""


class Intake:
    """The hand-over of one batch from the consumer to the agent. Only its first record goes through Faust."""

    def __init__(self, stage: Stage, inputs: Sequence[str]) -> None:
        self.stage = stage
        self._inputs = inputs
        self.is_closed = False
        self.on_its_way: list[ConsumerRecord] = []
        self.idle = asyncio.Event()
        self.idle.set()
        self.finished: dict[TP, int] = {}
        self.polled_at = time.monotonic()

    def open_topics(self) -> tuple[list[str], bool]:
        """Those to read now, by priority, and whether any is held back."""
        held = self._inputs if self.is_closed else self.stage.held_inputs()
        return [self.stage.settings.topic(name) for name in self._inputs if name not in held], bool(held)

    def begin(self, partition: TP, offset: int) -> list[ConsumerRecord]:
        """The batch that starts there. It is empty if it was taken for dropped, and will come again."""
        if not self.on_its_way or _place(self.on_its_way[0]) != (partition, offset):
            return []
        batch, self.on_its_way = self.on_its_way, []
        self.idle.clear()
        return batch

    def finish(self, partition: TP, offset: int) -> None:
        self.finished[partition] = offset + 1
        self.polled_at = time.monotonic()
        self.idle.set()


class PacedConsumer(Consumer):
    logger = logging.getLogger("faust.consumer")  # or its routine would be logged as hopperd's

    def __init__(self, *args: Any, intake: Intake, has_queued: Callable[[], bool], **kwargs: Any) -> None:
        self._intake = intake
        self._has_queued = has_queued
        super().__init__(*args, **kwargs)

    async def on_started(self) -> None:
        pace_fetches(self._thread._ensure_consumer(), self._intake.stage.gather_seconds)

    async def commit_and_leave(self) -> None:
        """A static member never says that it leaves, so its partitions would wait out its session."""
        await self.maybe_wait_for_commit_to_finish()
        await self.commit()
        group = self._thread._ensure_consumer()._coordinator
        await self._thread.call_thread(group._send_req, LeaveGroupRequest(group.group_id, group.member_id))

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        intake = self._intake
        while self._has_queued() or not intake.idle.is_set():
            await (asyncio.sleep(0) if intake.idle.is_set() else intake.idle.wait())
        if not self.flow_active:
            return {}
        topics, holds_back = intake.open_topics()
        wanted = [[TopicPartition(*tp) for tp in active_partitions or () if tp.topic == t] for t in topics]
        seconds = HELD_POLL_SECONDS if holds_back else IDLE_POLL_SECONDS
        dropped, intake.on_its_way = intake.on_its_way, []
        client = self._thread._ensure_consumer()
        batch = await self._thread.call_thread(
            _fetch, client, dropped, wanted, seconds, intake.stage.batch_size
        )
        intake.on_its_way, intake.polled_at = batch, time.monotonic()
        if not batch:
            return {}
        partition, _ = _place(batch[0])
        # Faust drops a record below the last offset that it read, as after a topic is recreated.
        self._read_offset[partition] = None
        return {partition: batch[:1]}

    def _filter_committable_offsets(self, tps: Iterable[TP]) -> dict[TP, int]:
        """Faust acknowledges records that raised, and those that it skips in a rebalance, so ignore that."""
        self._acked.clear()
        self._acked_index.clear()
        finished, self._intake.finished = self._intake.finished, {}
        return finished

    async def _commit_offsets(self, offsets: Mapping[TP, int], start_new_transaction: bool = True) -> bool:
        """Faust's own draws a table for its log each time, which costs more than the commit."""
        assigned = self.assignment()
        own = {partition: offset for partition, offset in offsets.items() if partition in assigned}
        return bool(own) and await self._commit(own)

    async def verify_all_partitions_active(self) -> None:
        """Faust would log an error for each partition that is held back on purpose."""


def _place(record: ConsumerRecord) -> tuple[TP, int]:
    return TP(record.topic, record.partition), record.offset


async def _fetch(
    client: AIOKafkaConsumer,
    dropped: list[ConsumerRecord],
    wanted: list[list[TopicPartition]],
    seconds: float,
    most: int,
) -> list[ConsumerRecord]:
    # In a rebalance Faust drops what it has fetched, and seeks back only where there is a committed offset.
    if dropped:
        partition, offset = TopicPartition(dropped[0].topic, dropped[0].partition), dropped[0].offset
        with suppress(IllegalStateError):  # the partition is another worker's now
            if await client.position(partition) > offset:
                client.seek(partition, offset)
    everything = [partition for partitions in wanted for partition in partitions]
    for partitions, wait in [*((each, 0.0) for each in wanted[:-1]), (everything, seconds)]:
        found = await client.getmany(NO_PARTITION, *partitions, timeout_ms=wait * 1000, max_records=1)
        for partition, first in found.items():
            more = await client.getmany(partition, max_records=most - 1) if most > 1 else {}
            return [*first, *more.get(partition, ())]
    return []
