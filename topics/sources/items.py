"""What reading gives, and the options that steer it."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ..dates import DateOrder
from ..records import Document, Span

InputFormat = Literal["json", "csv", "parquet", "warc", "html", "text", "feed", "ldc"]


class ReadOptions(Struct, frozen=True, kw_only=True):
    max_text_bytes: int = 200_000
    fields: Mapping[str, str] = {}
    """A document's field, and the column that holds it."""
    format: InputFormat | None = None
    """None goes by each file's name and first bytes."""
    encoding: str = "utf-8-sig"
    date_order: DateOrder | None = None
    keep_ids: bool = False
    """Trust ids that look like row numbers."""


class Piece(NamedTuple):
    """A stretch of a document's text, and the stretch of the file that it came from."""

    start: int
    end: int
    file_start: int
    file_end: int


class Origin(Struct, frozen=True):
    """How TAC's formats refer to a document: by its name, and by characters of its file, markup included."""

    name: str
    pieces: list[Piece]

    def file_span(self, span: Span) -> Span:
        start, end = span
        first, last = self._piece_at(start), self._piece_at(end - 1)
        file_start = min(first.file_start + start - first.start, first.file_end)
        return file_start, last.file_end if end >= last.end else last.file_start + end - last.start

    def _piece_at(self, position: int) -> Piece:
        return self.pieces[bisect_right(self.pieces, position, key=lambda piece: piece.start) - 1]


class Row(Struct):
    """A record as its format gives it, under the file's own column names."""

    place: str
    values: Any
    origin: Origin | None = None


class Entry(Struct):
    """A document that has passed all of admission but the language check."""

    place: str
    """The file, and the line or record."""
    document: Document
    origin: Origin | None = None


class BadRecord(Struct):
    """A record, or the rest of a file, that gave no document."""

    place: str
    reason: str
    detail: str
    raw: bytes | None = None
    """The record, where there is one that could be mended and sent again."""


class Notice(Struct):
    """Something that the user should know, though no document was lost."""

    place: str
    detail: str


Item = Entry | BadRecord | Notice
Found = Row | BadRecord | Notice
