"""Deciding which incident each of a report's hoppers belongs to. Nothing here writes."""

import hashlib
from collections.abc import Iterator
from itertools import count
from math import log
from operator import itemgetter

from .index import OpenIncidents
from .ledger import Dossier, Entry, Shelf
from .profiles import Profile
from .reports import Report, Sighting
from .scorer import Scorer, is_elsewhere
from .terms import likeness

MOST_HOPPERS_TOGETHER = 8
"""Of one document in one incident."""
REVISION_REACH = 25
"""How far, in hoppers, an edit may move one that it also rewords."""
SAME_HOPPER = 0.4
PULL = 0.5
"""Of two incidents that fit, the larger is favoured, so that one opened by mistake does not grow."""


class Placer:
    def __init__(
        self, type: str, dossiers: Shelf[Dossier], open: OpenIncidents, scorer: Scorer, horizon_days: int
    ) -> None:
        self._type = type
        self._dossiers = dossiers
        self._open = open
        self._scorer = scorer
        self._horizon = horizon_days

    def place(self, document: str, report: Report, entry: Entry, earlier: Entry | None) -> None:
        """Fill in the `placed` and `continued` of `entry`."""
        waiting = dict(enumerate(report.sightings))

        def join(number: int, incident: str) -> None:
            if number in waiting and len(entry.placed.get(incident, ())) < MOST_HOPPERS_TOGETHER:
                del waiting[number]
                entry.placed.setdefault(incident, []).append(number)

        # 1. A hopper that survives an update stays where it is, even in a closed incident.
        if earlier:
            in_reach = {id for id in earlier.placed if self._is_in_reach(id, document, entry.day)}
            for number, incident in _survivors(report, earlier):
                if incident in in_reach:
                    join(number, incident)

        # 2. The others join their best open incident, or the continuation of a full one.
        sequels: dict[str, str] = {}
        for number, profile in self._matches(report, waiting, entry):
            incident = sequels.get(profile.id, profile.id)
            siblings = (report.sightings[other].facts.place for other in entry.placed.get(incident, ()))
            if number not in waiting or any(
                is_elsewhere(waiting[number].facts.place, each) for each in siblings
            ):
                continue
            if profile.is_full and profile.id not in sequels:
                incident = sequels[profile.id] = self._new_id(document, waiting[number])
                entry.continued[incident] = profile.id
            join(number, incident)

        # 3. The rest open one each.
        for number, sighting in list(waiting.items()):
            join(number, self._new_id(document, sighting))
        for numbers in entry.placed.values():
            numbers.sort()

    def _is_in_reach(self, incident: str, document: str, day: int) -> bool:
        filings = self._dossiers[incident].filings
        return all(abs(day - filings[id].day) <= self._horizon for id in filings if id != document)

    def _matches(
        self, report: Report, waiting: dict[int, Sighting], entry: Entry
    ) -> list[tuple[int, Profile]]:
        """Each sighting, by number, with each incident that it could join. The best pairs come first."""
        search = self._open.search(report.gist, entry.day, self._scorer.least_hits)
        known: dict[str, tuple[Profile, float]] = {}
        matches = []
        for number, sighting in waiting.items():
            for id in search(sighting):
                if id in entry.placed:  # it would match the document's own earlier version
                    continue
                if id not in known:
                    profile = self._open[id]
                    known[id] = profile, likeness(report.gist, profile.gist, profile.size)
                profile, gist = known[id]
                if (margin := self._scorer.margin(self._type, sighting, profile, gist)) > 0:
                    matches.append((margin + PULL * log(profile.size), number, profile))
        matches.sort(key=itemgetter(0), reverse=True)
        return [(number, profile) for _, number, profile in matches]

    def _new_id(self, document: str, sighting: Sighting) -> str:
        """From what opened the incident, so that the same input gives the same ids anywhere."""
        seed = "\0".join([self._type, document, sighting.hopper, sighting.facts.sentence])
        ids = (hashlib.blake2b(f"{n}\0{seed}".encode(), digest_size=10).hexdigest() for n in count())
        return next(id for id in ids if self._dossiers.get(id) is None)


def _survivors(report: Report, earlier: Entry) -> Iterator[tuple[int, str]]:
    """Each sighting that the earlier version also had, and its incident. Hopper ids shift with any edit."""
    old = earlier.report.sightings if earlier.report else []
    incidents = {number: id for id, numbers in earlier.placed.items() for number in numbers}
    by_wording: dict[tuple[str, str], list[int]] = {}
    for was in reversed(range(len(old))):
        by_wording.setdefault((old[was].facts.sentence, old[was].facts.trigger), []).append(was)

    reworded = []
    for now, sighting in enumerate(report.sightings):
        if same := by_wording.get((sighting.facts.sentence, sighting.facts.trigger)):
            yield now, incidents.pop(same.pop())
        else:
            reworded.append(now)

    pairs = [
        (-alike, now, was)
        for now in reworded
        for was in range(now - REVISION_REACH, now + REVISION_REACH + 1)
        if was in incidents and (alike := _resemblance(report.sightings[now], old[was])) >= SAME_HOPPER
    ]
    unmatched = set(reworded)
    for _, now, was in sorted(pairs):
        if now in unmatched and was in incidents:
            unmatched.remove(now)
            yield now, incidents.pop(was)


def _resemblance(one: Sighting, other: Sighting) -> float:
    context, names = likeness(one.context, other.context), likeness(one.names, other.names)
    return 0.5 * context + 0.3 * names + 0.2 * likeness(one.triggers, other.triggers)
