"""How many were killed or injured: an event's victims added up, with nobody counted twice."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...topics.records import Event, Participant, Quantity, Span
from .article import REACH, Article
from .resolver import VICTIM

DEATH, INJURY = "Life.Die", "Life.Injure"

_ADDS = re.compile(r"\b(?:and|plus|as well as|along with)\b")
_BREAKS_DOWN = re.compile(r"\b(?:includ\w+|among|of (?:them|whom|which|those)|mostly|all)\b|[:(—]| -+ ")
_IS_PART = re.compile(r" (?:of|among) (?:them|whom)")


class Tolls:
    def __init__(self, article: Article, events: Sequence[Event]) -> None:
        self._article = article
        claims = sorted(
            (self._distance(argument.span, event.trigger), event.type, argument.span)
            for event in events
            for argument in event.arguments
            if event.type in (DEATH, INJURY) and argument.role == VICTIM
        )
        self._fate = {span: kind for _, kind, span in reversed(claims)}
        """In "3 were killed and 14 hurt", extractors may give the 14 to both words. The nearer keeps them."""

    def highest(self, mentions: Iterable[tuple[Event, list[Participant]]]) -> Quantity | None:
        """A story mentions some of the victims as well as all of them. A threat to kill has no toll."""
        tolls = (
            self._total(event, everyone) for event, everyone in mentions if event.realis in ("Actual", None)
        )
        return max(filter(None, tolls), key=lambda toll: (toll.value, toll.bound != "exact"), default=None)

    def _befell(self, victim: Participant, event: Event) -> bool:
        """One person may be wounded and then die. A group is taken to have one fate."""
        return self._fate.get(victim.span) == event.type or victim.count == Quantity(value=1)

    def _distance(self, one: Span, other: Span) -> tuple[bool, int]:
        """Whether the two are in separate clauses, and the characters between them."""
        start, end = min(one[1], other[1]), max(one[0], other[0])
        return end - start > REACH or bool(
            re.search(r",|\band\b", self._article.text[start:end])
        ), end - start

    def _total(self, event: Event, participants: list[Participant]) -> Quantity | None:
        victims = [each for each in participants if each.role == VICTIM and self._befell(each, event)]
        # In "infected 900 and killed 12", what follows the trigger is all of its victims.
        objects = [each for each in victims if each.span > event.trigger]
        has_object = objects and not self._distance(event.trigger, objects[0].span)[0]
        victims = self._listed(objects if has_object and objects[0].count else victims)
        counts = [victim.count for victim in victims if victim.count]
        if not counts:
            return None
        hedges = {victim.count.bound if victim.count else "at_least" for victim in victims} - {"exact"}
        bound = "about" if len(hedges) > 1 else hedges.pop() if hedges else "exact"
        return Quantity(value=sum(count.value for count in counts), bound=bound)

    def _listed(self, victims: list[Participant]) -> list[Participant]:
        """Those that add to the first one counted, as against those that name it or break it down."""
        first = next((at for at, victim in enumerate(victims) if victim.count), 0)
        # An uncounted word right before it is only its title: "Gen. Bo Lee".
        if first and not self._distance(victims[first - 1].span, victims[first].span)[0]:
            return self._listed(victims[first:])
        listed = victims[: first + 1]
        pending: list[Participant] = []
        for previous, victim in pairwise(victims[first:]):
            between = self._article.text[previous.span[1] : victim.span[0]]
            if (
                len(between) > REACH
                or _BREAKS_DOWN.search(between)
                or _IS_PART.match(self._article.after(victim.span))
            ):
                break
            # A comma makes a list only if an "and" ends it. Otherwise: "a guard, Bo Lee, died".
            if victim.name != previous.name and (_ADDS.search(between) or "," in between):
                pending.append(victim)
            if _ADDS.search(between):
                listed += pending
                pending = []
        rest = [victim.count.value if victim.count else 0 for victim in listed[first + 1 :]]
        is_spelt_out = len(rest) > 1 and (count := listed[first].count) and count.value == sum(rest)
        return listed[: first + 1] if is_spelt_out else listed
