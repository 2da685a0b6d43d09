"""Plain text: a file is one document."""

from collections.abc import Iterator
from pathlib import PurePath

from ..errors import RejectedDocumentError
from .items import Found, Origin, Piece, ReadOptions, Row
from .streams import Member, read_whole, require_decoded


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    text = require_decoded(read_whole(member.stream).decode(options.encoding, "surrogateescape"))
    if text.count("\0") > len(text) / 10:
        raise RejectedDocumentError(
            "unreadable",
            "The file is full of NUL bytes, so it is not text: if it is UTF-16, pass --encoding.",
        )
    name = member.file_name
    origin = Origin(PurePath(name).stem, [Piece(0, len(text), 0, len(text))]) if name else None
    yield Row(member.name, {"text": text, "file": name}, origin)
