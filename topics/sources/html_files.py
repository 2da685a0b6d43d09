"""Web pages: the article without what surrounds it, and the date that the page declares for it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import webencodings
from lxml.html import HtmlElement

from ..dates import UnreadDateError, read_date
from ..errors import RejectedDocumentError
from .items import Found, ReadOptions, Row
from .streams import Member, blaming_the_input, read_whole

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, for a downloader that is not used
    import trafilatura

_CHARSET = re.compile(r"""<meta\s[^<>]*charset\s*=\s*["']?([\w-]+)""", re.I)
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
    page = read_page(read_whole(member.stream), content_type="", encoding=options.encoding)
    yield Row(member.name, page | {"file": member.file_name})


def read_page(
    page: bytes, *, content_type: str, url: str | None = None, encoding: str = ""
) -> dict[str, Any]:
    """A raw document. `encoding` is for a page that declares none."""
    declared = _CHARSET.search(f"<meta {content_type}>{page[:4096].decode('latin-1')}")
    codec = webencodings.lookup(declared[1] if declared else encoding) or webencodings.UTF8
    markup, _ = webencodings.decode(page, codec)
    with blaming_the_input():
        # Trafilatura refuses a page that leaves out its optional outer tags.
        tree = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
        if tree is None:
            raise _no_article()
        # Its date is not used: it takes any that it can find, in scripts and copyright lines too.
        about = trafilatura.extract_metadata(tree, url, date_config={"extensive_search": False})
        date = _published(tree)
        _drop_furniture(tree, about.title)
        text = trafilatura.extract(tree, url, include_comments=False, fast=True)
    paragraphs = [line for line in (text or "").splitlines() if line.strip() and not _NOTICE.search(line)]
    if not paragraphs or paragraphs == [about.title]:
        raise _no_article()
    url = url or about.url
    source = about.sitename or host_of(url)
    return {"text": "\n\n".join(paragraphs), "title": about.title, "date": date, "url": url, "source": source}


def _no_article() -> RejectedDocumentError:
    return RejectedDocumentError(
        "no_text", "The page holds no article: if scripts build it, save it from a browser."
    )


def host_of(url: str | None) -> str | None:
    with suppress(ValueError):
        return urlsplit(url or "").hostname
    return None


def _drop_furniture(tree: HtmlElement, title: str | None) -> None:
    """Trafilatura falls back on menus and notices when the article is short or missing."""
    for element in tree.xpath("//body//*[@id or @class or @role or self::nav or self::footer]"):
        names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
        suspect = element.tag in ("nav", "footer") or _FURNITURE.search(names)
        if suspect and not _holds_story(element, title):
            element.drop_tree()


def _holds_story(element: HtmlElement, title: str | None) -> bool:
    """A wrapper of the whole page may have a class such as "has-cookie-banner"."""
    headings = [" ".join(heading.text_content().split()) for heading in element.iter("h1")]
    return title in headings or bool(element.xpath("descendant-or-self::main | descendant-or-self::article"))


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
