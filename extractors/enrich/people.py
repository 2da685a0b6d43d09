"""The people whom an article names, and which of them a bare surname means."""

from collections import defaultdict
from dataclasses import dataclass, field

from .article import Article, word_set
from .person_words import FULL_TITLES, OFFICES, SAYING, TITLES, gender_of, given_names
from .places import LOCATIVES
from .spotting import Spotted, spot_names

USES_THAT_CLAIM_A_SURNAME = 2
NOT_IN_OFFICE = word_set("vice deputy former ex then late lt. lieutenant")


@dataclass(eq=False)
class Person:
    name: str | None
    """None for someone who is only described."""
    introduced: int
    gender: str | None = None
    titles: set[str] = field(default_factory=set)
    is_sure: bool = False
    """A parser takes firms for people too, so this needs a title, a given name, or something said."""


class People:
    def __init__(self, article: Article) -> None:
        self._article = article
        self.mentions: dict[range, Person] = {}
        title = article.document.title
        self._body = article.parse.tokens_in((0, len(title))).stop if title else 0
        self._namesakes: defaultdict[str, dict[str, Person]] = defaultdict(dict)
        self._by_given_name: defaultdict[str, list[Person]] = defaultdict(list)
        # A headline's capitals make names of other words, so the body is read first.
        names = sorted(
            spot_names(article), key=lambda name: (name.tokens.start < self._body, not name.is_person)
        )
        lone: defaultdict[str, list[Spotted]] = defaultdict(list)
        for name in names:
            if len(name.parts) == 1:
                lone[_surname(name)].append(name)
        for name in names:
            if len(name.parts) > 1:
                self._add_full(name, lone.get(_surname(name), []))
        for surname, uses in lone.items():
            self._add_lone(surname, uses)

    def _add_full(self, name: Spotted, lone_uses: list[Spotted]) -> None:
        known = self._namesakes[_surname(name)]
        given = name.parts[0] + " jr" * self._article.wording(name.tokens).endswith(("Jr.", "Jr"))
        if given not in known:
            is_titled_later = len(name.parts) == 2 and any(use.title in TITLES for use in lone_uses[:3])
            if not (name.is_person or is_titled_later) or (known and name.tokens.start < self._body):
                return
            known[given] = Person(
                self._spelling(name), name.tokens.start, given_names().get(name.parts[0]) or None
            )
            self._by_given_name[name.parts[0]].append(known[given])
        self._record(name, known[given])

    def _add_lone(self, surname: str, uses: list[Spotted]) -> None:
        # "Xi Jinping" goes on as "Xi", and a child by the given name.
        known = list(self._namesakes[surname].values()) or self._by_given_name[surname]
        known = sorted(known, key=lambda person: (person.introduced < self._body, person.introduced))
        if not known and not any(use.is_person for use in uses):
            return
        starts = [use.tokens.start for use in uses if use.tokens.start >= self._body]

        def is_in_use_before(token: int) -> bool:
            return sum(start < token for start in starts) >= USES_THAT_CLAIM_A_SURNAME

        owner = known[0] if known else None
        # Whoever is introduced once the surname is in use is a relative: "President Roe ... Roe ... Ann Roe".
        if owner and not any(_office(use) in owner.titles for use in uses):
            first = next((use for use in uses if use.tokens.start >= self._body), None)
            if is_in_use_before(owner.introduced) or (first and _office(first) in OFFICES):
                owner = None
        rival = known[1].introduced if len(known) > 1 else len(self._article.parse.words)
        is_claimed = is_in_use_before(rival)
        unknown, wife = (Person(self._spelling(uses[0]), uses[0].tokens.start) for _ in range(2))
        for use in uses:
            if use.tokens.start and self._article.parse.words[use.tokens.start - 1] in LOCATIVES:
                continue
            gender = gender_of(use.title or "")
            is_clear = is_claimed or self._body <= use.tokens.start < rival or len(known) == 1
            if owner and is_clear and (not gender or owner.gender in (gender, None)):
                self._record(use, owner)
            else:
                self._record(use, wife if use.title == "mrs" and unknown.gender == "m" else unknown)

    def _record(self, name: Spotted, person: Person) -> None:
        self.mentions[name.tokens] = person
        is_shortened = len(name.parts) == 1 and " " in (person.name or "") and name.is_person
        has_given_name = len(name.parts) > 1 and name.parts[0] in given_names()
        person.is_sure |= bool(name.title) or has_given_name or is_shortened or self._speaks(name)
        if name.title:
            lead = self._article.parse.words[max(0, name.tokens.start - 4) : name.tokens.start]
            if not NOT_IN_OFFICE.intersection(word.lower() for word in lead):
                person.titles.add(_office(name))
            person.gender = gender_of(name.title) or person.gender

    def _speaks(self, name: Spotted) -> bool:
        words, tokens = self._article.parse.words, name.tokens
        return not SAYING.isdisjoint(words[max(0, tokens.start - 1) : tokens.stop + 1])

    def _spelling(self, name: Spotted) -> str:
        start, end = self._article.parse.span_of(name.tokens)
        wording = " ".join(self._article.document.text[start:end].split())
        return wording.title() if wording.isupper() else wording


def _office(name: Spotted) -> str:
    return FULL_TITLES.get(name.title or "", name.title or "")


def _surname(name: Spotted) -> str:
    return name.parts[-1].removeprefix("al-").removeprefix("el-")
