"""The incidents of one event type: a state machine with no I/O and no clock of its own.

After each step the caller publishes what it returns, and only then makes that step's changes to the store
durable: first the writes, in order, then the deletions. If a crash cuts that short, the same input given to
a new Linker finishes the step as it was decided.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

from msgspec.json import encode

from ...topics.dates import instant
from ...topics.incidents import Incident
from .fingerprints import is_reprint
from .index import OpenIncidents
from .ledger import Arrival, Dossier, Entry, Filing, Shelf, Store
from .merging import merged
from .placing import Placer
from .profiles import Pool, Profile
from .reports import Report, Sighting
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
        for id in sorted([*entry.placed, *entry.left]):
            dossier = self._dossiers.get(id) or Dossier(continues=entry.continued.get(id))
            is_new = not dossier.filings
            filing = dossier.filings.pop(document, None)
            if (filing and filing.step) != (entry.step if id in entry.placed else None):
                if record := self._refile(id, dossier, document, entry, is_revision=filing is not None):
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

    def _refile(
        self, id: str, dossier: Dossier, document: str, entry: Entry, *, is_revision: bool
    ) -> Incident | None:
        """`dossier` comes without the document. None says that the incident is empty now."""
        _file(dossier, document, entry, id)
        if not dossier.filings:
            self._dossiers.delete(id)
            self._open.close(id)
            return None

        # The old version's words cannot be subtracted, so a revision starts again from the latest members.
        if is_revision:
            members = list(islice(self._newest_first(id, dossier), LATEST_MEMBERS))[::-1]
            dossier.latest = []
        else:
            members = entry.members_in(id)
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

    def _newest_first(self, id: str, dossier: Dossier) -> Iterator[tuple[Report, Sighting]]:
        for document in reversed(dossier.filings):
            yield from reversed(self._entries[document].members_in(id))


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
