"""Corpus records, and `events` records, which have the same shape."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ...topics.annotations import Filler, Mention
from ...topics.records import SCHEMA, Span
from ..labelled import Entity, Labelled
from ..textfiles import Lines, blaming
from .checks import checked, standard_realis

REMEDY = "Give each document one line of JSON, as in docs/corpora.md"


class _Argument(Struct):
    role: str
    span: Span
    text: str | None = None


class _Event(Struct):
    trigger: Span
    type: str
    text: str | None = None
    realis: str | None = None
    hopper: str | int | None = None
    confidence: float = 1.0
    arguments: list[_Argument] | None = None


class _Record(Struct):
    text: str
    events: list[_Event]
    id: str | int | None = None
    schema: int = SCHEMA
    sentences: list[Span] | None = None
    entities: list[Entity] | None = None


def read_records(lines: Lines) -> Iterator[Labelled]:
    decoder = msgspec.json.Decoder(_Record, strict=False)
    for number, line in lines:
        with blaming(lines.path, number, REMEDY):
            record = decoder.decode(line)
            if record.schema > SCHEMA:
                raise ValueError(f"schema {record.schema} is from a later release, so upgrade hopperd")
            document = checked(
                Labelled(
                    id=f"{lines.path.name}:{number}" if record.id is None else str(record.id),
                    text=record.text,
                    events=[_mention(event) for event in record.events],
                    sentences=record.sentences,
                    entities=record.entities,
                )
            )
            _check_quotations(record)
        yield document


def _mention(event: _Event) -> Mention:
    return Mention(
        trigger=event.trigger,
        type=event.type.strip(),
        realis=standard_realis(event.realis),
        hopper=None if event.hopper in (None, "") else str(event.hopper),
        confidence=event.confidence,
        arguments=[Filler(argument.role.strip(), argument.span) for argument in event.arguments or []],
    )


def _check_quotations(record: _Record) -> None:
    """Someone who corrects output may change a span and not its words, or the text and not its spans."""
    for event in record.events:
        for span, words in [(event.trigger, event.text), *((a.span, a.text) for a in event.arguments or [])]:
            if words is not None and words != (found := record.text[slice(*span)]):
                raise ValueError(f"the span {list(span)} holds {found[:40]!r}, not {words[:40]!r}")
