"""Scores each extractor alone, and their vote, through the same steps that make real records."""

from collections.abc import Sequence

from ...topics.annotations import Filler, Mention
from ...topics.records import Document, EventsRecord
from ..assemble import Assembler
from ..bundle import Bundle
from ..labelled import Labelled
from ..scoring import Scores, score
from ..settings import ExtractionSettings
from ..vote.align import Votes
from .job import Example


def score_systems(bundle: Bundle, examples: Sequence[Example], votes: Sequence[Votes]) -> dict[str, Scores]:
    if not examples:
        return {}
    assembler = Assembler(bundle, ExtractionSettings())
    names = bundle.manifest.extractors
    panels = {name: [name] for name in names} | ({"weighted vote": names} if len(names) > 1 else {})
    return {
        system: score_votes(assembler, examples, [{name: cast[name] for name in panel} for cast in votes])
        for system, panel in panels.items()
    }


def score_votes(assembler: Assembler, examples: Sequence[Example], votes: Sequence[Votes]) -> Scores:
    predicted = [
        as_labelled(assembler.events(Document(id=example.id, text=example.text), example.parse, cast))
        for example, cast in zip(examples, votes, strict=True)
    ]
    return score(examples, predicted)


def as_labelled(record: EventsRecord) -> Labelled:
    mentions = [
        Mention(
            trigger=event.trigger,
            type=event.type,
            realis=event.realis,
            arguments=[Filler(argument.role, argument.span) for argument in event.arguments],
            confidence=event.confidence,
            hopper=event.hopper,
        )
        for event in record.events
    ]
    return Labelled(id=record.id, text=record.text, events=mentions)
