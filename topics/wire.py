"""The records that pass between stages, and the dead letter. All are UTF-8 JSON with a `schema` number."""

import base64
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec import Raw, Struct

from .annotations import Mention
from .errors import HopperdError
from .records import Document

SCHEMA = 1

ENTERED_HEADER = "hopperd-entered"
RECOMPUTED_HEADER = "hopperd-recomputed"
EXCERPT_CHARACTERS = 500

Headers = Sequence[tuple[str, bytes]]
Stamp = tuple[int, int, int]
"""When a record entered Kafka: milliseconds since 1970, then its offset and partition to break ties."""


class Position(Struct, frozen=True):
    topic: str
    partition: int
    offset: int
    timestamp: int
    """Milliseconds since 1970."""

    @property
    def stamp(self) -> Stamp:
        return self.timestamp, self.offset, self.partition

    def __str__(self) -> str:
        return f"{self.topic}[{self.partition}]@{self.offset}"


class Delivery(Struct, frozen=True, kw_only=True):
    """One record on an input topic. Reading it again is the same delivery; sending it again is a new one."""

    id: str
    origin: Position
    entered: Stamp
    """When this version first entered Kafka: earlier than `origin`, if it has been sent again."""
    recomputed: bool = False
    """The voter sent it again, because the models or the extractors changed under it."""

    @classmethod
    def of(cls, origin: Position, value: bytes | None, headers: Headers) -> Self:
        # Offsets start over when a topic is recreated, so the time and the content count too.
        digest = hashlib.blake2b(msgspec.json.encode(origin) + (value or b""), digest_size=12)
        named = dict(headers)
        entered = origin.stamp
        with suppress(msgspec.DecodeError):
            entered = min(entered, msgspec.json.decode(named.get(ENTERED_HEADER) or b"", type=Stamp))
        return cls(
            id=digest.hexdigest(), origin=origin, entered=entered, recomputed=RECOMPUTED_HEADER in named
        )

    def headers(self) -> list[tuple[str, bytes]]:
        """What a record must carry to keep this delivery's place in the order of versions."""
        return [(ENTERED_HEADER, msgspec.json.encode(self.entered))]


class Version(Struct, frozen=True):
    """What places one delivery among the others of its document."""

    id: str
    delivery: Delivery
    updated: float | None = None
    """The document's `updated` field, in seconds since 1970."""


class Envelope(Struct, kw_only=True):
    schema: int = SCHEMA


def decode(value: bytes, shape: Any) -> Any:
    """Read a stored record. One from a later release stops the reader, so that it is not skipped."""
    try:
        record = msgspec.json.decode(value, type=shape)
    except msgspec.ValidationError:
        record = msgspec.json.decode(value, type=Envelope)
        if record.schema <= SCHEMA:
            raise
    if record.schema > SCHEMA:
        raise HopperdError(
            f"A record has schema {record.schema}, and this release reads up to {SCHEMA}: upgrade hopperd."
        )
    return record


class Parsed(Envelope, kw_only=True):
    """On `parsed`: a document for the extractors."""

    version: Version
    document: Document
    parse: Raw
    """A `Parse`, left encoded until it is needed."""
    extractors: list[str]
    """Those whose votes the voter expects."""


class Opening(Parsed, kw_only=True, tag="opening"):
    """On `votes`: opens a delivery's window. Nothing is published without it."""

    models: str
    parsed_offset: int


class Vote(Envelope, kw_only=True, tag="vote"):
    version: Version
    extractor: str
    models: str
    parsed_offset: int
    mentions: list[Mention] | None
    """None says that the extractor failed on this document."""


class Retraction(Envelope, kw_only=True, tag="retraction"):
    version: Version


class Working(Envelope, kw_only=True, tag="working"):
    """An extractor that is in charge of this partition is busy, perhaps with another one."""

    extractor: str


class Tick(Envelope, kw_only=True, tag="tick"):
    """The voter's note to itself. Reading it back shows that the voter has caught up."""

    token: str


VoterInput = Opening | Vote | Retraction | Working | Tick


Report = TypeVar("Report")


class Reported(Envelope, Generic[Report], kw_only=True):
    """On `reports`, keyed by `type`: what a document now says about one event type. None is nothing."""

    version: Version
    type: str
    report: Report | None


class Progress(Envelope, kw_only=True):
    """On `voter-progress`: the voter is done with every opening before this offset of `votes`."""

    finished: int


class DeadLetter(Envelope, kw_only=True):
    """On `dead`: why a document has no complete result, and enough to send it again.

    The document is in `raw`, or in `raw_base64` if it is not UTF-8. Where it is too large for either, the
    letter has an `excerpt`. In any case the document is at `delivery.origin` while that topic retains it.
    """

    id: str | None
    stage: str
    reason: str
    detail: str
    at: str
    delivery: Delivery
    raw: str | None = None
    raw_base64: str | None = None
    excerpt: str | None = None

    @classmethod
    def about(
        cls,
        delivery: Delivery,
        payload: bytes | None,
        *,
        id: str | None,
        stage: str,
        reason: str,
        detail: str,
    ) -> Self:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        letter = cls(
            id=id, stage=stage, reason=reason, detail=detail[:EXCERPT_CHARACTERS], at=at, delivery=delivery
        )
        if payload is not None:
            try:
                letter.raw = payload.decode()
            except UnicodeDecodeError:
                letter.raw_base64 = base64.b64encode(payload).decode()
        return letter

    @property
    def payload(self) -> bytes | None:
        if self.raw_base64 is not None:
            return base64.b64decode(self.raw_base64)
        return None if self.raw is None else self.raw.encode()

    def shortened(self) -> Self:
        return msgspec.structs.replace(
            self,
            id=self.id and self.id[:EXCERPT_CHARACTERS],
            raw=None,
            raw_base64=None,
            excerpt=(self.payload or b"")[:EXCERPT_CHARACTERS].decode(errors="replace"),
        )
