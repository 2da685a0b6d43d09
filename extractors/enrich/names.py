"""An argument's most informative name in its document."""

import re
from functools import cached_property

from ...topics.records import Argument, Span
from .article import REACH, Article
from .gazetteer import entries, key_of
from .people import Person
from .reference import References
from .spotting import FIRM_WORDS

_ACRONYM = re.compile(r"\(([A-Z]{2,7})\)|, or ([A-Z]{2,7})\b")
_FIRM_ENDING = re.compile(rf"(?: (?:{'|'.join(sorted(FIRM_WORDS)).title()})\b){{1,3}}(?! [A-Z])")
_FIRM_START = re.compile(r"(?<![\w-])[A-Z][a-z]\w+$")


class Names:
    def __init__(self, article: Article) -> None:
        self._article = article

    def resolve(self, argument: Argument) -> str | None:
        """The full name of a person, a firm or an acronym. None where the document has nothing safe."""
        if spelt_out := self._acronyms.get(argument.text):
            return spelt_out
        person = self.person(argument.span)
        if not (person and person.is_sure) and len(firms := self._firms.get(argument.text, ())) == 1:
            return min(firms)
        if not person or not person.name or not person.is_sure:
            return None
        # A longer name that merely ends in a person's, or is fuller than the one known, stays.
        is_longer = len(argument.text.split()) > max(1, len(person.name.split()))
        return None if is_longer else person.name

    def person(self, span: Span) -> Person | None:
        tokens = self._article.parse.tokens_in(span)
        return self._references.person_at.get(tokens[-1]) if tokens else None

    @cached_property
    def _references(self) -> References:
        return References(self._article)

    @cached_property
    def _firms(self) -> dict[str, set[str]]:
        """By their first word, where the rest only says what kind of firm it is: "Norvale Airways"."""
        firms: dict[str, set[str]] = {}
        text = self._article.text
        for ending in _FIRM_ENDING.finditer(text):
            start = _FIRM_START.search(text, max(0, ending.start() - REACH), ending.start())
            # "China" is not short for "China Airlines".
            if start and not entries(key_of(start[0])):
                firms.setdefault(start[0], set()).add(start[0] + ending[0])
        return firms

    @cached_property
    def _acronyms(self) -> dict[str, str]:
        """Those that the document defines: "the Harbour Safety Board (HSB)"."""
        defined: dict[str, str] = {}
        text = self._article.text
        for found in _ACRONYM.finditer(text):
            letters = found[1] or found[2]
            initials = r"(?:[ -](?:of|for|and|the|on|in|&))*[ -]".join(
                rf"{letter}[\w']+" for letter in letters
            )
            if name := re.search(
                rf"\b{initials}(?= ?$)", text[max(0, found.start() - REACH) : found.start()]
            ):
                defined.setdefault(letters, name[0])
        return defined
