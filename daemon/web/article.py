"""What the article view shows of one document."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...extractors.registry import EXTRACTORS
from ...topics.incidents import Incident
from ...topics.records import Event, EventsRecord, Hopper, HoppersRecord


class Card(NamedTuple):
    """One hopper. The topics are written apart, so its own record may be yet to come."""

    id: str
    mentions: list[Event]
    hopper: Hopper | None
    incident: Incident | None


@dataclass(frozen=True)
class Article:
    record: EventsRecord
    hoppers: HoppersRecord | None
    extractors: Collection[str]
    """Those known to be at work. A record names only the ones that found something or were missing."""
    incidents: Mapping[str, Incident] = field(default_factory=dict)
    """By hopper id."""

    @property
    def panel(self) -> list[str]:
        voters = {name for event in self.record.events for name in event.votes}
        names = {*self.extractors, *voters, *self.record.missing}
        return [name for name in EXTRACTORS if name in names] + sorted(names.difference(EXTRACTORS))

    @property
    def cards(self) -> list[Card]:
        mentions = defaultdict(list)
        for event in self.record.events:
            mentions[event.hopper].append(event)
        hoppers = hoppers_of(self.record, self.hoppers)
        return [
            Card(id, events, hoppers.get(id), self._incident(id, events)) for id, events in mentions.items()
        ]

    def _incident(self, hopper: str, mentions: list[Event]) -> Incident | None:
        incident = self.incidents.get(hopper)
        return incident if incident and incident.type == mentions[0].type else None


def hoppers_of(events: EventsRecord, hoppers: HoppersRecord | None) -> dict[str, Hopper]:
    """By id, or none while the two records are of different versions of the story."""
    if hoppers is None or (hoppers.updated, hoppers.date) != (events.updated, events.date):
        return {}
    theirs = {(each.id, mention.id, mention.trigger) for each in hoppers.hoppers for mention in each.mentions}
    if theirs != {(event.hopper, event.id, event.trigger) for event in events.events}:
        return {}
    return {hopper.id: hopper for hopper in hoppers.hoppers}
