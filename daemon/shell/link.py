"""A stage's `Link`, over Faust's producer."""

import time
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import MessageSizeTooLargeError, RecordListTooLargeError
from aiokafka.producer.message_accumulator import BatchBuilder

from ...topics.wire import Headers, Position
from ..settings import Settings
from ..stages.contract import Outgoing, Record, TooLargeError
from .pace import pace_fetches

FRAMING_BYTES = 1024
"""Room for Kafka's own fields and the headers, and for the longer key of a copy in the voter's state."""
SESSION_SECONDS = 15
FOLLOW_GATHER_SECONDS = 0.3
UNCOMPRESSED = 0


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
        return (await self.send_all([Outgoing(topic, key, value, partition, headers)]))[0]

    async def send_all(self, records: Iterable[Outgoing]) -> list[Position]:
        self.check_lease()
        queued = []
        for topic, key, value, partition, headers in records:
            name = self._settings.topic(topic)
            key_bytes = None if key is None else key.encode()
            size = len(key_bytes or b"") + len(value or b"")
            if size + FRAMING_BYTES > self._settings.max_record_bytes:
                raise TooLargeError(name, size)
            answer = await self._app.producer.send(name, key_bytes, value, partition, None, list(headers))
            queued.append((name, size, answer))
        positions = []
        for name, size, answer in queued:
            with _naming_size(name, size):
                sent = await answer  # without this, Faust just logs a refusal
            positions.append(Position(name, sent.partition, sent.offset, int(sent.timestamp or 0)))
        return positions

    async def append(self, topic: str, partition: int, records: Sequence[tuple[str, bytes | None]]) -> int:
        name = self._settings.topic(topic)
        producer = self._app.producer._ensure_producer()  # type: ignore[attr-defined]
        for batch in _batches(records, self._settings.max_record_bytes):
            self.check_lease()
            with _naming_size(name, batch.size()):
                sent = await (await producer.send_batch(batch, name, partition=partition))
        return int(sent.offset + batch.record_count() - 1)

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
                    yield [record_of(each) for each in batch]

    async def follow(self, topic: str) -> AsyncGenerator[Record, None]:
        partitions = [TopicPartition(self._settings.topic(topic), n) for n in range(self._partition_count)]
        reader = self._reader()
        await reader.start()
        pace_fetches(reader, FOLLOW_GATHER_SECONDS)
        reader.assign(partitions)
        for at, end in (await reader.end_offsets(partitions)).items():
            reader.seek(at, end)
        return (record_of(each) async for each in reader)

    def _reader(self, **options: Any) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(
            client_id="hopperd",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            **self._settings.connection(),
            **options,
        )


def _batches(records: Sequence[tuple[str, bytes | None]], limit: int) -> Iterator[BatchBuilder]:
    batch = BatchBuilder(limit, UNCOMPRESSED)
    for key, value in records:
        while batch.append(timestamp=None, key=key.encode(), value=value) is None:  # a first one always fits
            yield batch
            batch = BatchBuilder(limit, UNCOMPRESSED)
    yield batch


@contextmanager
def _naming_size(topic: str, size: int) -> Iterator[None]:
    try:
        yield
    except (MessageSizeTooLargeError, RecordListTooLargeError) as error:
        raise TooLargeError(topic, size) from error


def record_of(message: ConsumerRecord) -> Record:
    position = Position(message.topic, message.partition, message.offset, message.timestamp)
    return Record(position, message.key, message.value, message.headers or ())
