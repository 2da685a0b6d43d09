"""WARC, as Common Crawl's CC-NEWS and wget write it, and Common Crawl's text-only WET."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from warcio.archiveiterator import ArchiveIterator

from ..errors import RejectedDocumentError
from .html_files import host_of, read_page
from .items import BadRecord, Found, Notice, ReadOptions, Row
from .streams import MAX_RECORD_BYTES, Member, blaming_the_input, damaged, record_too_large


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    # A read of a set size would lose the records that precede a fault.
    stream = SimpleNamespace(read=member.stream.read1)
    with blaming_the_input():
        for number, record in enumerate(ArchiveIterator(stream), 1):
            if record.rec_type in ("response", "resource", "conversion"):
                yield _read_record(record, f"{member.name}, record {number}")


def _read_record(record: Any, place: str) -> Found:
    url = record.rec_headers.get_header("WARC-Target-URI")
    http = record.http_headers
    content_type = (http.get_header("Content-Type") if http else record.content_type) or "text/html"
    if http and http.get_statuscode() != "200":
        return Notice(place, f"Skipped {url}: its HTTP status is {http.get_statuscode()}.")
    if "html" not in content_type.lower() and record.rec_type != "conversion":
        return Notice(place, f"Skipped {url}: it is {content_type}, not HTML.")
    body = record.content_stream().read(MAX_RECORD_BYTES + 1)
    try:
        if len(body) > MAX_RECORD_BYTES:
            raise record_too_large()
        record.raw_stream.read(MAX_RECORD_BYTES)
        if getattr(record.raw_stream, "limit", 0):
            raise damaged("the record is shorter than its header says")
        if not body.strip():
            return Notice(place, f"Skipped {url}: it is empty.")
        if record.rec_type == "conversion":
            page = {"text": body.decode(errors="replace"), "url": url, "source": host_of(url)}
        else:
            page = read_page(body, url=url, content_type=content_type)
    except RejectedDocumentError as error:
        return BadRecord(f"{place} ({url})", error.reason, error.detail)
    # The time of the crawl puts two captures of one address in order.
    return Row(place, page | {"updated": record.rec_headers.get_header("WARC-Date")})
