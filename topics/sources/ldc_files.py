"""The Linguistic Data Consortium's newswire SGML and forum XML, many documents a file.

Much of it is not well-formed, and TAC's offsets count the markup too, so no XML parser will do.
"""

import html
import re
from collections.abc import Iterator
from pathlib import PurePath

from ..errors import RejectedDocumentError
from .items import BadRecord, Found, Origin, Piece, ReadOptions, Row
from .streams import (
    MAX_RECORD_BYTES,
    Member,
    damaged,
    more_for,
    record_too_large,
    refuse_entities,
    require_decoded,
)

_OPENING = re.compile(r"<doc(?:\s[^<>]*)?>", re.I)
_BOUNDARY = re.compile(r"</doc\s*>|(?=<doc[\s>])", re.I)
_TAG = re.compile(r"<(/?)([A-Za-z_][\w:.-]*)(?:\s[^<>]*?)?(/?)>|<[!?][^<>]*>")
_ENTITY_OR_TEXT = re.compile(r"&#?\w{1,10};|[^&]+|&")
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "img"})
_NOT_STORY = frozenset(
    {"docid", "docno", "doctype", "date_time", "datetime", "dateline", "author", "keyword", "slug", "header"}
    | {"trailer", "poster", "postdate", "endtime", "quote"}  # TAC annotates nothing that a post quotes
)
_DATE_IN_ID = re.compile(r"(?<!\d)((?:19|20)\d\d[01]\d[0-3]\d)(?!\d)")


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    refuse_entities(member.head())
    chunks = member.chunks(options.encoding)
    buffer, offset, line, found_any = "", 0, 1, False
    while more := more_for(buffer, chunks):
        buffer += more
        position = 0
        while (start := _OPENING.search(buffer, position)) and (end := _BOUNDARY.search(buffer, start.end())):
            line += buffer.count("\n", position, start.start())
            markup = buffer[start.start() : end.end()]
            yield _document(markup, offset + start.start(), f"{member.name}:{line}", member.name)
            line, position, found_any = line + markup.count("\n"), end.end(), True
        buffer, offset = buffer[position:], offset + position
        if len(buffer) > MAX_RECORD_BYTES:
            raise record_too_large()
    if _OPENING.search(buffer):
        raise damaged("its last <DOC> is never closed")
    if not found_any:  # some forum threads are bare posts
        yield _document(buffer, 0, member.name, member.name)


def _document(markup: str, offset: int, place: str, file_name: str) -> Found:
    try:
        text, pieces = _story(require_decoded(markup), offset)
    except RejectedDocumentError as error:
        return BadRecord(place, error.reason, error.detail)
    name = _attribute(markup, "doc", "id") or _element(markup, "docid|docno")
    in_name = _DATE_IN_ID.search(name or "")
    date = (
        _element(markup, "date_?time") or _attribute(markup, "post", "datetime") or (in_name and in_name[1])
    )
    # A title that is not the first paragraph would be put before it, and move every offset.
    headline = _element(markup, "headline")
    opens = headline == " ".join(text.partition("\n\n")[0].split())
    values = {
        "id": name,
        "text": text,
        "title": headline if opens else None,
        "date": date,
        "dateline": _element(markup, "dateline"),
    }
    return Row(place, values, Origin(name or PurePath(file_name).stem, pieces))


def _story(markup: str, offset: int) -> tuple[str, list[Piece]]:
    parts: list[str] = []
    pieces: list[Piece] = []
    length = 0
    for paragraph in _paragraphs(markup):
        if parts:
            parts.append("\n\n")
            length += 2
        for start, end in paragraph:
            for token in _ENTITY_OR_TEXT.finditer(markup, start, end):
                part = html.unescape(token[0])
                pieces.append(Piece(length, length + len(part), offset + token.start(), offset + token.end()))
                parts.append(part)
                length += len(part)
    return "".join(parts), pieces


def _paragraphs(markup: str) -> Iterator[list[tuple[int, int]]]:
    """Each paragraph of the story as its stretches of `markup`, without white space at either end."""
    stretches: list[tuple[int, int]] = []
    position = hidden = 0
    for tag in _TAG.finditer(f"{markup}</end>"):
        if not hidden and (stretches or markup[position : tag.start()].strip()):
            stretches.append((position, tag.start()))
        position = tag.end()
        closing, name, empty = tag[1], (tag[2] or "").lower(), tag[3]
        if name in _NOT_STORY and not empty:
            hidden = max(0, hidden + (-1 if closing else 1))
        elif name == "post":  # a quote that is never closed ends with its post
            hidden = 0
        if name not in _INLINE and stretches:
            while not markup[slice(*stretches[-1])].strip():
                stretches.pop()
            start, end = stretches[0]
            stretches[0] = end - len(markup[start:end].lstrip()), end
            start, end = stretches[-1]
            stretches[-1] = start, start + len(markup[start:end].rstrip())
            yield stretches
            stretches = []


def _element(markup: str, names: str) -> str | None:
    found = re.search(rf"<(?:{names})(?:\s[^<>]*)?>([^<]*)", markup, re.I)
    return " ".join(html.unescape(found[1]).split()) if found else None


def _attribute(markup: str, element: str, name: str) -> str | None:
    found = re.search(rf"""<{element}\b[^<>]*?\s{name}\s*=\s*["']?([^"'<>\s]+)""", markup, re.I)
    return found[1] if found else None
