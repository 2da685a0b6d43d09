"""What the page knows: the recent end of the three output topics."""

from typing import Any

from ...topics.errors import HopperdError
from ...topics.incidents import Incident
from ...topics.records import EventsRecord, HoppersRecord
from ...topics.specs import EVENTS, HOPPERS, INCIDENTS
from ..tailing import Stored, decoded
from .article import Article
from .recent import Held, Recent

MAX_ARTICLES = 2_000
MAX_INCIDENTS = 10_000
MAX_TOPIC_BYTES = 32_000_000


class View:
    def __init__(self) -> None:
        self.articles = Recent[EventsRecord](MAX_ARTICLES, MAX_TOPIC_BYTES)
        # These are a little larger, and must not run out before their articles do.
        self.hoppers = Recent[HoppersRecord](MAX_ARTICLES, MAX_TOPIC_BYTES * 3 // 2)
        self.incidents = Recent[Incident](MAX_INCIDENTS, MAX_TOPIC_BYTES)
        self.topics: dict[str, Recent[Any]] = {
            EVENTS: self.articles,
            HOPPERS: self.hoppers,
            INCIDENTS: self.incidents,
        }
        self.skipped = 0
        self.skipped_because = ""

    def apply(self, topic: str, stored: Stored) -> None:
        """What cannot be read still outdates the earlier record of its key."""
        recent = self.topics[topic]
        if stored.value is None:
            recent.remove(stored.id)
            return
        try:
            record = decoded(topic, stored.value)
            if record.id != stored.id:
                raise ValueError("its key is not its id")
        except (HopperdError, ValueError) as error:
            recent.remove(stored.id)
            self.skipped += 1
            is_foreign = isinstance(error, ValueError)
            self.skipped_because = f"hopperd did not write it ({error!s:.200})." if is_foreign else str(error)
        else:
            recent.put(stored.id, Held(record, stored.timestamp, len(stored.value)))

    def article(self, id: str) -> Article | None:
        record = self.articles.get(id)
        if record is None:
            return None
        peers = (held.record for held in self.articles.newest_first() if held.record.models == record.models)
        extractors = {name for peer in peers for event in peer.events for name in event.votes}
        incidents = {
            member.hopper: held.record
            for held in reversed(self.incidents.newest_first())
            for member in held.record.members
            if member.document == id
        }
        return Article(record, self.hoppers.get(id), extractors, incidents)
