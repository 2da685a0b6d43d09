"""A corpus record, or an `events` record, which has the same shape."""

import msgspec
from msgspec import Struct

from ...topics.annotations import Filler, Mention
from ...topics.records import Span
from ..labelled import Entity, Labelled

MISSPELT_REALIS = {"General": "Generic"}


class _Argument(Struct):
    role: str
    span: Span


class _Event(Struct):
    trigger: Span
    type: str
    realis: str | None = None
    hopper: str | None = None
    confidence: float = 1.0
    arguments: list[_Argument] = []


class _Record(Struct):
    id: str
    text: str
    events: list[_Event]
    sentences: list[Span] | None = None
    entities: list[Entity] | None = None


def decode_record(line: bytes) -> Labelled:
    record = msgspec.json.decode(line, type=_Record)
    events = [
        Mention(
            trigger=event.trigger,
            type=event.type,
            realis=MISSPELT_REALIS.get(event.realis or "", event.realis),
            hopper=event.hopper,
            confidence=event.confidence,
            arguments=[Filler(argument.role, argument.span) for argument in event.arguments],
        )
        for event in record.events
    ]
    return Labelled(
        id=record.id, text=record.text, events=events, sentences=record.sentences, entities=record.entities
    )
