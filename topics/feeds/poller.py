"""Polls one feed, and sends its new and changed items."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec
from yarl import URL

from ..admission import derive_id, to_document
from ..dates import instant
from ..errors import HopperdError, RejectedDocumentError
from ..records import Document
from ..sources.feed_files import parse_feed
from ..sources.html_files import read_page
from . import metrics
from .memory import FeedState, ItemState, Memory
from .settings import FeedSettings
from .web import FetchError, Web

PAGE_TRIES = 4
MAX_BACKOFF_SECONDS = 3600

log = logging.getLogger(__name__)


@dataclass
class Poller:
    url: str
    settings: FeedSettings
    max_text_bytes: int
    web: Web
    memory: Memory
    deliver: Callable[[Document], Awaitable[None]]
    """Returns once Kafka has the document, or raises."""
    failures: int = 0
    name: str = field(init=False)
    """The address without a password or a query, either of which may be a secret."""

    def __post_init__(self) -> None:
        url = URL(self.url)
        self.name = f"{url.host_port_subcomponent}{url.path}"
        if url.query_string or url.user:
            self.name += f"#{derive_id(self.url)[:6]}"
        self._key = derive_id(self.url)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self.memory.feed(self._key).not_before - time.time())
            await self.poll()
            await asyncio.sleep(pause(self.settings.interval_seconds, self.failures))

    async def poll(self) -> bool:
        """Whether it worked. No fault of one feed leaves this method."""
        try:
            outcome = await self._poll()
        except FetchError as error:
            if error.retry_after:
                state = self.memory.feed(self._key)._replace(not_before=time.time() + error.retry_after)
                self.memory.note_feed(self._key, state)
            return self._failed(error.outcome, error)
        except RejectedDocumentError as error:
            return self._failed("not_a_feed", error)
        except HopperdError as error:
            return self._failed("kafka", error)
        except Exception as error:
            log.exception("Feed %s could not be handled", self.name)
            return self._failed("error", error)
        self.failures = 0
        metrics.POLLS.labels(self.name, outcome).inc()
        metrics.UP.labels(self.name).set(1)
        metrics.LAST_SUCCESS.labels(self.name).set_to_current_time()
        return True

    def _failed(self, outcome: str, error: Exception) -> bool:
        self.failures += 1
        metrics.POLLS.labels(self.name, outcome).inc()
        metrics.UP.labels(self.name).set(0)
        log.warning("Feed %s failed: %s", self.name, error)
        return False

    async def _poll(self) -> str:
        known = self.memory.feed(self._key)
        if (rest := known.not_before - time.time()) > 1:
            raise FetchError("resting", f"the host asked for {rest:.0f} s more of rest")
        conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.modified}
        response = await self.web.get_feed(self.url, {name: v for name, v in conditions.items() if v})
        if response.status == 304:
            return "not_modified"
        items, _ = await asyncio.to_thread(
            parse_feed,
            response.body,
            url=self.url,
            base=str(response.url.with_user(None)),
            content_type=response.headers.get("Content-Type", ""),
        )
        listed = self._latest_versions(items)
        # Feeds list the newest first.
        settled = [await self._send(item, listing) for item, listing in reversed(listed.values())]
        self.memory.forget_old(self._key, listed)
        # Saved any sooner, these would have the next poll answered with 304 while items are still owed.
        validators = FeedState(response.headers.get("ETag"), response.headers.get("Last-Modified"))
        self.memory.note_feed(self._key, validators if all(settled) else FeedState())
        return "ok"

    def _latest_versions(self, items: list[dict[str, Any]]) -> dict[str, tuple[dict[str, Any], Document]]:
        """One version of each item, or an item that is listed twice would seem to change at every poll."""
        latest: dict[str, tuple[dict[str, Any], Document]] = {}
        for item in items:
            # The daemon applies the size limit, and keeps what is over it in `dead`.
            listing = _document(item | {"text": item["text"] or item["url"] or "-"})
            if listing.id not in latest or _is_newer(listing, latest[listing.id][1]):
                latest[listing.id] = item, listing
        return latest

    async def _send(self, item: dict[str, Any], listing: Document) -> bool:
        """Whether nothing more is owed for this item."""
        known = self.memory.item(self._key, listing.id)
        digest = _digest(listing.text, listing.url, listing.updated)
        if known.listing == digest and not known.tries_left:
            return True
        tries_left = 0
        if self.settings.full_text and item["url"]:
            try:
                item = await self._with_article(item)
                metrics.PAGES.labels(self.name, "ok").inc()
            except FetchError as error:
                log.warning("Using the feed's own text for %r: %s", item["url"], error)
                metrics.PAGES.labels(self.name, error.outcome).inc()
                if error.passing:
                    tries = known.tries_left if known.listing == digest else PAGE_TRIES
                    tries_left = tries if error.outcome == "resting" else tries - 1
        sent = known.document
        try:
            document = _document(item)
            if (content := _digest(document.text, document.url)) != sent:
                await self.deliver(document)
                log.info("Sent %r from %s", document.title or document.id, self.name)
                metrics.ITEMS.labels(self.name, "changed" if sent else "new").inc()
                sent = content
        except RejectedDocumentError as error:
            log.warning("Item %r of %s was not sent: %s", item["url"] or listing.id, self.name, error)
            metrics.ITEMS.labels(self.name, "rejected").inc()
        self.memory.note_item(self._key, listing.id, ItemState(digest, sent, tries_left))
        return not tries_left

    async def _with_article(self, item: dict[str, Any]) -> dict[str, Any]:
        response = await self.web.get_page(item["url"])
        content_type = response.headers.get("Content-Type", "text/html")
        if "html" not in content_type.lower():
            raise FetchError("no_article", f"it is {content_type!r}, not HTML")
        try:
            page = await asyncio.to_thread(
                read_page, response.body, url=item["url"], content_type=content_type
            )
            full = item | {
                "text": max(page["text"], item["text"], key=len),  # a paywall shows less than the feed
                "title": item["title"] or page["title"],
                "date": item["date"] or page["date"],
            }
            to_document(full, max_text_bytes=self.max_text_bytes)
        except RejectedDocumentError as error:
            raise FetchError("no_article", error.detail) from error
        return full


def pause(interval: float, failures: int) -> float:
    """Seconds until the next poll. The jitter keeps feeds from falling into step."""
    backed_off = min(interval * 2.0 ** min(failures, 20), max(interval, MAX_BACKOFF_SECONDS))
    return backed_off * random.uniform(1, 1.1)


def _document(item: dict[str, Any]) -> Document:
    return to_document(item, max_text_bytes=2**31)


def _is_newer(one: Document, other: Document) -> bool:
    date, other_date = one.updated or one.date, other.updated or other.date
    return bool(date and other_date and instant(date) > instant(other_date))


def _digest(*parts: str | None) -> str:
    return derive_id(msgspec.json.encode(parts).decode())
