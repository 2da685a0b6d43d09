"""Web pages: the article without what surrounds it, and the date that the page declares for it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import trafilatura
from lxml.html import HtmlElement
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from ..dates import UnreadDateError, read_date
from ..errors import RejectedDocumentError
from .items import Found, ReadOptions, Row
from .streams import Member, read_whole

_FURNITURE = re.compile(r"cookie|consent|gdpr|onetrust|(^| )(menu|navbar|navigation|dialog)( |$)", re.I)
_NOTICE = re.compile(
    r"\b(we|(this|our) (web)?site)( and our partners)? uses? cookies\b|^please enable (javascript|cookies)",
    re.I,
)
_PUBLISHED = re.compile(r"(article:)?published(_time)?|datepublished|pub(lish)?[_-]?date|(dc\.)?date", re.I)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_BYLINE_DATES = (
    "//time[@pubdate or @itemprop='datePublished']/@datetime",
    "//article//time[not(ancestor::aside)]/@datetime | //main//time[not(ancestor::aside)]/@datetime",
    "//article//*[contains(@class, 'date') or contains(@class, 'publish') or self::time]/text()",
)


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    yield Row(member.name, read_page(read_whole(member.stream), encoding=options.encoding))


def read_page(
    page: bytes, *, url: str | None = None, content_type: str | None = None, encoding: str = "utf-8"
) -> dict[str, Any]:
    """A raw document. `encoding` is for a page that declares none."""
    # Left to guess, it would take one stray byte for proof that a page is not UTF-8.
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(page)
    _, markup = html_to_unicode(f"text/html; charset={declared or encoding.removesuffix('-sig')}", page)
    tree = trafilatura.load_html(markup)
    if tree is None:
        tree = trafilatura.load_html(f"<html><body>{markup}</body></html>")
    text = None
    if tree is not None:
        # Its date is not used: it takes any that it can find, in scripts and copyright lines too.
        about = trafilatura.extract_metadata(tree, url, date_config={"extensive_search": False})
        date = _published(tree)
        _drop_furniture(tree)
        text = trafilatura.extract(tree, url, include_comments=False, include_tables=False, fast=True)
    paragraphs = [line for line in (text or "").splitlines() if line.strip() and not _NOTICE.search(line)]
    if not paragraphs or paragraphs == [about.title]:
        raise RejectedDocumentError(
            "no_text", "The page holds no article: if scripts build it, save it from a browser."
        )
    url = url or about.url
    source = about.sitename or host_of(url)
    return {"text": "\n\n".join(paragraphs), "title": about.title, "date": date, "url": url, "source": source}


def host_of(url: str | None) -> str | None:
    with suppress(ValueError):
        return urlsplit(url or "").hostname
    return None


def _drop_furniture(tree: HtmlElement) -> None:
    """Trafilatura falls back on menus and notices when the article is short or missing."""
    for element in tree.xpath("//body//*[@id or @class or @role or self::nav or self::footer]"):
        names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
        suspect = element.tag in ("nav", "footer") or _FURNITURE.search(names)
        if suspect and not element.xpath("self::article | self::main | .//article | .//main"):
            element.drop_tree()


def _published(tree: HtmlElement) -> str | None:
    candidates = [
        meta.get("content")
        for meta in tree.iter("meta")
        if _PUBLISHED.fullmatch(meta.get("property") or meta.get("name") or meta.get("itemprop") or "")
    ]
    # JSON-LD sits in a script element, but it is the publisher's statement about the story, not code.
    for linked_data in tree.xpath("//script[@type='application/ld+json']/text()"):
        candidates += _LINKED_DATA_DATE.findall(linked_data)
    candidates += [value for path in _BYLINE_DATES for value in tree.xpath(path)[:3]]
    for candidate in candidates:
        with suppress(UnreadDateError):
            if date := read_date(candidate):
                return date
    return None
