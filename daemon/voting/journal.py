"""One partition of the voter's state. The `voter-state` topic is the truth; a SQLite file is its cache."""

import asyncio
import hashlib
import logging
import sqlite3
from collections.abc import Iterable
from contextlib import aclosing
from pathlib import Path

from ...topics.specs import STATE
from ..stages.contract import Link, Record

FORMAT = 1

log = logging.getLogger(__name__)


class Journal:
    """A `window.Store` whose changes are seen at once, and last only after `save`."""

    def __init__(self, folder: Path, link: Link, partition: int) -> None:
        self._link = link
        self._partition = partition
        self._unsaved: dict[str, bytes | None] = {}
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
        self._unsaved[key] = value

    def delete(self, key: str) -> None:
        self._unsaved[key] = None

    def keys_under(self, prefix: str) -> Iterable[str]:
        """Of the saved keys only."""
        query = "SELECT key FROM entries WHERE key >= ?1 AND key < ?1 || char(0x10FFFF)"
        return [key for (key,) in self._db.execute(query, [prefix])]

    async def save(self) -> None:
        """Wait until Kafka has each write, in order, and then the deletions."""
        changes, self._unsaved = self._unsaved, {}
        saved = [await self._send(key, value) for key, value in changes.items() if value is not None]
        saved += await asyncio.gather(*(self._send(key, None) for key in changes if changes[key] is None))
        self._cache(sorted(saved, key=lambda record: record.position.offset))

    async def restore(self) -> None:
        """Bring the cache up to the end of the topic."""
        checkpoint = self._db.execute("SELECT offset, digest FROM checkpoint").fetchone()
        if checkpoint and not await self._topic_holds(*checkpoint):
            checkpoint = None  # the cache is of another cluster, a recreated topic, or long ago
        if checkpoint is None:
            with self._db:
                self._db.execute("DELETE FROM entries")
                self._db.execute("DELETE FROM checkpoint")
        async for records in self._link.read(STATE, self._partition, checkpoint[0] + 1 if checkpoint else 0):
            self._cache(records)

    async def _topic_holds(self, offset: int, digest: bytes) -> bool:
        async with aclosing(self._link.read(STATE, self._partition, offset)) as batches:
            async for first, *_ in batches:
                return first.position.offset == offset and _digest(first) == digest
        return False

    async def _send(self, key: str, value: bytes | None) -> Record:
        position = await self._link.send(STATE, key, value, partition=self._partition)
        return Record(position, key.encode(), value)

    def _cache(self, records: list[Record]) -> None:
        if not records:
            return
        with self._db:
            for record in records:
                key = (record.key or b"").decode()
                if record.value is None:
                    self._db.execute("DELETE FROM entries WHERE key = ?", [key])
                else:
                    self._db.execute("REPLACE INTO entries VALUES (?, ?)", [key, record.value])
            last = records[-1]
            self._db.execute(
                "REPLACE INTO checkpoint VALUES (0, ?, ?)", [last.position.offset, _digest(last)]
            )


def _digest(record: Record) -> bytes:
    return hashlib.sha256((record.key or b"") + b"\0" + (record.value or b"")).digest()


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.executescript("""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA cache_size = -256;
        CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB);
        CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, offset INTEGER, digest BLOB);
    """)
    return db
