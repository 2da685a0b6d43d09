"""A text becomes short blocks of plain characters, each of which remembers where it came from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .lines import paragraphs

MAX_BLOCK = 2000
"""No sentence is longer, so work on a sentence's pairs of tokens stays in proportion to the text."""
MAX_WORD = 80
"""Tokenisers strip punctuation a character at a time, which is quadratic in a word's length."""

PLAIN_FORMS = str.maketrans("‘’‚‛′´`“”„‟«»″‐‑−", "'''''''\"\"\"\"\"\"\"---")
INVISIBLE = "\u00ad\u200d\u2060"  # soft hyphen and joiners, which stand inside a word
WORD = re.compile(rf"[^\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\ufeff\ud800-\udfff]{{1,{MAX_WORD}}}")
TIDY = re.compile(rf"(?:[!-~‘’“”–—]{{1,{MAX_WORD}}}+(?: (?!$)|\Z))+")
BROKEN_AT_HYPHEN = re.compile(r"(?<=\w-)[ \t]*[\r\n]\s*(?=\w)")
CUTS = [re.compile(cut) for cut in (r"""\b[a-z]{3,}[.!?]["')]? (?=["A-Z])""", r"[.!?;] ", ", ", " ")]


@dataclass(frozen=True)
class Block:
    """Character `i` of `text` stands for the original's `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def split_blocks(text: str) -> list[Block]:
    """No sentence runs across two blocks."""
    return [block for start, end in paragraphs(text) for block in _shorten(_plain(text, start, end))]


def _plain(text: str, start: int, end: int) -> Block:
    if TIDY.fullmatch(text, start, end):  # most paragraphs, and ten times quicker
        plain = text[start:end].translate(PLAIN_FORMS)
        return Block(plain, range(start, end), range(start + 1, end + 1))
    characters: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def add(character: str, position: int) -> None:
        if character != " " or (characters and characters[-1] != " "):
            characters.append(character)
            starts.append(position)
            ends.append(position + 1)

    for word in WORD.finditer(text, start, end):
        if word[0].isascii():
            characters += word[0]
            starts += range(word.start(), word.end())
            ends += range(word.start() + 1, word.end() + 1)
        else:
            for position, character in enumerate(word[0], word.start()):
                category = unicodedata.category(character)
                if category.startswith("M") or character in INVISIBLE:
                    if characters and characters[-1] != " ":
                        characters[-1] = unicodedata.normalize("NFC", characters[-1] + character)[0]
                        ends[-1] = position + 1
                elif category == "So":  # an emoji is a token of its own
                    for part in (" ", character, " "):
                        add(part, position)
                else:
                    add(character, position)
        if not BROKEN_AT_HYPHEN.match(text, word.end(), end):
            add(" ", word.end())
    return Block("".join(characters).translate(PLAIN_FORMS).rstrip(" "), starts, ends)


def _shorten(block: Block) -> Iterator[Block]:
    start = 0
    while start < len(block.text):
        end = _cut(block.text, start)
        if text := block.text[start:end].rstrip(" "):
            yield Block(text, block.starts[start:end], block.ends[start:end])
        start = end + block.text.startswith(" ", end)


def _cut(text: str, start: int) -> int:
    limit = start + MAX_BLOCK
    if len(text) > limit:
        for cut in CUTS:
            if places := [match.end() for match in cut.finditer(text, start + MAX_BLOCK // 2, limit)]:
                return places[-1]
    return limit
