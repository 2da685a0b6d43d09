"""One partition of a stage's state. A compacted topic is the truth; a SQLite file is its cache."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from pathlib import Path

from ..topics.errors import HopperdError
from .stages.contract import Link, TooLargeError

FORMAT = 1

Change = tuple[str, bytes | None]

log = logging.getLogger(__name__)


class Journal:
    """A store whose changes are seen at once, and last only after `save`."""

    def __init__(self, folder: Path, link: Link, topic: str, partition: int) -> None:
        self._link = link
        self._topic = topic
        self._partition = partition
        self._unsaved: dict[str, bytes | None] = {}
        self.unsaved_bytes = 0
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"state-v{FORMAT}-{partition}.sqlite"
        try:
            self._db = _open(path)
        except sqlite3.DatabaseError as error:
            log.warning("Rebuilding %s from Kafka: %s", path, error)
            for file in folder.glob(f"{path.name}*"):
                file.unlink()
            self._db = _open(path)

    def close(self) -> None:
        self._db.close()

    def get(self, key: str) -> bytes | None:
        if key in self._unsaved:
            return self._unsaved[key]
        row = self._db.execute("SELECT value FROM entries WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, key: str, value: bytes) -> None:
        self._forget_unsaved(key)
        self._unsaved[key] = value
        self.unsaved_bytes += len(value)

    def delete(self, key: str) -> None:
        self._forget_unsaved(key)
        if self._db.execute("SELECT 1 FROM entries WHERE key = ?", [key]).fetchone():
            self._unsaved[key] = None

    def keys_under(self, prefix: str) -> Iterable[str]:
        query = "SELECT key FROM entries WHERE key >= ?1 AND key < ?1 || char(0x10FFFF)"
        saved = [key for (key,) in self._db.execute(query, [prefix]) if key not in self._unsaved]
        unsaved = [
            key for key, value in self._unsaved.items() if value is not None and key.startswith(prefix)
        ]
        return sorted(saved + unsaved)

    async def save(self) -> None:
        """Wait until Kafka has the changes: all at once, if they fit one batch of records.

        If they do not, the writes go first, in order, and then the deletions.
        """
        changes = sorted(self._unsaved.items(), key=lambda change: change[1] is None)
        self._unsaved, self.unsaved_bytes = {}, 0
        await self._write(changes)

    async def save_ahead(self, key: str, value: bytes) -> None:
        """Make one write last, and leave the others unsaved."""
        self._forget_unsaved(key)
        await self._write([(key, value)])

    async def restore(self) -> None:
        """Bring the cache up to the end of the topic."""
        checkpoint = self._db.execute("SELECT offset, digest FROM checkpoint").fetchone()
        if checkpoint and await self._catch_up(*checkpoint):
            return
        with self._db:
            self._db.execute("DELETE FROM entries")
            self._db.execute("DELETE FROM checkpoint")
        async for records in self._link.read(self._topic, self._partition, 0):
            self._cache([((r.key or b"").decode(), r.value) for r in records], records[-1].position.offset)

    async def _catch_up(self, offset: int, digest: bytes) -> bool:
        """False if the cache is of another cluster or a recreated topic, or compaction has passed it.

        Compaction drops old deletions, and a cache that missed them would keep what they deleted.
        """
        expected = offset
        async with aclosing(self._link.read(self._topic, self._partition, offset)) as batches:
            async for records in batches:
                changes = [((record.key or b"").decode(), record.value) for record in records]
                if expected == offset and _digest(changes[0]) != digest:
                    return False
                expected += len(records)
                if records[-1].position.offset != expected - 1:
                    return False
                self._cache(changes, expected - 1)
        return expected > offset

    def _forget_unsaved(self, key: str) -> None:
        self.unsaved_bytes -= len(self._unsaved.pop(key, None) or b"")

    async def _write(self, changes: Sequence[Change]) -> None:
        if not changes:
            return
        try:
            self._cache(changes, await self._link.append(self._topic, self._partition, changes))
        except TooLargeError as error:  # the topic is set up wrongly, which is no fault of a document
            raise HopperdError(error.detail) from error

    def _cache(self, changes: Sequence[Change], last_offset: int) -> None:
        with self._db:
            for key, value in changes:
                if value is None:
                    self._db.execute("DELETE FROM entries WHERE key = ?", [key])
                else:
                    self._db.execute("REPLACE INTO entries VALUES (?, ?)", [key, value])
            self._db.execute("REPLACE INTO checkpoint VALUES (0, ?, ?)", [last_offset, _digest(changes[-1])])


def _digest(change: Change) -> bytes:
    key, value = change
    return hashlib.sha256(key.encode() + b"\0" + (value or b"")).digest()


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, check_same_thread=False)  # a stage's work runs in a thread, one at a time
    db.executescript("""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA cache_size = -256;
        CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB);
        CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, offset INTEGER, digest BLOB);
    """)
    return db
