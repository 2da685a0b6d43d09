"""Reads files of any format into documents, one at a time, and says what it could not read."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from ..admission import derive_id, is_labelled, to_document
from ..dates import UnreadDateError, read_date
from ..errors import RejectedDocumentError
from .columns import require_columns, to_fields
from .files import STDIN, find_files, unpack
from .formats import read_rows
from .items import BadRecord, Entry, Item, Notice, ReadOptions, Row
from .streams import BombError, Expansion, Member, metered

MAX_BAD_IN_A_ROW = 1_000

_ROW_NUMBER = re.compile(r"\s*(\d{1,7})(\.0)?\s*")


class Reader:
    """Iterate over it once. A fault in one record or file never stops the others."""

    def __init__(self, paths: Iterable[str | Path], options: ReadOptions | None = None) -> None:
        self.files = find_files(paths)
        self.options = options or ReadOptions()
        self._finished_bytes = 0
        self._expansion = Expansion()
        self._told_of_row_numbers = False

    @cached_property
    def total_bytes(self) -> int | None:
        """None when a pipe is among the files."""
        on_disk = all(path != STDIN and path.is_file() for path in self.files)
        return sum(path.stat().st_size for path in self.files) if on_disk else None

    @property
    def bytes_read(self) -> int:
        return self._finished_bytes + self._expansion.packed

    def __iter__(self) -> Iterator[Item]:
        for path in self.files:
            yield from self.read_file(path)

    def skip(self, paths: list[Path]) -> None:
        """Count these files as read."""
        self._finished_bytes += sum(path.stat().st_size for path in paths)

    def read_file(self, path: Path) -> Iterator[Item]:
        self._finished_bytes, self._expansion = self.bytes_read, Expansion()
        bad_in_a_row = 0
        for item in self._read_members(path):
            yield item
            bad_in_a_row = 0 if isinstance(item, Entry) else bad_in_a_row + isinstance(item, BadRecord)
            if bad_in_a_row == MAX_BAD_IN_A_ROW:
                detail = (
                    f"{bad_in_a_row:,} records in a row are bad, so reading stopped: mend the cause above."
                )
                yield BadRecord(f"after {item.place}", "unreadable", detail)
                return

    def _read_members(self, path: Path) -> Iterator[Item]:
        try:
            # Not sys.stdin.buffer: Python aborts at exit if a thread is still waiting on that.
            with open(sys.stdin.fileno() if path == STDIN else path, "rb", closefd=path != STDIN) as file:
                stream = metered(file, self._expansion.add_packed, seekable=file.seekable())
                for member in unpack(Member(str(path), stream, self._expansion)):
                    yield from self._read_member(member) if isinstance(member, Member) else [member]
        except OSError as error:
            detail = f"The file cannot be read ({error.strerror or error}): check it and its permissions."
            yield BadRecord(str(path), "unreadable", detail)
        except RejectedDocumentError as error:
            yield BadRecord(str(path), error.reason, error.detail)

    def _read_member(self, member: Member) -> Iterator[Item]:
        place = member.name
        try:
            for found in read_rows(member, self.options):
                place = f"after {found.place}"
                yield from self._admit(found) if isinstance(found, Row) else [found]
        except BombError:
            raise
        except RejectedDocumentError as error:
            yield BadRecord(place, error.reason, error.detail)
        except UnicodeError as error:
            yield BadRecord(place, "unreadable", f"The file does not decode ({error}): check --encoding.")

    def _admit(self, row: Row) -> Iterator[Item]:
        options, fields = self.options, row.values
        try:
            if isinstance(fields, Mapping):
                fields = to_fields(row.values, options.fields)
                if "text" not in fields and row.values:
                    require_columns(list(row.values), options.fields)
                if not options.keep_ids and not row.origin and not is_labelled(fields):
                    yield from self._replace_row_number(fields, row.place)
            document = to_document(
                fields, max_text_bytes=options.max_text_bytes, date_order=options.date_order
            )
        except RejectedDocumentError as error:
            yield BadRecord(row.place, error.reason, error.detail, _as_json(fields))
            return
        for name in ("date", "updated"):
            try:
                if getattr(document, name) is None:
                    read_date(fields.get(name), options.date_order)
            except UnreadDateError as error:
                kept = f"It is kept as meta.unread_{name}."
                yield Notice(row.place, f"The date {fields[name]!r:.60} {error}. {kept}")
        yield Entry(row.place, document, row.origin)

    def _replace_row_number(self, fields: dict[str, object], place: str) -> Iterator[Notice]:
        """Every export counts 1, 2, 3, and in a compacted topic equal ids replace each other."""
        if not (number := _ROW_NUMBER.fullmatch(str(fields.get("id")))):
            return
        fields["original_id"] = number[1]
        has_address = "." in str(fields.get("url"))
        fields["id"] = None if has_address else f"{number[1]}-{derive_id(str(fields.get('text')))}"
        if not self._told_of_row_numbers:
            self._told_of_row_numbers = True
            yield Notice(
                place,
                "Ids that look like row numbers are made unique, and kept as meta.original_id: "
                "pass --keep-ids if no other file uses them.",
            )


def _as_json(fields: object) -> bytes | None:
    try:
        return json.dumps(fields, default=str, ensure_ascii=False).encode(errors="replace")
    except RecursionError:
        return None
