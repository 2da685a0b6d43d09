"""What is kept for good, outside memory: where each document's hoppers went, and each incident's members."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from msgspec import Struct, field
from msgspec.json import encode

from ...topics.wire import Envelope, decode
from .profiles import Pool
from .reports import Facts, Report, Sighting

Members = list[tuple[Report, Sighting]]
Stored = TypeVar("Stored", bound=Envelope)


class Store(Protocol):
    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, value: bytes) -> None: ...
    def delete(self, key: str) -> None: ...
    def keys_under(self, prefix: str) -> Iterable[str]: ...


class Shelf(Generic[Stored]):
    """The values of one shape, under one prefix of a store."""

    def __init__(self, store: Store, prefix: str, shape: type[Stored]) -> None:
        self._store, self._prefix, self._shape = store, prefix, shape

    def __getitem__(self, id: str) -> Stored:
        if (value := self.get(id)) is None:
            raise KeyError(self._prefix + id)
        return value

    def get(self, id: str) -> Stored | None:
        value = self._store.get(self._prefix + id)
        return None if value is None else decode(value, self._shape)

    def put(self, id: str, value: Stored) -> None:
        self._store.put(self._prefix + id, encode(value))

    def delete(self, id: str) -> None:
        self._store.delete(self._prefix + id)

    def ids(self) -> list[str]:
        return [key.removeprefix(self._prefix) for key in self._store.keys_under(self._prefix)]


class Arrival(Struct, frozen=True, array_like=True):
    """Where an input stands in its partition."""

    timestamp: int
    """Milliseconds since 1970."""
    offset: int

    def is_after(self, other: "Arrival") -> bool:
        # Either will do: a broker's clock can step back, and a recreated topic's offsets start over.
        return self.timestamp > other.timestamp or self.offset > other.offset


class Entry(Envelope, kw_only=True):
    """A document's latest report and what was decided about it."""

    arrival: Arrival
    step: int
    report: Report | None
    """None after a retraction."""
    seen: str
    day: int
    pool: Pool
    placed: dict[str, list[int]] = field(default_factory=dict)
    """The report's sightings, by number, in each incident."""
    continued: dict[str, str] = field(default_factory=dict)
    """For each incident that it opened to continue a full one, that one."""
    left: list[str] = field(default_factory=list)
    """The incidents that only its earlier version was in."""

    def members_in(self, incident: str) -> Members:
        report = self.report
        return [(report, report.sightings[n]) for n in self.placed.get(incident, ())] if report else []


class Filing(Struct, array_like=True):
    """One document's part in an incident."""

    step: int
    hoppers: list[str]
    seen: str
    day: int
    outlet: str | None
    title: str | None
    url: str | None
    story: int
    """Reprints share this number."""


class Dossier(Envelope, kw_only=True):
    """All that an incident's record is made from."""

    continues: str | None = None
    filings: dict[str, Filing] = field(default_factory=dict)
    """By document, the latest to arrive last."""
    stories: dict[int, bytes] = field(default_factory=dict)
    """The fingerprint of each."""
    latest: list[Facts] = field(default_factory=list)
    """Of the last members to arrive, in order of arrival."""
