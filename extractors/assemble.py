"""The extractors' votes on one document become its `events` and `hoppers` records."""

from collections.abc import Sequence
from typing import Any

from ..topics.annotations import Filler, Parse
from ..topics.errors import HopperdError
from ..topics.records import SCHEMA, Argument, Document, Event, EventsRecord, HoppersRecord
from .bundle import Bundle
from .enrich.merging import describe_hoppers
from .hoppers.model import HopperModel
from .linear.syntax import noun_phrase
from .runs import TAC_2016, TAC_2016_TYPES
from .settings import ExtractionSettings
from .vote.align import Votes
from .vote.policies import Vote

CONFIDENCE_DIGITS = 3


class Assembler:
    """Pure: the same votes give the same records, in whatever order they came."""

    def __init__(self, bundle: Bundle, settings: ExtractionSettings) -> None:
        self._version = bundle.manifest.version
        self._types = _chosen_types(bundle, settings)
        self._min_confidence = settings.min_confidence
        self._vote = Vote(bundle.folder, settings.vote)
        self._hoppers = HopperModel(bundle.folder, settings.profile)

    def assemble(
        self,
        document: Document,
        parse: Parse,
        votes: Votes,
        missing: Sequence[str] = (),
    ) -> tuple[EventsRecord, HoppersRecord]:
        events = self.events(document, parse, votes, missing)
        hoppers = describe_hoppers(document, parse, events.events)
        return events, HoppersRecord(**self._shared_fields(document, missing), hoppers=hoppers)

    def events(
        self, document: Document, parse: Parse, votes: Votes, missing: Sequence[str] = ()
    ) -> EventsRecord:
        """`votes` has an entry for each extractor that answered, and `missing` names the others."""
        elected = [
            choice
            for choice in self._vote.decide(votes)
            if choice.mention.type in self._types
            and choice.mention.confidence >= self._min_confidence
            and parse.tokens_in(choice.mention.trigger)
        ]
        hoppers = self._hoppers.cluster(parse, [choice.mention for choice in elected])
        events = [
            Event(
                id=f"e{number}",
                trigger=choice.mention.trigger,
                text=document.text[slice(*choice.mention.trigger)],
                type=choice.mention.type,
                realis=choice.mention.realis,
                hopper=f"h{hopper + 1}",
                confidence=round(choice.mention.confidence, CONFIDENCE_DIGITS),
                votes=choice.voters,
                arguments=[
                    _argument(document.text, parse, filler)
                    for filler in sorted(choice.mention.arguments, key=lambda filler: filler.span)
                ],
            )
            for number, (choice, hopper) in enumerate(zip(elected, hoppers, strict=True), 1)
        ]
        return EventsRecord(**self._shared_fields(document, missing), text=document.text, events=events)

    def _shared_fields(self, document: Document, missing: Sequence[str]) -> dict[str, Any]:
        return document.own_fields() | {
            "schema": SCHEMA,
            "complete": not missing,
            "missing": sorted(missing),
            "models": self._version,
        }


def _chosen_types(bundle: Bundle, settings: ExtractionSettings) -> set[str]:
    known = {name.lower(): name for name in bundle.ontology.types}
    wanted = [
        name
        for given in settings.types or known
        for name in (TAC_2016_TYPES if given.lower() == TAC_2016 else (given,))
    ]
    for name in wanted:
        if name.lower() not in known:
            raise HopperdError(f"The models know no type {name!r}: choose from {', '.join(known.values())}.")
    return {known[name.lower()] for name in wanted}


def _argument(text: str, parse: Parse, filler: Filler) -> Argument:
    start, end = filler.span
    tokens = parse.tokens_in(filler.span)
    phrase_start = parse.starts[noun_phrase(parse, tokens)[0]] if tokens else start
    return Argument(
        role=filler.role, span=filler.span, text=text[start:end], phrase=text[min(start, phrase_start) : end]
    )
