"""Faust's consumer, made to fetch one record at a time and to commit only what a stage has finished.

It overrides Faust's driver methods, which is why Faust is pinned to one release.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import IllegalStateError
from faust.transport.drivers.aiokafka import Consumer
from faust.types import TP

from .resting import rest_when_idle

HELD_POLL_SECONDS = 0.1
IDLE_POLL_SECONDS = 3.0
NO_PARTITION = TopicPartition("", 0)
"""aiokafka reads every partition when it is given none."""


class Intake:
    """The hand-over of one record from the consumer to the agent."""

    def __init__(self, topics: Sequence[str], held: Callable[[], Iterable[str]]) -> None:
        self.topics = topics
        """By priority."""
        self.held = held
        self.is_closed = False
        self.on_its_way: tuple[TP, int] | None = None
        self.idle = asyncio.Event()
        self.idle.set()
        self.finished: dict[TP, int] = {}
        self.polled_at = time.monotonic()

    def begin(self) -> None:
        self.on_its_way = None
        self.idle.clear()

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
        rest_when_idle(self._thread._ensure_consumer())

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        intake = self._intake
        while self._has_queued() or not intake.idle.is_set():
            await (asyncio.sleep(0) if intake.idle.is_set() else intake.idle.wait())
        if not self.flow_active:
            return {}
        held = set(intake.topics if intake.is_closed else intake.held())
        wanted = [
            [TopicPartition(*tp) for tp in active_partitions or () if tp.topic == topic]
            for topic in intake.topics
            if topic not in held
        ]
        seconds = HELD_POLL_SECONDS if held else IDLE_POLL_SECONDS
        client = self._thread._ensure_consumer()
        records = await self._thread.call_thread(_fetch, client, intake.on_its_way, wanted, seconds)
        intake.on_its_way = None
        intake.polled_at = time.monotonic()
        for partition, (record,) in records.items():
            intake.on_its_way = TP(*partition), record.offset
            # Faust drops a record below the last offset that it read, as after a topic is recreated.
            self._read_offset[TP(*partition)] = None
        return {TP(*partition): batch for partition, batch in records.items()}

    def _filter_committable_offsets(self, tps: Iterable[TP]) -> dict[TP, int]:
        """Faust acknowledges records that raised, and those that it skips in a rebalance, so ignore that."""
        self._acked.clear()
        self._acked_index.clear()
        finished, self._intake.finished = self._intake.finished, {}
        return finished

    async def verify_all_partitions_active(self) -> None:
        """Faust would log an error for each partition that is held back on purpose."""


async def _fetch(
    client: AIOKafkaConsumer,
    dropped: tuple[TP, int] | None,
    wanted: list[list[TopicPartition]],
    seconds: float,
) -> Any:
    # In a rebalance Faust drops what it has fetched, and seeks back only where there is a committed offset.
    if dropped:
        partition, offset = TopicPartition(*dropped[0]), dropped[1]
        with suppress(IllegalStateError):  # the partition is another worker's now
            if await client.position(partition) > offset:
                client.seek(partition, offset)
    for partitions in wanted[:-1]:
        if records := await client.getmany(NO_PARTITION, *partitions, max_records=1):
            return records
    everything = [partition for partitions in wanted for partition in partitions]
    return await client.getmany(NO_PARTITION, *everything, timeout_ms=seconds * 1000, max_records=1)
