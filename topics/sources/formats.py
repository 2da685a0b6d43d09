"""Which reader a file needs. Each is a module `FORMAT_files`, imported only when such a file turns up."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath

from ..errors import RejectedDocumentError
from .columns import USUAL_NAMES, columns_for
from .csv_files import find_header
from .items import Found, InputFormat, ReadOptions
from .streams import Member, refuse_entities

FORMATS: dict[str, InputFormat] = {
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("rss", "atom"), "feed"),
    **dict.fromkeys(("ldc", "sgm", "sgml"), "ldc"),
    "parquet": "parquet",
    "warc": "warc",
    "text": "text",
}
"""By file extension, or by the name that a user gives. LDC files may end in .txt, so that says nothing."""
_BY_FIRST_TAG: dict[str, InputFormat] = {
    **dict.fromkeys(("rss", "feed", "rdf:rdf"), "feed"),
    **dict.fromkeys(("doc", "post", "headline"), "ldc"),
    **dict.fromkeys(("html", "head", "body", "article", "div", "p", "h1"), "html"),
}
_PACKED = re.compile(r"(\.(gz|bz2|xz|zst|zstd))+$")
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]|.*\n\{"')  # the last: JSON Lines whose first line is bad


def read_rows(member: Member, options: ReadOptions) -> Iterator[Found]:
    if not member.head():
        raise RejectedDocumentError(
            "no_text", "The file is empty: check the export or download that made it."
        )
    reader = import_module(f".{options.format or _format_of(member, options)}_files", __package__)
    yield from reader.read(member, options)


def _format_of(member: Member, options: ReadOptions) -> InputFormat:
    suffix = PurePath(_PACKED.sub("", member.name.lower())).suffix[1:]
    if suffix in FORMATS:
        return FORMATS[suffix]
    head = member.head()
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(b"WARC/"):
        return "warc"
    if head.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise RejectedDocumentError(
            "unreadable", "Office and PDF files are not read: save it as CSV or text."
        )
    opening = head.decode(options.encoding, "replace").lstrip()
    if _JSON.match(opening):
        return "json"
    if opening.startswith("<") or suffix == "xml":
        refuse_entities(head)
        tags = re.findall(r"<([a-z][\w:]*)", opening.replace("\0", "").lower())
        if known := next((tag for tag in tags[:2] if tag in _BY_FIRST_TAG), None):
            return _BY_FIRST_TAG[known]
        if suffix == "xml" or opening.startswith("<?xml"):
            raise RejectedDocumentError(
                "unreadable", "The XML is not RSS, Atom or an LDC document: convert it to JSON Lines."
            )
    return "csv" if options.fields or _opens_with_header(opening) else "text"


def _opens_with_header(opening: str) -> bool:
    """Strict, because a headline such as "Body, car found" also has a text column's name and a comma."""
    _, _, header = find_header(opening.splitlines()[:1], {})
    fields = [field for field in USUAL_NAMES if columns_for(field, header, {})]
    return "text" in fields and (len(fields) > 1 or "text" in header)
