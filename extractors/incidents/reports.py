"""What linking needs to know of a document: one report for each event type that it mentions."""

from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import Struct

from ...topics.records import EventsRecord, Hopper, HoppersRecord, Period, Place, Quantity
from ...topics.wire import Envelope
from .fingerprints import fingerprint
from .terms import Bag, rare_terms, stem, unit, words_of

UNLINKED_REALIS = "Generic"

OPENING_CHARACTERS = 3_000
"""News puts its gist first, and reprints are cut from the end."""
GIST_TERMS = 40
CLUE_TERMS = 20
MENTIONS_READ = 3
MOST_ARGUMENTS = 12
LONGEST_NAME = 100
LONGEST_TITLE = 200
LONGEST_URL = 500


class Facts(Struct, kw_only=True, omit_defaults=True):
    """What a hopper adds to its incident's record."""

    realis: str | None
    confidence: float
    trigger: str
    sentence: str
    arguments: list[tuple[str, str]]
    """Roles and names."""
    date: Period | None = None
    place: Place | None = None
    killed: Quantity | None = None
    injured: Quantity | None = None
    money: Quantity | None = None


class Sighting(Struct, kw_only=True):
    """One hopper, with the clues by which it is linked."""

    hopper: str
    facts: Facts
    position: int
    """Of its first trigger in the text."""
    triggers: Bag
    names: Bag
    context: Bag


class Report(Envelope, kw_only=True):
    date: str | None
    outlet: str | None
    title: str | None
    url: str | None
    gist: Bag
    fingerprint: bytes
    sightings: list[Sighting]


def make_reports(events: EventsRecord, hoppers: HoppersRecord) -> dict[str, Report]:
    """By event type. A type with only Generic hoppers has no report."""
    sightings: dict[str, list[Sighting]] = {}
    for hopper in hoppers.hoppers:
        if hopper.realis != UNLINKED_REALIS:
            sightings.setdefault(hopper.type, []).append(_sighting(hopper))
    if not sightings:
        return {}
    words = words_of(events.text[:OPENING_CHARACTERS])
    gist, sketch, outlet = rare_terms(words, GIST_TERMS), fingerprint(words), _outlet(events)
    return {
        type: Report(
            date=events.date,
            outlet=outlet and outlet[:LONGEST_NAME],
            title=events.title and events.title[:LONGEST_TITLE],
            url=events.url if len(events.url or "") <= LONGEST_URL else None,
            gist=gist,
            fingerprint=sketch,
            sightings=of_type,
        )
        for type, of_type in sightings.items()
    }


def _outlet(events: EventsRecord) -> str | None:
    with suppress(ValueError):
        return events.source or (urlsplit(events.url or "").hostname or "").removeprefix("www.") or None
    return None


def _sighting(hopper: Hopper) -> Sighting:
    mentions = hopper.mentions[:MENTIONS_READ]
    named = ((each.role, (each.name or each.phrase)[:LONGEST_NAME]) for each in hopper.arguments)
    arguments = list(dict.fromkeys(named))[:MOST_ARGUMENTS]
    triggers = Counter(stem(word) for mention in mentions for word in words_of(mention.text)[:1])
    return Sighting(
        hopper=hopper.id,
        facts=Facts(
            realis=hopper.realis,
            confidence=hopper.confidence,
            trigger=mentions[0].text[:LONGEST_NAME],
            sentence=mentions[0].sentence,
            arguments=arguments,
            date=hopper.date,
            place=hopper.place,
            killed=hopper.killed,
            injured=hopper.injured,
            money=hopper.money,
        ),
        position=mentions[0].trigger[0],
        triggers=unit(triggers, CLUE_TERMS),
        names=rare_terms(words_of(" ".join(name for _, name in arguments)), CLUE_TERMS),
        context=rare_terms(words_of(" ".join(mention.sentence for mention in mentions)), CLUE_TERMS),
    )
