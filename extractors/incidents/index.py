"""The incidents that are open to new members: capped in number, and searched in bounded time."""

from collections import Counter, OrderedDict
from collections.abc import Callable
from itertools import islice
from sys import intern
from typing import NamedTuple, get_args

from .ledger import Shelf
from .profiles import Pool, Profile
from .reports import Sighting
from .terms import Bag

GIST_KEYS = 10
CONTEXT_KEYS = 8
NAME_KEYS = 3
PROTAGONIST_HITS = 4
POSTINGS_READ = 24
CANDIDATES = 4


class Card(NamedTuple):
    pool: Pool
    first_day: int
    last_day: int
    keys: tuple[str, ...]


class OpenIncidents:
    """Profiles stay in the store. Memory holds an index, which is the same whether kept up or rebuilt."""

    def __init__(self, profiles: Shelf[Profile], horizon_days: int, capacity: int) -> None:
        self._profiles = profiles
        self.last_step = 0
        self._horizon = horizon_days
        self._capacity = capacity
        self._cards: dict[str, Card] = {}
        self._pools: dict[Pool, OrderedDict[str, None]] = {pool: OrderedDict() for pool in get_args(Pool)}
        self._postings: dict[int, dict[str, list[str]]] = {}
        stored = (profiles[id] for id in profiles.ids())
        for step, id, card in sorted((profile.step, profile.id, _card(profile)) for profile in stored):
            self._list(id, card, step)

    def __len__(self) -> int:
        return len(self._cards)

    def __contains__(self, id: str) -> bool:
        return id in self._cards

    def search(self, gist: Bag, day: int, least_hits: int) -> Callable[[Sighting], list[str]]:
        """For each hopper of a document, the incidents within the horizon that share the most key terms."""
        periods = range(self._period(day - self._horizon), self._period(day + self._horizon) + 1)
        in_reach = [self._postings[period] for period in periods if period in self._postings]

        def hits(keys: list[str]) -> list[str]:
            found: list[str] = []
            for postings in in_reach:
                for ids in filter(None, map(postings.get, keys)):
                    found += ids[: -POSTINGS_READ - 1 : -1]
            return found

        by_gist = hits([*islice(gist, GIST_KEYS)])

        def candidates(sighting: Sighting) -> list[str]:
            own = hits(_keys(sighting)) + PROTAGONIST_HITS * hits([*sighting.protagonists])
            counts = Counter(own + by_gist)
            ranked = sorted(
                [id for id, n in counts.items() if n >= least_hits], key=counts.__getitem__, reverse=True
            )
            return list(islice((id for id in ranked if self._reaches(self._cards[id], day)), CANDIDATES))

        return candidates

    def __getitem__(self, id: str) -> Profile:
        return self._profiles[id]

    def keep(self, profile: Profile) -> None:
        """Within one step, call this in the order of the ids."""
        self._profiles.put(profile.id, profile)
        self._unlist(profile.id)
        self._list(profile.id, _card(profile), profile.step)

    def close(self, id: str) -> None:
        if id in self._cards:
            self._profiles.delete(id)
            self._unlist(id)

    def trim(self) -> None:
        """Close the longest idle. No date counts here, and no pool can push out another's incidents."""
        for ids in self._pools.values():
            while len(ids) > self._capacity:
                self.close(next(iter(ids)))

    def _reaches(self, card: Card, day: int) -> bool:
        return card.last_day - self._horizon <= day <= card.first_day + self._horizon

    def _period(self, day: int) -> int:
        return day // (2 * self._horizon + 1)

    def _list(self, id: str, card: Card, step: int) -> None:
        self.last_step = max(self.last_step, step)
        self._cards[id] = card
        self._pools[card.pool][id] = None
        postings = self._postings.setdefault(self._period(card.first_day), {})
        for key in card.keys:
            postings.setdefault(key, []).append(id)

    def _unlist(self, id: str) -> None:
        if card := self._cards.pop(id, None):
            del self._pools[card.pool][id]
            period = self._period(card.first_day)
            postings = self._postings.get(period, {})
            for key in card.keys:
                postings[key].remove(id)
                if not postings[key]:
                    del postings[key]
            if not postings:
                self._postings.pop(period, None)


def _card(profile: Profile) -> Card:
    keys = dict.fromkeys(
        [*islice(profile.gist, GIST_KEYS), *_keys(profile), *islice(profile.protagonists, NAME_KEYS)]
    )
    return Card(profile.pool, profile.first_day, profile.last_day, tuple(map(intern, keys)))


def _keys(clues: Sighting | Profile) -> list[str]:
    return [*islice(clues.context, CONTEXT_KEYS), *islice(clues.names, NAME_KEYS)]
