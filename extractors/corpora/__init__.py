"""Readers of labelled documents: corpus records, OneIE and TextEE windows, and LDC's Rich ERE."""

from collections.abc import Iterator
from pathlib import Path

from ...topics.errors import HopperdError
from ..labelled import Labelled
from ..textfiles import Lines
from .oneie import is_oneie, read_oneie
from .records import read_records
from .rich_ere import is_rich_ere, read_rich_ere

JSON_LINES = (".jsonl", ".ndjson", ".json")


def read_labelled(path: Path) -> Iterator[Labelled]:
    """The documents of one file, whose content tells its format, or of all such files under a folder."""
    for file in _labelled_files(path) if path.is_dir() else [path]:
        yield from read_labelled_lines(Lines(file))


def read_labelled_lines(lines: Lines) -> Iterator[Labelled]:
    if lines.first.startswith("<"):
        return iter([read_rich_ere(lines.path)])
    return read_oneie(lines) if is_oneie(lines) else read_records(lines)


def _labelled_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.rglob("[!.]*"))
        if file.is_file() and (set(file.suffixes) & set(JSON_LINES) or is_rich_ere(file))
    ]
    if not files:
        raise HopperdError(f"{folder} holds no JSON Lines and no Rich ERE XML: name the labelled files.")
    return files
