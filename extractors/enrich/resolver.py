"""Sends each argument to the resolver for its role."""

from ...topics.records import Argument, Participant
from .article import Article
from .casualties import read_count
from .dates import Dates
from .money import read_money
from .names import Names
from .places import Places

TIME, VICTIM = "Time", "Victim"
PLACE_ROLES = ("Place", "Destination", "Origin")
MONEY_ROLES = ("Money", "Price")
WORDED_ROLES = ("Crime", "Sentence", "Position")
"""These are no entities, so "president" stays "president"."""


class Resolver:
    """Serves one document."""

    def __init__(self, article: Article) -> None:
        self._article = article
        self._names, self._dates, self._places = Names(article), Dates(article), Places(article)

    def resolve(self, argument: Argument, realis: str | None) -> Participant:
        role, span = argument.role, argument.span
        participant = Participant(
            role=role, span=span, text=argument.text, phrase=argument.phrase, name=argument.phrase
        )
        if role == TIME:
            participant.date = self._dates.resolve(span, realis)
        elif role in PLACE_ROLES:
            participant.place = self._places.resolve(span)
        elif role in MONEY_ROLES:
            participant.money = read_money(self._article, span, self._places)
        elif role not in WORDED_ROLES:
            participant.name = self._names.resolve(argument) or argument.phrase
        if role == VICTIM:
            participant.count = read_count(self._article, span, is_a_person=bool(self._names.person(span)))
        return participant
