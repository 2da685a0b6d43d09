"""The public record of the `incidents` topic: one event in the world, and who reported it."""

from msgspec import Struct

from .records import Period, Place, Quantity

SCHEMA = 1


class Member(Struct, frozen=True):
    """Points at the hopper with this id in the document's `hoppers` record."""

    document: str
    hopper: str


class Article(Struct, kw_only=True):
    document: str
    outlet: str | None
    """The document's `source`, or else the host of its `url`."""
    title: str | None
    url: str | None
    seen: str
    """The document's `date`, or else the day that it arrived."""
    reprint_of: str | None = None
    """The earliest document of this incident that has much the same text."""


class Source(Struct, kw_only=True):
    """One independent voice: an outlet's own articles, and every reprint of them."""

    name: str | None
    articles: list[Article]


class MergedArgument(Struct, kw_only=True):
    role: str
    name: str
    support: int
    """How many of the incident's latest members give it."""


class Incident(Struct, kw_only=True):
    """`members`, `sources` and the times seen cover every member; the rest sums up the latest ones."""

    schema: int = SCHEMA
    id: str
    type: str
    realis: str | None
    confidence: float
    """That of its surest member."""
    trigger: str
    sentence: str
    """One member's words for it."""
    arguments: list[MergedArgument]
    date: Period | None = None
    place: Place | None = None
    killed: Quantity | None = None
    injured: Quantity | None = None
    money: Quantity | None = None
    first_seen: str
    last_seen: str
    sources: list[Source]
    members: list[Member]
    continues: str | None = None
    """The incident that was too full to take these members."""
