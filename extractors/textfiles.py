"""Reads line-based files, plain or compressed, so that every fault names its file and line."""

import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

import smart_open

from ..topics.errors import HopperdError

ENCODING = "utf-8-sig"


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their line ends. The path `-` is standard input."""
    try:
        with _open(path) as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    yield number, line.rstrip("\r\n")
    except UnicodeDecodeError as error:
        raise HopperdError(f"{path} is not UTF-8 ({error.reason}): save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise HopperdError(
            f"Cannot read {path} ({cause}): check the path, and that the file is whole."
        ) from error


def _open(path: Path) -> IO[str]:
    if str(path) == "-":
        return io.TextIOWrapper(sys.stdin.buffer, encoding=ENCODING)
    file: IO[str] = smart_open.open(path, encoding=ENCODING)
    return file


class Lines:
    """A file whose first line can tell its format. It is opened only once, since it may be a pipe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rest = numbered_lines(path)
        self._head = list(islice(self._rest, 1))
        self.first = self._head[0][1].lstrip() if self._head else ""

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return chain(self._head, self._rest)


@contextmanager
def blaming(path: Path, line: int, remedy: str) -> Iterator[None]:
    """Turns a `ValueError` into a message about that line."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise HopperdError(f"{path}, line {line}: {error}. {remedy}.") from error
