"""What an open incident looks like, for new hoppers to be compared with."""

from typing import Literal

from msgspec import field

from ...topics.records import Period, Place
from ...topics.wire import Envelope
from .reports import CLUE_TERMS, GIST_TERMS, Report, Sighting
from .terms import Bag, added

Pool = Literal["live", "undated", "archive"]
"""`archive` is for any date that is more than the horizon away from its arrival, before or after."""

SPARE = 2
"""A profile holds this many times the terms of one member."""


class Profile(Envelope, kw_only=True):
    """Its size does not depend on the number of members."""

    id: str
    pool: Pool = "archive"
    step: int = 0
    """The last that changed it."""
    first_day: int = 0
    last_day: int = 0
    is_full: bool = False
    size: int = 0
    actual: int = 0
    position: int = 0
    """The nearest that any member stands to the top of its article."""
    date: Period | None = None
    place: Place | None = None
    gist: Bag = field(default_factory=dict)
    triggers: Bag = field(default_factory=dict)
    names: Bag = field(default_factory=dict)
    context: Bag = field(default_factory=dict)

    def add(self, report: Report, sighting: Sighting) -> None:
        facts = sighting.facts
        self.position = min(self.position, sighting.position) if self.size else sighting.position
        self.size += 1
        self.actual += facts.realis == "Actual"
        self.date = self.date or facts.date
        self.place = self.place or facts.place
        self.gist = added(self.gist, report.gist, SPARE * GIST_TERMS)
        self.triggers = added(self.triggers, sighting.triggers, CLUE_TERMS)
        self.names = added(self.names, sighting.names, SPARE * CLUE_TERMS)
        self.context = added(self.context, sighting.context, SPARE * CLUE_TERMS)
