"""What an open incident looks like, for new hoppers to be compared with."""

from typing import Literal

from msgspec import field

from ...topics.records import Period, Place
from ...topics.wire import Envelope
from .reports import CLUE_TERMS, GIST_TERMS, Report, Sighting
from .terms import Bag, added

Pool = Literal["live", "undated", "archive"]
"""`archive` is for any date that is more than the horizon away from its arrival, before or after."""

SETTINGS_KEPT = 6
SPARE = 2
"""A profile holds this many times the terms of one member."""


class Profile(Envelope, kw_only=True, gc=False):
    """Its size does not depend on the number of members."""

    id: str
    pool: Pool
    step: int = 0
    """The last that changed it."""
    first_day: int = 0
    last_day: int = 0
    is_full: bool = False
    size: int = 0
    actual: int = 0
    dates: list[Period] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    """The last few that its members gave."""
    gist: Bag = field(default_factory=dict)
    triggers: Bag = field(default_factory=dict)
    names: Bag = field(default_factory=dict)
    context: Bag = field(default_factory=dict)
    cast: Bag = field(default_factory=dict)
    protagonists: Bag = field(default_factory=dict)

    def add(self, report: Report, sighting: Sighting) -> None:
        facts = sighting.facts
        self.size += 1
        self.actual += facts.realis == "Actual"
        if facts.date:
            self.dates = [*self.dates, facts.date][-SETTINGS_KEPT:]
        if facts.place:
            self.places = [*self.places, facts.place][-SETTINGS_KEPT:]
        self.cast = added(self.cast, sighting.cast, CLUE_TERMS)
        self.protagonists = added(self.protagonists, sighting.protagonists, CLUE_TERMS)
        self.gist = added(self.gist, report.gist, SPARE * GIST_TERMS)
        self.triggers = added(self.triggers, sighting.triggers, CLUE_TERMS)
        self.names = added(self.names, sighting.names, SPARE * CLUE_TERMS)
        self.context = added(self.context, sighting.context, SPARE * CLUE_TERMS)
