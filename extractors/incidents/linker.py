"""The incidents of one event type: a state machine with no I/O and no clock of its own.

After each step the caller publishes what it returns, and only then makes that step's changes to the store
durable: first the writes, in order, then the deletions. If a crash cuts that short, the same input given to
a new Linker finishes the step as it was decided. Several steps may be saved together only if atomically.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice

from msgspec.json import encode

from ...topics.dates import instant
from ...topics.incidents import Incident
from .fingerprints import is_reprint
from .index import OpenIncidents
from .ledger import Arrival, Dossier, Entry, Filing, Members, Shelf, Store
from .merging import merged
from .placing import Placer
from .profiles import Pool, Profile
from .reports import Report
from .scorer import Scorer
from .settings import IncidentSettings

LATEST_MEMBERS = 24
"""An incident's arguments and figures are merged from this many."""
MOST_DOCUMENTS = 500
MOST_RECORD_BYTES = 200_000
DAY_SECONDS = 86_400


@dataclass
class Changes:
    updated: list[Incident] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    """The ids to tombstone."""
    opened: int = 0
    """How many of the updated are new."""


class Linker:
    """Keeps its state in `store`, under `<type>/`, and expects nothing else to write there."""

    def __init__(
        self, type: str, store: Store, settings: IncidentSettings, scorer: Scorer | None = None
    ) -> None:
        self._type = type
        self._horizon = settings.horizon_days
        self._entries = Shelf(store, f"{type}/document/", Entry)
        self._dossiers = Shelf(store, f"{type}/incident/", Dossier)
        self._open = OpenIncidents(Shelf(store, f"{type}/open/", Profile), self._horizon, settings.max_open)
        self._placer = Placer(type, self._dossiers, self._open, scorer or Scorer(), self._horizon)

    @property
    def open_count(self) -> int:
        return len(self._open)

    def apply(self, document: str, report: Report | None, arrival: Arrival) -> Changes:
        """Make `report` the document's only say on this type. None takes the document out."""
        earlier = self._entries.get(document)
        if earlier and arrival == earlier.arrival:
            return self._carry_out(document, earlier)
        if report == (earlier and earlier.report) or (earlier and not arrival.is_after(earlier.arrival)):
            return Changes()

        entry = self._new_entry(report, arrival, earlier)
        if report:
            self._placer.place(document, report, entry, earlier)
        if earlier:
            entry.left = [id for id in earlier.placed if id not in entry.placed]
        # The decision is written first, so that every later write can be made again from it.
        self._entries.put(document, entry)
        return self._carry_out(document, entry)

    def _new_entry(self, report: Report | None, arrival: Arrival, earlier: Entry | None) -> Entry:
        arrived = datetime.fromtimestamp(arrival.timestamp // 1000, UTC).date().isoformat()
        pool: Pool
        if report and report.date:
            seen = report.date
            pool = "live" if abs(_day(seen) - _day(arrived)) <= self._horizon else "archive"
        else:
            seen = earlier.seen if earlier and earlier.report else arrived
            pool = "undated"
        step = max(self._open.last_step, earlier.step if earlier else 0) + 1
        return Entry(arrival=arrival, step=step, report=report, seen=seen, day=_day(seen), pool=pool)

    def _carry_out(self, document: str, entry: Entry) -> Changes:
        """Bring each incident into line with `entry`, unless it already is."""
        changes = Changes()
        # One long document may be in many of these incidents, and is read only once.
        entry_of = lru_cache(2 * LATEST_MEMBERS)(self._entries.__getitem__)
        for id in sorted([*entry.placed, *entry.left]):
            dossier = self._dossiers.get(id) or Dossier(continues=entry.continued.get(id))
            is_new = not dossier.filings
            filing = dossier.filings.pop(document, None)
            if (filing and filing.step) != (entry.step if id in entry.placed else None):
                _file(dossier, document, entry, id)
                # An old version's words cannot be subtracted, so a revision starts from the latest members.
                members = _latest_members(id, dossier, entry_of) if filing else entry.members_in(id)
                if record := self._rewrite(id, dossier, entry, members, is_revision=filing is not None):
                    changes.updated.append(record)
                    changes.opened += is_new
                else:
                    changes.removed.append(id)
            elif is_new:
                self._open.close(id)
        for full in entry.continued.values():
            self._open.close(full)
        if changes.updated:
            self._open.trim()
        return changes

    def _rewrite(
        self, id: str, dossier: Dossier, entry: Entry, members: Members, *, is_revision: bool
    ) -> Incident | None:
        """`members` add to the summary and the profile, or in a revision replace them. None if emptied."""
        if not dossier.filings:
            self._dossiers.delete(id)
            self._open.close(id)
            return None
        if is_revision:
            dossier.latest = []
        dossier.latest = [*dossier.latest, *(sighting.facts for _, sighting in members)][-LATEST_MEMBERS:]
        record = merged(id, self._type, dossier)

        if profile := self._profile_to_extend(id, entry, is_revision=is_revision):
            for member in members:
                profile.add(*member)
            days = [filing.day for filing in dossier.filings.values()]
            profile.id, profile.step = id, entry.step
            profile.first_day, profile.last_day = min(days), max(days)
            profile.is_full = len(days) >= MOST_DOCUMENTS or len(encode(record)) >= MOST_RECORD_BYTES
            if entry.pool == "live":
                profile.pool = "live"
            self._open.keep(profile)
        self._dossiers.put(id, dossier)
        return record

    def _profile_to_extend(self, id: str, entry: Entry, *, is_revision: bool) -> Profile | None:
        """None if the incident is closed, or if this step wrote its profile before a crash."""
        if id in self._open:
            known = self._open[id]
            if known.step == entry.step:
                return None
            return Profile(id=id, pool=known.pool) if is_revision else known
        if is_revision:
            return None
        full = entry.continued.get(id)
        return self._open[full] if full and full in self._open else Profile(id=id, pool=entry.pool)


def _latest_members(id: str, dossier: Dossier, entry_of: Callable[[str], Entry]) -> Members:
    entries = map(entry_of, reversed(dossier.filings))
    newest_first = (member for entry in entries for member in reversed(entry.members_in(id)))
    return list(islice(newest_first, LATEST_MEMBERS))[::-1]


def _file(dossier: Dossier, document: str, entry: Entry, incident: str) -> None:
    """Add the document, if it is in this incident, as a reprint or as a story of its own."""
    told = {filing.story for filing in dossier.filings.values()}
    stories = dossier.stories = {story: sketch for story, sketch in dossier.stories.items() if story in told}
    if members := entry.members_in(incident):
        report, hoppers = members[0][0], [sighting.hopper for _, sighting in members]
        copied = (story for story, sketch in stories.items() if is_reprint(sketch, report.fingerprint))
        story = next(copied, max(stories, default=0) + 1)
        stories.setdefault(story, report.fingerprint)
        dossier.filings[document] = Filing(
            entry.step, hoppers, entry.seen, entry.day, report.outlet, report.title, report.url, story
        )


def _day(date: str) -> int:
    return int(instant(date).timestamp() // DAY_SECONDS)
