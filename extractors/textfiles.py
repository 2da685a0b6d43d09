"""Reads line-based files, plain or compressed, so that every fault names its file and line."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import smart_open

from ..topics.errors import HopperdError


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their line ends."""
    try:
        with smart_open.open(path, encoding="utf-8-sig") as file:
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


@contextmanager
def blaming(path: Path, line: int, remedy: str) -> Iterator[None]:
    """Turns a `ValueError` into a message about that line."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise HopperdError(f"{path}, line {line}: {error}. {remedy}.") from error
