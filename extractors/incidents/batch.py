"""Linking without a broker: the daemon's steps for every type, in one process."""

import sqlite3
import time
from collections.abc import Iterable, Iterator

from msgspec.json import decode, encode

from ...topics.incidents import Incident
from ...topics.records import EventsRecord, HoppersRecord
from .ledger import Arrival
from .linker import Changes, Linker
from .reports import Report, make_reports
from .scorer import Scorer
from .settings import IncidentSettings


class Incidents:
    """State waits in a temporary file, not in memory, until `close`. Undated documents count as today's."""

    def __init__(self, settings: IncidentSettings | None = None, scorer: Scorer | None = None) -> None:
        self._settings = settings or IncidentSettings()
        self._scorer = scorer
        self._started = int(time.time() * 1000)
        self._added = 0
        self._linkers: dict[str, Linker] = {}
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("""
            CREATE TABLE state (key TEXT PRIMARY KEY, value BLOB);
            CREATE TABLE types (document TEXT PRIMARY KEY, types BLOB);
            CREATE TABLE records (id TEXT UNIQUE, record BLOB);
        """)

    def add(self, events: EventsRecord, hoppers: HoppersRecord) -> list[Changes]:
        """Link a document's hoppers, in place of those of any earlier document with its id."""
        return self.apply(events.id, make_reports(events, hoppers))

    def apply(self, document: str, reports: dict[str, Report]) -> list[Changes]:
        """No reports retract the document."""
        row = self._db.execute("SELECT types FROM types WHERE document = ?", [document]).fetchone()
        self._db.execute("REPLACE INTO types VALUES (?, ?)", [document, encode(list(reports))])
        self._added += 1
        arrival = Arrival(self._started, self._added)
        steps = [
            self._linker(type).apply(document, reports.get(type), arrival)
            for type in dict.fromkeys([*reports, *(decode(row[0]) if row else ())])
        ]
        self._db.executemany(
            "INSERT INTO records VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2",
            [(incident.id, encode(incident)) for changes in steps for incident in changes.updated],
        )
        removed = [(id,) for changes in steps for id in changes.removed]
        self._db.executemany("DELETE FROM records WHERE id = ?", removed)
        return steps

    def records(self) -> Iterator[Incident]:
        """What the compacted topic would hold, in the order in which the incidents opened."""
        for (record,) in self._db.execute("SELECT record FROM records ORDER BY rowid"):
            yield decode(record, type=Incident)

    def close(self) -> None:
        self._db.close()

    def _linker(self, type: str) -> Linker:
        if type not in self._linkers:
            self._linkers[type] = Linker(type, _Table(self._db), self._settings, self._scorer)
        return self._linkers[type]


class _Table:
    """A `ledger.Store`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, key: str, value: bytes) -> None:
        self._db.execute("REPLACE INTO state VALUES (?, ?)", [key, value])

    def delete(self, key: str) -> None:
        self._db.execute("DELETE FROM state WHERE key = ?", [key])

    def keys_under(self, prefix: str) -> Iterable[str]:
        query = "SELECT key FROM state WHERE key >= ?1 AND key < ?1 || char(0x10FFFF)"
        return [key for (key,) in self._db.execute(query, [prefix])]
