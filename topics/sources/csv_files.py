"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import IO

from ..errors import RejectedDocumentError
from .columns import USUAL_NAMES, columns_for, require_columns
from .items import BadRecord, Found, ReadOptions, Row
from .streams import MAX_RECORD_BYTES, Member, record_too_large, require_decoded

SEPARATORS = ",\t;|"
_HEADER_WITHIN_LINES = 20

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


class _Lines:
    """Feeds the parser and remembers the lines of the current row, so that a bad quote costs one row only."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._returned: deque[str] = deque()
        self._size = 0
        self.row: list[str] = []
        self.number = 1
        """Of the row's first line."""

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else self._text.readline(MAX_RECORD_BYTES)
        if not line:
            raise StopIteration
        self._size += len(line)
        if self._size >= MAX_RECORD_BYTES:
            raise record_too_large()
        self.row.append(line)
        return line

    def shorten_row(self, length: int) -> None:
        self._returned.extendleft(reversed(self.row[length:]))
        del self.row[length:]

    def start_row(self) -> None:
        self.number += len(self.row)
        self.row, self._size = [], 0


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    lines = _Lines(member.text(options.encoding))
    opening = list(islice(lines, _HEADER_WITHIN_LINES))
    index, separator, header = find_header(opening, options.fields)
    require_decoded("".join(header))
    require_columns(header, options.fields)
    lines.shorten_row(index + 1)
    names = [
        name if name and name not in header[:number] else f"{name or 'column'}_{number + 1}"
        for number, name in enumerate(header)
    ]
    while True:
        lines.start_row()
        place = f"{member.name}:{lines.number}"
        try:
            cells = _next_row(lines, separator, len(header))
        except csv.Error as error:
            detail = f'The row has a stray or unclosed quote ({error}): write a quote within a cell as "".'
            yield BadRecord(place, "unreadable", detail)
            continue
        if cells is None:
            return
        if not any(cells) or cells == header:
            continue
        try:
            require_decoded("".join(cells))
            if any(cells[len(header) :]):
                raise RejectedDocumentError(
                    "unreadable",
                    f"The row has {len(cells)} cells and the header {len(header)}: "
                    f"put quotes around text that holds {separator!r}.",
                )
            yield Row(place, {name: cell or None for name, cell in zip_longest(names, cells[: len(names)])})
        except RejectedDocumentError as error:
            yield BadRecord(place, error.reason, error.detail)


def find_header(lines: list[str], chosen: Mapping[str, str]) -> tuple[int, str, list[str]]:
    """The index, separator and cells of the line that names the most fields. Titles may stand above it."""

    def merit(candidate: tuple[int, str, list[str]]) -> tuple[bool, int, int, int]:
        index, _, cells = candidate
        fields = [field for field in USUAL_NAMES if columns_for(field, cells, chosen)]
        return "text" in fields, len(fields), -index, len(cells)

    candidates = (
        (index, separator, _cells(next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
        for index, line in enumerate(lines)
        for separator in SEPARATORS
    )
    return max(candidates, key=merit, default=(0, ",", []))


def _next_row(lines: _Lines, separator: str, width: int) -> list[str] | None:
    def parse(source: Iterator[str]) -> list[str] | None:
        row = next(csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True), None)
        return None if row is None else _cells(row)

    try:
        return parse(lines)
    except csv.Error:
        try:  # spaces after the last closing quote
            return parse(iter([*lines.row[:-1], lines.row[-1].rstrip()]))
        except csv.Error:
            lines.shorten_row(1)
            # Much TSV is written with no quoting at all, so its quotation marks are the article's own.
            if separator == "\t" and len(cells := lines.row[0].rstrip("\r\n").split("\t")) == width:
                return _cells(cells)
            raise


def _cells(row: list[str]) -> list[str]:
    return [cell.strip(" \ufeff") for cell in row]
