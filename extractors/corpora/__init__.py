"""Readers of labelled documents: corpus records, OneIE and TextEE windows, and LDC's Rich ERE."""

from collections.abc import Iterator
from pathlib import Path

from ...topics.errors import HopperdError
from ..labelled import Labelled
from ..textfiles import numbered_lines
from .oneie import is_oneie, read_oneie
from .records import read_records
from .rich_ere import is_rich_ere, read_rich_ere

JSON_LINES = (".jsonl", ".ndjson", ".json")


def read_labelled(path: Path) -> Iterator[Labelled]:
    """The documents of one file, whose content tells its format, or of all such files under a folder."""
    for file in _labelled_files(path) if path.is_dir() else [path]:
        _, first_line = next(numbered_lines(file), (0, ""))
        if first_line.lstrip().startswith("<"):
            yield read_rich_ere(file)
        elif is_oneie(first_line):
            yield from read_oneie(file)
        else:
            yield from read_records(file)


def _labelled_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.rglob("[!.]*"))
        if file.is_file() and (set(file.suffixes) & set(JSON_LINES) or is_rich_ere(file))
    ]
    if not files:
        raise HopperdError(f"{folder} holds no JSON Lines and no Rich ERE XML: name the labelled files.")
    return files
