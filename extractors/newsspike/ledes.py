"""Dated news becomes ledes: a title and an opening paragraph, where a story states its main event."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import msgspec

from ..corpora.unlabelled import read_unlabelled

MIN_WORDS = 12
MAX_CHARACTERS = 420
PROSE_END = re.compile(r"""[.!?]["”’')]*$""")
SENTENCE_END = re.compile(r"""(?<=[a-z]{3})[.!?]["”]?(?= ["“A-Z])""")


class Lede(msgspec.Struct):
    day: int
    text: str


def read_ledes(path: Path) -> Iterator[Lede]:
    """Articles without an ISO date are left out, since nothing says which others they are parallel to."""
    for article in read_unlabelled(path):
        try:
            day = date.fromisoformat((article.date or "")[:10]).toordinal()
        except ValueError:
            continue
        yield Lede(day, f"{article.title or ''}\n\n{_opening(article.text)}".strip())


def _opening(text: str) -> str:
    """The first paragraph that is prose rather than a byline or a caption, cut short at a sentence."""
    paragraphs = (line.strip() for line in text.splitlines())
    opening = next((p for p in paragraphs if p.count(" ") >= MIN_WORDS and PROSE_END.search(p)), "")
    if len(opening) <= MAX_CHARACTERS:
        return opening
    ends = [end.end() for end in SENTENCE_END.finditer(opening, 0, MAX_CHARACTERS)]
    return opening[: ends[-1] if ends else MAX_CHARACTERS]
