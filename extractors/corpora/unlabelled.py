"""News without labels, as JSON Lines."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from ..textfiles import blaming, numbered_lines


class Article(msgspec.Struct):
    text: str
    title: str | None = None
    date: str | None = None


def read_unlabelled(path: Path) -> Iterator[Article]:
    for number, line in numbered_lines(path):
        with blaming(path, number, "Unlabelled news is JSON Lines with `text`, `date` and `title`"):
            article = msgspec.json.decode(line, type=Article)
        yield article
