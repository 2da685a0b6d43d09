"""Readers of labelled documents."""

from collections.abc import Iterator
from pathlib import Path

import smart_open

from ..labelled import Labelled
from .records import decode_record


def read_labelled(path: Path) -> Iterator[Labelled]:
    with smart_open.open(path, "rb") as lines:
        for line in lines:
            if line.strip():
                yield decode_record(line)
