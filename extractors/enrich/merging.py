"""A document's events become its hoppers, each with what its mentions say between them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from ...topics.annotations import Parse
from ...topics.records import Document, Event, Hopper, HopperMention, Participant, Period, Place
from .article import Article
from .numbers import read_number
from .person_words import PRONOUNS
from .resolver import Resolver
from .tolls import DEATH, INJURY, Tolls

LONGEST_SENTENCE = 400
ALL_SENTENCES = 200_000
"""Characters in one record, so that a text of nothing but triggers still fits its topic."""

T = TypeVar("T", bound=Hashable)


def describe_hoppers(document: Document, parse: Parse, events: Sequence[Event]) -> list[Hopper]:
    article = Article(document, parse)
    resolver, tolls = Resolver(article), Tolls(article, events)
    width = min(LONGEST_SENTENCE, ALL_SENTENCES // max(1, len(events)))
    members: dict[str, list[Event]] = {}
    for event in events:
        members.setdefault(event.hopper, []).append(event)
    return [_hopper(article, resolver, tolls, mentions, width) for mentions in members.values()]


def _hopper(article: Article, resolver: Resolver, tolls: Tolls, mentions: list[Event], width: int) -> Hopper:
    resolved = [
        [resolver.resolve(argument, event.realis) for argument in event.arguments] for event in mentions
    ]
    everyone = [participant for participants in resolved for participant in participants]
    kind, realis = mentions[0].type, _commonest(event.realis for event in mentions)
    toll = tolls.highest(zip(mentions, resolved, strict=True))
    return Hopper(
        id=mentions[0].hopper,
        type=kind,
        realis=realis,
        confidence=max(event.confidence for event in mentions),
        date=_narrowest([participant.date for participant in everyone if participant.date]),
        place=_finest(_places(everyone, "Place") or _places(everyone, "Destination")),
        killed=toll if kind == DEATH else None,
        injured=toll if kind == INJURY else None,
        money=_commonest(participant.money for participant in everyone),
        mentions=[
            HopperMention(
                id=event.id,
                trigger=event.trigger,
                text=event.text,
                confidence=event.confidence,
                sentence=_sentence(article, event, width),
            )
            for event in mentions
        ],
        arguments=_merged(resolved),
    )


def _commonest(values: Iterable[T | None]) -> T | None:
    """The first, among equals."""
    return next((value for value, _ in Counter(values).most_common() if value is not None), None)


def _narrowest(dates: list[Period]) -> Period | None:
    """The commonest, or a period within it: "Monday" within "this week"."""
    chosen = _commonest(dates)
    for other, _ in Counter(dates).most_common():
        if chosen and chosen.start <= other.start and other.end <= chosen.end:
            chosen = other
    return chosen


def _places(participants: list[Participant], role: str) -> list[Place]:
    return [
        participant.place for participant in participants if participant.place and participant.role == role
    ]


def _finest(places: list[Place]) -> Place | None:
    """The commonest, or a place within it: Leeds within Britain."""
    chosen = _commonest(places)
    for other, _ in Counter(places).most_common():
        if chosen and other.country == chosen.country:
            is_in_region = (
                chosen.kind == "region" and other.kind == "city" and other.region in (chosen.region, None)
            )
            if chosen.kind == "country" or is_in_region:
                chosen = other
    return chosen


def _merged(mentions: list[list[Participant]]) -> list[Participant]:
    """One for each role and referent, under its fullest phrase."""
    merged: dict[Hashable, Participant] = {}
    counted = {
        (each.role, each.count)
        for everyone in mentions
        for each in everyone
        if each.count and not _is_a_bare_number(each)
    }
    named_in: dict[str, set[int]] = {}
    for number, participants in enumerate(mentions):
        for each in participants:
            if each.name.casefold() not in PRONOUNS:
                named_in.setdefault(each.role, set()).add(number)
    for number, participants in enumerate(mentions):
        for each in participants:
            naming = named_in.get(each.role, set())
            # "They" adds nothing to a role that another mention fills with words.
            if each.name.casefold() in PRONOUNS and len(naming) > (number in naming):
                continue
            if _is_a_bare_number(each) and (each.role, each.count) in counted:
                continue
            key = each.role, _referent(each)
            if key not in merged or len(each.phrase) > len(merged[key].phrase):
                merged[key] = each
    return list(merged.values())


def _is_a_bare_number(participant: Participant) -> bool:
    """The "12" of a headline, which "12 people" says better."""
    return participant.count is not None and read_number(participant.text) is not None


def _referent(participant: Participant) -> Hashable:
    if value := participant.date or participant.money:
        return value
    is_named = participant.name != participant.phrase
    return (
        participant.name if is_named else participant.text
    ).casefold(), participant.count and participant.count.value


def _sentence(article: Article, event: Event, width: int) -> str:
    start, end = article.sentence_span(event.trigger)
    first = max(start, min(event.trigger[0] - width // 2, end - width))
    last = min(end, first + width)
    return "…" * (first > start) + article.document.text[first:last] + "…" * (last < end)
