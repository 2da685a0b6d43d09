"""JSON Lines, and JSON: an array of records, one record, or an API's answer with the records inside."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from ..admission import decode_json, not_json
from ..errors import RejectedDocumentError
from .columns import columns_for
from .items import BadRecord, Found, ReadOptions, Row
from .streams import (
    BUFFER_BYTES,
    MAX_RECORD_BYTES,
    Member,
    damaged,
    more_for,
    record_too_large,
    require_decoded,
)

_SPANS_LINES = re.compile(r'\s*(\[\s*[{\]]|\{\s*\n\s*"|\{[^\n]*[,\[{]\s*\n[ \t"])')
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_ENVELOPE_DEPTH = 2


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    if _SPANS_LINES.match(member.head().decode(options.encoding, "replace")):
        values = _values(member.name, member.chunks(options.encoding))
    else:
        values = _lines(member.name, member.text(options.encoding))
    for found in values:
        if isinstance(found, Row) and (records := _enclosed(found.values, options)):
            yield from (Row(f"{found.place}, record {n}", each) for n, each in enumerate(records, 1))
        else:
            yield found


def _lines(name: str, text: IO[str]) -> Iterator[Found]:
    for number in count(1):
        if not (line := text.readline(MAX_RECORD_BYTES)):
            return
        if line.isspace() and len(line) < MAX_RECORD_BYTES:
            continue
        try:
            if len(line) == MAX_RECORD_BYTES:
                while line and not line.endswith("\n"):
                    line = text.readline(BUFFER_BYTES)
                line = ""
                raise record_too_large()
            # Files that were joined with `cat` have a byte-order mark in the middle.
            yield Row(f"{name}:{number}", decode_json(require_decoded(line).strip("\ufeff,\r\n")))
        except RejectedDocumentError as error:
            raw = line.rstrip("\r\n").encode(errors="surrogateescape")
            yield BadRecord(f"{name}:{number}", error.reason, error.detail, raw or None)


def _values(name: str, chunks: Iterator[str]) -> Iterator[Found]:
    """Each record of an array, or of a run of indented objects, without holding the rest."""
    decoder = json.JSONDecoder(strict=False)
    buffer, position, line, open_arrays = "", 0, 1, 0
    while True:
        gap = _BETWEEN_RECORDS.match(buffer, position)
        assert gap
        position, line = gap.end(), line + gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        try:
            value, end = decoder.raw_decode(buffer, position)
        except (ValueError, RecursionError) as error:
            buffer, position = buffer[position:], 0
            if _ran_out(error) and len(buffer) < MAX_RECORD_BYTES and (more := more_for(buffer, chunks)):
                buffer += more
                continue
            if buffer:
                fault = record_too_large() if len(buffer) >= MAX_RECORD_BYTES else not_json(error)
                yield BadRecord(f"{name}:{line}", fault.reason, f"{fault} The rest of the file was not read.")
            elif open_arrays:
                raise damaged("its array is never closed") from error
            return
        source = buffer[position:end]
        try:
            require_decoded(source)
            yield Row(f"{name}:{line}", value)
        except RejectedDocumentError as error:
            yield BadRecord(f"{name}:{line}", error.reason, error.detail)
        position, line = end, line + source.count("\n")


def _ran_out(error: Exception) -> bool:
    """Whether more text could mend it."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated") or len(error.doc) - error.pos < len("-Infinity")


def _enclosed(value: Any, options: ReadOptions, depth: int = 0) -> list[Any]:
    """The records within an envelope such as {"status": "ok", "articles": [...]}."""
    if isinstance(value, list):
        holds_text = (isinstance(each, dict) and columns_for("text", each, options.fields) for each in value)
        return value if any(holds_text) else []
    if not isinstance(value, dict) or depth == _ENVELOPE_DEPTH or columns_for("text", value, options.fields):
        return []
    return [record for inner in value.values() for record in _enclosed(inner, options, depth + 1)]
