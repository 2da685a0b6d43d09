"""RSS and Atom, from a file or from the network."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

import feedparser
from feedparser.encodings import convert_to_utf8

from ..admission import derive_id
from ..errors import RejectedDocumentError
from .html_files import host_of
from .items import BadRecord, Found, ReadOptions, Row
from .streams import Member, blaming_the_input, read_whole, refuse_entities

_TAG = re.compile(r"<[^<>]*>")  # enough, once feedparser has cleaned the markup
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote|figcaption)\b[^<>]*>", re.I)


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    items, fault = parse_feed(read_whole(member.stream))
    yield from (Row(f"{member.name}, item {number}", item) for number, item in enumerate(items, 1))
    if fault:
        detail = f"The feed is not well-formed ({fault}), so items may be missing or garbled: mend it there."
        yield BadRecord(member.name, "unreadable", detail)


def parse_feed(
    data: bytes, *, url: str = "", base: str = "", content_type: str = "application/xml"
) -> tuple[list[dict[str, Any]], str | None]:
    """The feed's items as raw documents, and what is wrong with its XML if they had to be salvaged.

    `url` is the address that was asked for, and `base` the one that answered.
    """
    data = convert_to_utf8({"content-type": content_type}, data.lstrip(), {})
    refuse_entities(data)
    headers = {"content-type": "application/xml; charset=utf-8"}
    with blaming_the_input():
        parsed = feedparser.parse(io.BytesIO(data), response_headers=headers, resolve_relative_uris=False)
    if not parsed.get("version") and not parsed.entries:
        raise RejectedDocumentError("unreadable", "This is not an RSS or Atom feed: check its address.")
    home = url or parsed.feed.get("link") or parsed.feed.get("title", "")
    source = _text_of(parsed.feed.get("title_detail")) or host_of(home)
    items = [_item(entry, home, base or home) | {"source": source} for entry in parsed.entries]
    return items, str(parsed.bozo_exception) if parsed.bozo else None


def _item(entry: Any, home: str, base: str) -> dict[str, Any]:
    title = _text_of(entry.get("title_detail"))
    bodies = map(_text_of, [*entry.get("content", []), entry.get("summary_detail")])
    link = _link(entry, base)
    # A guid outlives a change of address, but a bare one such as "17" is unique only within its feed.
    guid = entry.get("id", "")
    name = (guid if ":" in guid else f"{home}#{guid}") if guid else link or f"{home}#{title}"
    updated = dict.get(entry, "updated")  # the entry's own lookup falls back on `published`
    return {
        "id": derive_id(name) if guid or link or title else None,
        "title": title,
        "text": max(bodies, key=len) or title,
        "url": link,
        "date": entry.get("published") or updated,
        "updated": updated,
    }


def _link(entry: Any, base: str) -> str | None:
    link = entry.get("link")
    if not link or (link == entry.get("id") and not host_of(link)):  # a bare guid, taken for a link
        return None
    try:
        return urljoin(base, link)
    except ValueError:
        return None


def _text_of(detail: Any) -> str:
    if not detail:
        return ""
    if "html" not in detail.type:
        return str(detail.value).strip()
    paragraphs = (" ".join(html.unescape(_TAG.sub("", part)).split()) for part in _BREAK.split(detail.value))
    return "\n\n".join(filter(None, paragraphs))
