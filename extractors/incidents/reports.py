"""What linking needs to know of a document: one report for each event type that it mentions."""

from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import Struct

from ...topics.records import EventsRecord, Hopper, HoppersRecord, Participant, Period, Place, Quantity
from ...topics.wire import Envelope
from .fingerprints import fingerprint
from .terms import Bag, frequent_terms, is_rare, rare_terms, stem, unit, words_of

UNLINKED_REALIS = "Generic"
SETTING_ROLES = ("Time", "Place")
PROTAGONIST_ROLES = ("Victim", "Defendant", "Person", "Org")
MILESTONES = ("Life.", "Justice.", "Personnel.", "Business.")
"""The families of types, in ACE and its heirs, whose events are known by whom they befall."""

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
    triggers: Bag
    names: Bag
    context: Bag
    cast: Bag
    """Each role with the last word of a proper name in it."""
    protagonists: Bag
    """The full names of those to whom such a thing seldom happens twice."""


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
    gist, sketch, outlet = frequent_terms(words, GIST_TERMS), fingerprint(words), _outlet(events)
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
    mentions, participants = hopper.mentions[:MENTIONS_READ], hopper.arguments[:MOST_ARGUMENTS]
    triggers = {stem(word): 1 for mention in mentions for word in words_of(mention.text)[:1]}
    names, cast, protagonists = [], {}, {}
    for each in participants:
        name = _name(each)
        names += (words := words_of(name))
        capitals = [word[0].isupper() for word in name.split()[-2:]]
        if words and capitals[-1] and each.role not in SETTING_ROLES and is_rare(words[-1]):
            cast[f"{each.role} {words[-1]}"] = 1
            if (
                capitals == [True, True]
                and each.role in PROTAGONIST_ROLES
                and hopper.type.startswith(MILESTONES)
            ):
                protagonists[" ".join(words[-2:])] = 1
    return Sighting(
        hopper=hopper.id,
        facts=Facts(
            realis=hopper.realis,
            confidence=hopper.confidence,
            trigger=mentions[0].text[:LONGEST_NAME],
            sentence=mentions[0].sentence,
            arguments=[(each.role, _dates(each.date) if each.date else _name(each)) for each in participants],
            date=hopper.date,
            place=hopper.place,
            killed=hopper.killed,
            injured=hopper.injured,
            money=hopper.money,
        ),
        triggers=unit(triggers, CLUE_TERMS),
        names=rare_terms(names, CLUE_TERMS),
        context=rare_terms(words_of(" ".join(mention.sentence for mention in mentions)), CLUE_TERMS),
        cast=cast,
        protagonists=protagonists,
    )


def _name(participant: Participant) -> str:
    return (participant.name or participant.phrase)[:LONGEST_NAME]


def _dates(period: Period) -> str:
    """Away from its article, "last Monday" means nothing."""
    return period.start if period.start == period.end else f"{period.start}/{period.end}"
