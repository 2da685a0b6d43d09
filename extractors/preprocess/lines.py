"""Tells the line breaks that end a paragraph or a headline from those that only wrap a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...topics.records import Span
from .casing import WORD, is_headline_case, usual_forms

LINE_BREAK = r"(?>\r\n|[\n\r\v\x85\u2028])"
BLANK_LINE = re.compile(rf"{LINE_BREAK}[ \t\xa0]*{LINE_BREAK}|[\f\u2029]")
LINE = re.compile(r"[^\n\r\v\x85\u2028]+")
BULLET = re.compile(r"[•*▪●] ?\w|\d{1,2}\) ")
FULL_STOP = re.compile(r"""[.!?]["'”’)]*$""")
ABBREVIATION = re.compile(r"[A-Z][a-z]{0,4}\.|(?:\w\.){2,}")
OPEN_ENDED = re.compile(
    r"(?:[,;&(–—-]|['’]s|\b(?:an?|and|as|at|between|but|by|for|from|his|in|including|into|its|of|on|or|"
    r"than|that|the|their|to|was|were|when|with|Mr\.?|Mrs\.?|Ms\.?|Dr\.?))$",
    re.IGNORECASE,
)
WIDEST_WRAP = 160
FULL_LINE = 0.75
"""The share of the longest line that a wrapped line fills, with the word that did not fit."""


def paragraphs(text: str) -> Iterator[Span]:
    start = 0
    for blank in BLANK_LINE.finditer(text):
        yield from _split_at_headlines(text, start, blank.start())
        start = blank.end()
    yield from _split_at_headlines(text, start, len(text))


def _split_at_headlines(text: str, start: int, end: int) -> Iterator[Span]:
    lines = [
        (line.start(), " ".join(line[0].split()))
        for line in LINE.finditer(text, start, end)
        if line[0].strip()
    ]
    width = max((len(line) for _, line in lines), default=0)
    for (line_start, line), (following_start, following) in pairwise(lines):
        opens = line_start in (start, lines[0][0])
        if _ends_paragraph(line, following, width, opens):
            yield start, following_start
            start = following_start
    yield start, end


def _ends_paragraph(line: str, following: str, width: int, opens: bool) -> bool:
    if BULLET.match(following):
        return True
    next_word, _, rest = following.partition(" ")
    last_word = line.rpartition(" ")[2][-40:]
    if next_word.lstrip("\"'“‘(").islower() and not next_word[0].isdigit():
        return False
    has_room = width > WIDEST_WRAP or len(line) + 1 + len(next_word) < FULL_LINE * width
    if OPEN_ENDED.search(last_word):  # unless it is a headline such as "Minister sworn in"
        return opens and has_room and last_word.isalpha() and _repeats(line, following)
    if opens and line.isupper() and " " in line and not following.isupper():
        return True
    if FULL_STOP.search(last_word):
        return has_room and (width > WIDEST_WRAP or not ABBREVIATION.fullmatch(last_word))
    is_lone_capital = last_word.isalpha() and last_word.islower() and next_word.istitle()
    if rest[:1].islower() and (next_word in ("The", "A") or (is_lone_capital and _is_common(next_word))):
        return True  # nothing but a new sentence explains the capital
    if opens and is_headline_case(line) and not is_headline_case(following):
        common = sum(_is_common(word) for word in line.split() if word.istitle())
        if common >= 2 and (has_room or _is_common(last_word) or _repeats(line, following)):
            return True
    if has_room and width <= WIDEST_WRAP and last_word.endswith(("ed", "said", "told")):
        return _repeats(line, following)  # "Police arrested / Ann Lee", but "Two killed / Ann Lee killed two"
    return has_room or (opens and _repeats(line, following, at_least=2))


def _is_common(word: str) -> bool:
    return usual_forms().get(word.lower(), "").islower()


def _repeats(line: str, following: str, at_least: int = 1) -> bool:
    """A story's opening repeats words of its headline, which the two halves of a sentence seldom do."""
    first, second = ({w[:4].lower() for w in WORD.findall(text) if len(w) > 3} for text in (line, following))
    return len(first & second) >= at_least
