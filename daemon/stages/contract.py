"""What a stage is given, and what it must do. Nothing here knows Faust."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import msgspec
from msgspec.json import encode

from ...topics.errors import RejectedDocumentError
from ...topics.specs import DEAD
from ...topics.wire import DeadLetter, Delivery, Headers, Parsed, Position, decode
from .. import metrics
from ..guard import Guard
from ..seats import Seat
from ..settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    position: Position
    key: bytes | None
    value: bytes | None
    headers: Headers = ()

    @property
    def delivery(self) -> Delivery:
        return Delivery.of(self.position, self.value, self.headers)


class Outgoing(NamedTuple):
    topic: str
    key: str | None
    value: bytes | None
    partition: int | None = None
    headers: Headers = ()


class TooLargeError(RejectedDocumentError):
    def __init__(self, topic: str, size: int) -> None:
        super().__init__(
            "record_too_large",
            f"A record of {size:,} bytes is too large for {topic}: raise max_record_bytes, "
            "and that topic's max.message.bytes.",
        )


class Link(Protocol):
    """A stage's way to Kafka. Topics are named without their prefix."""

    @property
    def partitions(self) -> set[int]:
        """Those that this worker reads now."""
        ...

    async def send(
        self,
        topic: str,
        key: str | None,
        value: bytes | None,
        *,
        partition: int | None = None,
        headers: Headers = (),
    ) -> Position:
        """Return once Kafka has the record. Any error but `TooLargeError` is no fault of the document."""
        ...

    async def send_all(self, records: Iterable[Outgoing]) -> list[Position]:
        """The same, without waiting between them. After an error, any of them may have arrived."""
        ...

    async def append(self, topic: str, partition: int, records: Sequence[tuple[str, bytes | None]]) -> int:
        """Write keys and values in order, and return the last one's offset.

        They go in as few batches as `max_record_bytes` allows. Kafka stores a batch whole or not at all.
        """
        ...

    def read(self, topic: str, partition: int, start: int) -> AsyncGenerator[list[Record], None]:
        """Batches from `start`, or the oldest record after it, up to the present end."""
        ...

    async def follow(self, topic: str) -> AsyncGenerator[Record, None]:
        """Every record written to any partition after this call returns."""
        ...


class Stage(ABC):
    """Handles records of one partition at a time. They count as done once `handle` returns.

    An exception from any method ends the process, and the records are delivered again.
    """

    writes_in_order = False
    """A stale write would do harm, so the process ends if it may have lost its partitions unawares."""
    batch_size = 1
    """The most records that `handle` is given. It never waits for more than are there."""
    gather_seconds = 0.0
    """A stage in no hurry lets records gather, since a batch costs little more than one record."""

    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        self.settings = settings
        self.seat = seat
        self.link = link
        self.guard = Guard(seat.folder, settings.document_seconds)
        metrics.start_at_zero(seat.stage)

    @abstractmethod
    async def handle(self, records: Sequence[Record]) -> None: ...

    async def alongside(self) -> None:
        """Runs for as long as the stage does."""
        await asyncio.Event().wait()

    def held_inputs(self) -> Sequence[str]:
        """The topics from which the stage wants no record just now."""
        return ()

    def on_assignment(self) -> None:  # noqa: B027
        """Called after each rebalance: another worker may have had any of the partitions meanwhile."""

    async def read(self, record: Record, shape: Any) -> Any:
        """Decode a record from another stage. Anything else on that topic is a dead letter, and None."""
        try:
            return decode(record.value or b"", shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            fault = RejectedDocumentError("foreign_record", f"{record.position} is not from hopperd: {error}")
            await self.reject(record.delivery, None, None, fault)
            return None

    async def reject_parsed(self, parsed: Parsed, fault: RejectedDocumentError) -> None:
        await self.reject(parsed.version.delivery, encode(parsed.document), parsed.version.id, fault)

    async def reject(
        self, delivery: Delivery, payload: bytes | None, id: str | None, fault: RejectedDocumentError
    ) -> None:
        stage = self.seat.stage
        letter = DeadLetter.about(
            delivery, payload, id=id, stage=stage, reason=fault.reason, detail=fault.detail
        )
        try:
            await self.link.send(DEAD, letter.id, encode(letter))
        except TooLargeError:
            letter = letter.shortened()
            await self.link.send(DEAD, letter.id, encode(letter))
        log.warning(
            "Dead letter for %.200r from %s (%s): %s", id, delivery.origin, fault.reason, letter.detail
        )
        metrics.DEAD_LETTERS.labels(stage, fault.reason).inc()
        metrics.ERRORS.labels(stage).inc()
