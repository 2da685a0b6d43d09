"""What has been sent from each feed, in an SQLite file that outlives restarts."""

import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import HopperdError

FORMAT = 1
KEEP_SECONDS = 90 * 24 * 3600
"""How long an item is remembered after it has left its feed."""

_TABLES = f"""
CREATE TABLE IF NOT EXISTS feeds (feed TEXT PRIMARY KEY, etag TEXT, modified TEXT, not_before REAL);
CREATE TABLE IF NOT EXISTS items (
    feed TEXT, id TEXT, listing TEXT, document TEXT, tries_left INTEGER, seen REAL, PRIMARY KEY (feed, id)
);
PRAGMA user_version = {FORMAT};
"""


class FeedState(NamedTuple):
    etag: str | None = None
    modified: str | None = None
    not_before: float = 0
    """Seconds since 1970, from a Retry-After header."""


class ItemState(NamedTuple):
    listing: str = ""
    """A digest of the item as the feed listed it."""
    document: str = ""
    """A digest of what Kafka has."""
    tries_left: int = 0
    """For a page that could not be fetched yet."""


class Memory:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path, isolation_level=None)
            (found,) = self._db.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise HopperdError(f"{path} has format {found}, and this release reads {FORMAT}: upgrade it.")
            self._db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_TABLES}")
        except (OSError, sqlite3.Error) as error:
            raise HopperdError(
                f"Cannot use {path} ({error}): set state_dir to a folder that this user can write, "
                "or delete the file, which sends the feeds' current items again."
            ) from error

    def feed(self, feed: str) -> FeedState:
        row = self._db.execute(
            "SELECT etag, modified, not_before FROM feeds WHERE feed = ?", [feed]
        ).fetchone()
        return FeedState(*row or ())

    def note_feed(self, feed: str, state: FeedState) -> None:
        self._db.execute("REPLACE INTO feeds VALUES (?, ?, ?, ?)", [feed, *state])

    def item(self, feed: str, id: str) -> ItemState:
        query = "SELECT listing, document, tries_left FROM items WHERE feed = ? AND id = ?"
        return ItemState(*self._db.execute(query, [feed, id]).fetchone() or ())

    def note_item(self, feed: str, id: str, state: ItemState) -> None:
        self._db.execute("REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?)", [feed, id, *state, time.time()])

    def forget_old(self, feed: str, still_listed: Iterable[str]) -> None:
        now = time.time()
        touched = [(now, feed, id) for id in still_listed]
        self._db.executemany("UPDATE items SET seen = ? WHERE feed = ? AND id = ?", touched)
        self._db.execute("DELETE FROM items WHERE feed = ? AND seen < ?", [feed, now - KEEP_SECONDS])

    def close(self) -> None:
        self._db.close()
