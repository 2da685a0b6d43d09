"""The lists of events and of incidents: what passes the filters, in order, and its counts."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ...topics.dates import instant
from ...topics.incidents import Incident
from ...topics.records import Event, EventsRecord, Hopper
from ...topics.specs import EVENTS, INCIDENTS
from ..filters import Filters, family
from .article import hoppers_of
from .timeline import Timeline, timeline
from .view import View


class Moment(NamedTuple):
    at: datetime
    """In UTC."""
    has_hour: bool


class Row(NamedTuple):
    finding: Event | Incident
    reported: Moment
    article: EventsRecord | None = None
    hopper: Hopper | None = None


class Order(NamedTuple):
    label: str
    key: Callable[[Row], float]
    """Highest first. Ties stay in the order received, latest first."""


_FOR_BOTH = {
    "received": Order("Latest received", lambda _: 0),
    "date": Order("Newest date", lambda row: row.reported.at.timestamp()),
    "confidence": Order("Most confident", lambda row: row.finding.confidence),
}
_SOURCES = Order("Most sources", lambda row: len(getattr(row.finding, "sources", ())))
ORDERS = {EVENTS: _FOR_BOTH, INCIDENTS: _FOR_BOTH | {"sources": _SOURCES}}


@dataclass(frozen=True)
class Listing:
    rows: list[Row]
    total: int
    """Before the filters."""
    types: set[str]
    realis: set[str]
    """These two are what the filters can offer."""

    @property
    def type_counts(self) -> list[tuple[str, int]]:
        return Counter(row.finding.type for row in self.rows).most_common()

    @property
    def timeline(self) -> Timeline | None:
        counts = Counter((row.reported.at, family(row.finding.type)) for row in self.rows)
        return timeline(counts, has_hours=all(row.reported.has_hour for row in self.rows))


def listing(view: View, topic: str, filters: Filters, order: Order) -> Listing:
    rows = list(_event_rows(view) if topic == EVENTS else _incident_rows(view))
    kept = [row for row in rows if filters.keeps(row.finding, row.hopper)] if filters else rows
    return Listing(
        rows=sorted(kept, key=order.key, reverse=True),
        total=len(rows),
        types={row.finding.type for row in rows},
        realis={row.finding.realis for row in rows if row.finding.realis},
    )


def as_records(rows: list[Row]) -> Iterator[EventsRecord | Incident]:
    for article, group in groupby(rows, key=lambda row: row.article):
        findings = [row.finding for row in group]
        if article:
            yield replace(article, events=findings)
        else:
            yield from (finding for finding in findings if isinstance(finding, Incident))


def _event_rows(view: View) -> Iterator[Row]:
    for article, received, _ in view.articles.newest_first():
        hoppers = hoppers_of(article, view.hoppers.get(article.id))
        reported = _moment(article.date, received)
        yield from (Row(event, reported, article, hoppers.get(event.hopper)) for event in article.events)


def _incident_rows(view: View) -> Iterator[Row]:
    for incident, received, _ in view.incidents.newest_first():
        yield Row(incident, _moment(incident.first_seen, received))


@lru_cache(maxsize=2**14)
def _moment(date: str | None, received: int) -> Moment:
    try:
        if date:
            return Moment(instant(date).astimezone(UTC), "T" in date)
    except (ValueError, OverflowError):
        pass
    return Moment(datetime.fromtimestamp(received / 1000, UTC), True)
