"""Bounded reading: no input can make a reader hold more than one record of a stated size."""

import codecs
import io
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO, Any

from ..errors import RejectedDocumentError

MAX_RECORD_BYTES = 16 * 2**20
FREE_EXPANSION_BYTES = 32 * 2**20
MAX_EXPANSION_RATIO = 250  # news packs to between a third and a tenth of its size
BUFFER_BYTES = 2**16

_LINE_COST_BYTES = 64  # a bomb of empty lines costs far more time than its size suggests
_UNDECODED = re.compile("[\udc80-\udcff]")


class BombError(RejectedDocumentError):
    """Ends the reading of the whole file, not only of the member that was open."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            "too_large", f"The file {problem}, as an archive bomb does: if you trust it, unpack it first."
        )


@dataclass
class Expansion:
    """How much of one file has been read, and how much that has been unpacked to."""

    packed: int = 0
    unpacked: int = 0

    def add_packed(self, data: bytes) -> None:
        self.packed += len(data)

    def add_unpacked(self, data: bytes) -> None:
        self.unpacked += len(data) + _LINE_COST_BYTES * max(data.count(b"\n"), data.count(b"\r"))
        self.expect(0, 0)

    def expect(self, packed: int, unpacked: int) -> None:
        """Refuse the file now if reading this much more of it would pass the limit."""
        if self.unpacked + unpacked > FREE_EXPANSION_BYTES + MAX_EXPANSION_RATIO * (self.packed + packed):
            raise BombError(f"unpacks to over {MAX_EXPANSION_RATIO} times its size")


class _Metered(io.RawIOBase):
    def __init__(self, inner: Any, count: Callable[[bytes], None], seekable: bool) -> None:
        self._inner, self._count, self._seekable = inner, count, seekable

    def readinto(self, buffer: Any) -> int:
        with blaming_the_input():  # here, because some parsers take a decompressor's EOFError for the end
            # read1 hands over what precedes a fault, and does not wait for a pipe to fill.
            data = self._inner.read1(len(buffer))
        self._count(data)
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._inner.seek(offset, whence))


def metered(inner: Any, count: Callable[[bytes], None], *, seekable: bool = False) -> io.BufferedReader:
    return io.BufferedReader(_Metered(inner, count, seekable), BUFFER_BYTES)


@dataclass
class Member:
    """One unpacked file."""

    name: str
    stream: io.BufferedReader
    expansion: Expansion

    @property
    def file_name(self) -> str | None:
        """Without its folders. None for standard input."""
        return None if self.name == "-" else PurePath(self.name).name

    def head(self) -> bytes:
        return self.stream.peek(BUFFER_BYTES)

    def text(self, encoding: str) -> IO[str]:
        """Line ends stay as they are. A byte that does not decode is left for `require_decoded` to find."""
        return io.TextIOWrapper(self.stream, encoding, errors="surrogateescape", newline="")

    def chunks(self, encoding: str) -> Iterator[str]:
        """As `text`, in pieces as they come. A read of a set size would lose what precedes a fault."""
        return codecs.iterdecode(iter(self.stream.read1, b""), encoding, "surrogateescape")

    @contextmanager
    def random_access(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy


def more_for(buffer: str, chunks: Iterator[str]) -> str:
    """Enough to double a long buffer, so that searching it again and again takes linear time."""
    return "".join(islice(chunks, 1 + len(buffer) // BUFFER_BYTES))


@contextmanager
def blaming_the_input() -> Iterator[None]:
    """Around a library's decoder or parser. Given damaged input, these raise errors of every kind."""
    try:
        yield
    except RejectedDocumentError:
        raise
    except Exception as error:
        raise damaged(error) from error


def read_whole(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise record_too_large()
    return data


def require_decoded(text: str) -> str:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        raise RejectedDocumentError(
            "unreadable",
            f"Byte 0x{ord(found[0]) & 0xFF:02X} is not valid in this encoding: "
            "save the file as UTF-8, or pass --encoding (such as cp1252 or utf-16).",
        )
    return text


def refuse_entities(xml: bytes) -> None:
    if b"<!ENTITY" in xml:
        raise RejectedDocumentError(
            "unreadable", "The XML declares entities, which can expand without limit: remove its DOCTYPE."
        )


def record_too_large() -> RejectedDocumentError:
    return RejectedDocumentError(
        "too_large", f"The record is over the limit of {MAX_RECORD_BYTES // 2**20} MiB: split it."
    )


def damaged(cause: object) -> RejectedDocumentError:
    summary = " ".join(str(cause).split())[:120]
    return RejectedDocumentError(
        "unreadable", f"The rest is cut short or damaged ({summary}): get a whole copy."
    )
