"""A stage's `Link`, over Faust's producer."""

import time
from collections.abc import AsyncGenerator
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import MessageSizeTooLargeError, RecordListTooLargeError
from faust.exceptions import ProducerSendError

from ...topics.specs import STATE
from ...topics.wire import Headers, Position
from ..settings import Settings
from ..stages.contract import Record, TooLargeError
from .resting import rest_when_idle

FRAMING_BYTES = 1024
"""Room for Kafka's own fields and the headers, and for the longer key of a copy in the voter's state."""
SESSION_SECONDS = 15


class FaustLink:
    def __init__(self, app: faust.App, settings: Settings, partition_count: int) -> None:
        self._app = app
        self._settings = settings
        self._partition_count = partition_count
        self.partitions: set[int] = set()
        self.awake_at: float | None = None
        """When the event loop last ran, for a stage that must not write once it has lost its partitions."""

    def check_lease(self) -> None:
        if self.awake_at is not None and time.monotonic() - self.awake_at > SESSION_SECONDS * 0.8:
            raise TimeoutError("This process was frozen for so long that another may have its partitions")

    async def send(
        self,
        topic: str,
        key: str | None,
        value: bytes | None,
        *,
        partition: int | None = None,
        headers: Headers = (),
    ) -> Position:
        self.check_lease()
        name = self._settings.topic(topic)
        key_bytes = None if key is None else key.encode()
        size = len(key_bytes or b"") + len(value or b"")
        if size + (0 if topic == STATE else FRAMING_BYTES) > self._settings.max_record_bytes:
            raise TooLargeError(name, size)
        try:
            # The first await only queues the record. Without the second, Faust just logs a refusal.
            sent = await (
                await self._app.producer.send(name, key_bytes, value, partition, None, list(headers))
            )
        except (ProducerSendError, MessageSizeTooLargeError, RecordListTooLargeError) as error:
            if isinstance(error, ProducerSendError) and not isinstance(
                error.__cause__, MessageSizeTooLargeError
            ):
                raise
            raise TooLargeError(name, size) from error
        return Position(name, sent.partition, sent.offset, int(sent.timestamp or 0))

    async def read(self, topic: str, partition: int, start: int) -> AsyncGenerator[list[Record], None]:
        at = TopicPartition(self._settings.topic(topic), partition)
        async with self._reader(fetch_max_wait_ms=50) as reader:
            reader.assign([at])
            end = (await reader.end_offsets([at]))[at]
            if start >= end:
                return
            reader.seek(at, max(start, (await reader.beginning_offsets([at]))[at]))
            while await reader.position(at) < end:
                for batch in (await reader.getmany(timeout_ms=500)).values():
                    yield [record_of(each, each.timestamp) for each in batch]

    async def follow(self, topic: str) -> AsyncGenerator[Record, None]:
        partitions = [TopicPartition(self._settings.topic(topic), n) for n in range(self._partition_count)]
        reader = self._reader()
        await reader.start()
        rest_when_idle(reader)
        reader.assign(partitions)
        for at, end in (await reader.end_offsets(partitions)).items():
            reader.seek(at, end)
        return (record_of(each, each.timestamp) async for each in reader)

    def _reader(self, **options: Any) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(
            client_id="hopperd",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            **self._settings.connection(),
            **options,
        )


def record_of(message: Any, timestamp_ms: int) -> Record:
    """From Faust's or aiokafka's record."""
    position = Position(message.topic, message.partition, message.offset, timestamp_ms)
    return Record(position, message.key, message.value, message.headers or ())
