"""Cuts an article into paragraphs and pieces, so that spans which overlap can be marked up side by side."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from ...topics.records import Argument, Event, EventsRecord, Span

_BLANK_LINES = re.compile(r"\n\s*\n")


class Mark(NamedTuple):
    span: Span
    event: Event
    role: str | None
    """None for the trigger."""


class Piece(NamedTuple):
    """A stretch of text that lies wholly inside each of its marks."""

    text: str
    start: int
    marks: list[Mark]

    @property
    def triggers(self) -> list[Event]:
        return [mark.event for mark in self.marks if mark.role is None]

    @property
    def hoppers(self) -> list[str]:
        return list(dict.fromkeys(mark.event.hopper for mark in self.marks))

    @property
    def ending_triggers(self) -> list[Event]:
        return [event for event in self.triggers if event.trigger[1] == self.start + len(self.text)]

    @property
    def opening_roles(self) -> dict[str, str]:
        """By hopper, the role of the argument that starts here."""
        return {
            mark.event.hopper: mark.role for mark in self.marks if mark.role and mark.span[0] == self.start
        }


def paragraphs(record: EventsRecord) -> list[list[Piece]]:
    """All of the text but the blank lines. Where the record has a title, that is the first paragraph."""
    text = record.text
    starting: dict[int, list[Mark]] = defaultdict(list)
    gaps = dict(_gaps(record))
    cuts = {0, len(text), *gaps, *gaps.values()}
    for mark in _marks(record):
        if 0 <= mark.span[0] < mark.span[1] <= len(text):
            starting[mark.span[0]].append(mark)
            cuts.update(mark.span)

    found: list[list[Piece]] = [[]]
    marks: list[Mark] = []
    gap_end = 0
    for start, end in pairwise(sorted(cuts)):
        marks = [mark for mark in marks if mark.span[1] > start] + starting[start]
        if start in gaps:
            found.append([])
            gap_end = gaps[start]
        if start >= gap_end:
            found[-1].append(Piece(text[start:end], start, marks))
    return [pieces for pieces in found if any(piece.text.strip() for piece in pieces)]


def _gaps(record: EventsRecord) -> list[Span]:
    gaps = [gap.span() for gap in _BLANK_LINES.finditer(record.text)]
    first_line = record.title and re.match(r"\s*\S.*(\n)(?!\s*\n)", record.text)
    return [first_line.span(1), *gaps] if first_line else gaps


def _marks(record: EventsRecord) -> list[Mark]:
    marks = []
    for event in record.events:
        marks.append(Mark(event.trigger, event, None))
        marks += [Mark(_phrase_span(record.text, each), event, each.role) for each in event.arguments]
    return marks


def _phrase_span(text: str, argument: Argument) -> Span:
    """A record has only the head's span, but the phrase ends where that does."""
    end = argument.span[1]
    return (end - len(argument.phrase), end) if text.endswith(argument.phrase, 0, end) else argument.span
