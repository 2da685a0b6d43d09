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


class Period(Struct, kw_only=True, frozen=True):
    """When something happened: on some day from `start` to `end`, both ISO dates and inclusive."""

    start: str
    end: str
    precision: str
    """`day`, `weekend`, `week`, `month`, `season`, `year`, `decade`, or `range` for any other stretch."""


class Place(Struct, kw_only=True, frozen=True):
    """An entry of the gazetteer."""

    name: str
    kind: str
    """`city`, `region` (a state or province), `country`, or `area` (a continent, say)."""
    country: str | None
    """ISO 3166-1 alpha-2. None for an area."""
    region: str | None = None
    """The state or province that it is, or lies in."""
    latitude: float
    longitude: float


class Quantity(Struct, kw_only=True, frozen=True):
    """A number of people, or a sum of money."""

    value: int | float
    bound: str = "exact"
    """`exact`, `about`, `at_least` or `at_most`."""
    currency: str | None = None
    """ISO 4217, for money."""


class Participant(Argument, kw_only=True):
    """An argument of a hopper: its fullest mention, and what that resolves to. None is unknown."""

    name: str = ""
    """The most informative wording in the document: "Dana Marwick" for "she". Else the phrase."""
    date: Period | None = None
    place: Place | None = None
    count: Quantity | None = None
    money: Quantity | None = None


class HopperMention(Struct, kw_only=True):
    """Points at the event with this `id` in the document's `events` record."""

    id: str
    trigger: Span
    text: str
    confidence: float = 0.0
    sentence: str = ""
    """The sentence around the trigger, cut short if it is very long."""


class Hopper(Struct, kw_only=True):
    """The mentions of one event within a document, and what they say between them. None is unknown."""

    id: str
    type: str
    realis: str | None
    confidence: float = 0.0
    """That of its surest mention."""
    date: Period | None = None
    place: Place | None = None
    killed: Quantity | None = None
    injured: Quantity | None = None
    money: Quantity | None = None
    mentions: list[HopperMention]
    arguments: list[Participant]


class HoppersRecord(Result, kw_only=True):
    hoppers: list[Hopper]
