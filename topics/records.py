"""The public records: documents in, events and hoppers out. All are UTF-8 JSON on the wire."""

from typing import Any

from msgspec import Struct

SCHEMA = 1

Span = tuple[int, int]
"""Code points into a record's `text`, end exclusive."""


class Identified(Struct, kw_only=True, omit_defaults=True):
    """The submitter's own fields, which come out again in every result."""

    id: str
    title: str | None = None
    date: str | None = None
    updated: str | None = None
    url: str | None = None
    source: str | None = None
    meta: dict[str, Any] | None = None

    def own_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Identified.__struct_fields__}


class Document(Identified, kw_only=True):
    """An admitted document: it has an id, and its title is the first line of `text`."""

    text: str


class Argument(Struct, kw_only=True):
    """A participant. `span` and `text` are its head; `phrase` is the noun phrase around that."""

    role: str
    span: Span
    text: str
    phrase: str


class Event(Struct, kw_only=True):
    """One event mention. A trigger with two types is two events."""

    id: str
    trigger: Span
    text: str
    type: str
    realis: str | None
    hopper: str
    confidence: float
    votes: list[str]
    arguments: list[Argument]


class Result(Identified, kw_only=True):
    """What every output record says about how it was made."""

    schema: int
    complete: bool
    missing: list[str]
    models: str


class EventsRecord(Result, kw_only=True):
    text: str
    events: list[Event]


class HopperMention(Struct, kw_only=True):
    """Points at the event with this `id` in the document's `events` record."""

    id: str
    trigger: Span
    text: str


class Hopper(Struct, kw_only=True):
    """The mentions of one event within a document."""

    id: str
    type: str
    realis: str | None
    mentions: list[HopperMention]
    arguments: list[Argument]


class HoppersRecord(Result, kw_only=True):
    hoppers: list[Hopper]
