"""The JSON Lines of OneIE and TextEE: a line for each sentence or window, with spans in tokens."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import msgspec
from msgspec import Struct

from ...topics.annotations import Filler, Mention
from ...topics.records import Span
from ..labelled import Entity, Labelled
from ..textfiles import Lines, blaming
from .checks import checked

ACE_MENTION = re.compile(r"(.*-EV\d+)-\d+")
"""ACE numbers a mention within its event, which gives the hopper."""
REMEDY = "See docs/corpora.md for the OneIE and TextEE formats"


class _Tokens(Struct):
    start: int
    end: int


class _Entity(_Tokens):
    id: str
    entity_type: str = ""


class _Argument(Struct):
    role: str
    entity_id: str | None = None
    start: int | None = None
    end: int | None = None


class _Event(Struct):
    event_type: str
    trigger: _Tokens
    id: str = ""
    arguments: list[_Argument] = []


class _Window(Struct):
    doc_id: str | int
    tokens: list[str]
    event_mentions: list[_Event]
    entity_mentions: list[_Entity] = []


def is_oneie(lines: Lines) -> bool:
    return re.search(r'(?<!\\)"event_mentions"\s*:', lines.first) is not None


def read_oneie(lines: Lines) -> Iterator[Labelled]:
    """The windows of one `doc_id` become the paragraphs of one document."""
    documents: defaultdict[str, list[Labelled]] = defaultdict(list)
    decoder = msgspec.json.Decoder(_Window, strict=False)
    for number, line in lines:
        with blaming(lines.path, number, REMEDY):
            window = checked(_read_window(decoder.decode(line)))
        if window.text:
            documents[window.id].append(window)
    return map(_join, documents.values())


def _read_window(window: _Window) -> Labelled:
    starts = list(accumulate((len(token) + 1 for token in window.tokens), initial=0))

    def span(first: int, end: int) -> Span:
        if not 0 <= first < end <= len(window.tokens):
            raise ValueError(f"[{first}, {end}] is not a span of the line's {len(window.tokens)} tokens")
        return starts[first], starts[end] - 1

    entities = {e.id: Entity(span(e.start, e.end), e.entity_type) for e in window.entity_mentions}

    def filler(argument: _Argument) -> Filler:
        if argument.start is not None and argument.end is not None:
            return Filler(argument.role, span(argument.start, argument.end))
        if argument.entity_id not in entities:
            raise ValueError(f"the line has no entity {argument.entity_id!r}")
        return Filler(argument.role, entities[argument.entity_id].span)

    events = [
        Mention(
            trigger=span(event.trigger.start, event.trigger.end),
            type=event.event_type.replace(":", "."),
            arguments=list(map(filler, event.arguments)),
            hopper=match[1] if (match := ACE_MENTION.fullmatch(event.id)) else None,
        )
        for event in window.event_mentions
    ]
    text = " ".join(window.tokens)
    return Labelled(id=str(window.doc_id), text=text, events=events, entities=list(entities.values()))


def _join(windows: list[Labelled]) -> Labelled:
    events, entities, sentences = [], [], []
    offset = 0
    for window in windows:
        for mention in window.events:
            mention.trigger = _shifted(mention.trigger, offset)
            mention.arguments = [Filler(f.role, _shifted(f.span, offset)) for f in mention.arguments]
            events.append(mention)
        entities += [Entity(_shifted(entity.span, offset), entity.type) for entity in window.entities or []]
        sentences.append((offset, offset + len(window.text)))
        offset += len(window.text) + 2
    text = "\n\n".join(window.text for window in windows)
    return Labelled(
        id=windows[0].id, text=text, events=events, sentences=sentences, entities=entities or None
    )


def _shifted(span: Span, offset: int) -> Span:
    return span[0] + offset, span[1] + offset
