"""Finds what may be people's names: by the parser's entities, and by titles and given names without them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .article import Article, word_set
from .dates import WEEKDAY
from .gazetteer import entries, key_of
from .person_words import PEOPLE, TITLES, given_names

SUFFIXES = word_set("jr sr ii iii")
PARTICLES = word_set("bin al el de van von der da di la le")
FIRM_WORDS = word_set(
    "air airways airlines bank group holdings industries technologies systems motor motors oil energy foods "
    "pharma pharmaceuticals electronics communications partners capital inc corp corporation co ltd plc"
)
NOT_SURNAMES = FIRM_WORDS | word_set(
    "act award administration airport association avenue bridge building care center centre church "
    "city club college commission committee company council county court day department elementary "
    "foundation fund hall high hospital hotel house institute island library mall media memorial "
    "museum news organization party plaza police post prize road room school show square stadium state "
    "states street theater theatre times tower university"
)
NOT_GIVEN_NAMES = word_set("never team pro anti stop dump hurricane storm")
SYLLABLES = word_set("un il in ho hye moon nam jong yeol wen yin sung hwan")
"""As in "Kim Jong-un", but not "Obama-era"."""
LONGEST_RUN = 14
MOST_PARTS = 4
CITY, COUNTRY = 5.0, 6.8
"""The gazetteer's least weights for one."""

_RUN_TOGETHER = re.compile(r"[a-z]{3}[A-Z]")
"""Scraped pages glue a link's words to the text."""


class Spotted(NamedTuple):
    tokens: range
    parts: list[str]
    """In lower case, without initials, particles and suffixes."""
    title: str | None
    is_person: bool
    """False where nothing but the capitals suggests it."""


def spot_names(article: Article) -> Iterator[Spotted]:
    for run in _capitalised_runs(article):
        if len(run) <= LONGEST_RUN and (name := _name_in(article, _without_titles(article, run))):
            yield name


def _plain(article: Article, token: int) -> str:
    words = article.parse.words
    return words[token].lower().rstrip(".") if 0 <= token < len(words) else ""


def _without_titles(article: Article, run: range) -> range:
    """And without the weekday of "told Ann Roe Monday", or the verb of "Will Roe resign?"."""
    while len(run) > 1 and re.fullmatch(WEEKDAY, _plain(article, run[-1])):
        run = run[:-1]
    for token in reversed(run[:-1]):
        # "Martin Luther King Jr." has no title.
        if _plain(article, token) in TITLES and _plain(article, token + 1) not in SUFFIXES | {"-"}:
            return range(token + 1, run.stop)
    sentence = article.sentence(run[0])
    is_question = run[0] == sentence[0] and _plain(article, sentence[-1]) == "?"
    return run[1:] if is_question and len(run) > 1 and _plain(article, run[0]) == "will" else run


def _name_in(article: Article, run: range) -> Spotted | None:
    tagged = [token for token in run if article.parse.entities[token].endswith("PERSON")]
    given = [token for token in run[:-1] if _plain(article, token) in given_names()]
    start = min(tagged[:1] + given[:1], default=run.start)
    if not tagged and start > run.start:
        if _plain(article, run.start - 1) in TITLES and len(run) <= 3:
            start = run.start
        elif _is_a_place(article.wording(range(start - 1, start + 1)), CITY):  # "San Diego Chargers"
            return None
    tokens = range(start, run.stop)
    wording = article.wording(tokens)
    words = wording.lower().replace(".", " ").split()
    parts = [word for word in words if len(word) > 1 and word not in SUFFIXES and word not in PARTICLES]
    if not 0 < len(parts) <= MOST_PARTS or parts[-1] in NOT_SURNAMES or _RUN_TOGETHER.search(wording):
        return None
    title = before if (before := _plain(article, start - 1)) in PEOPLE else None
    # "a former guard, Emeric Stroud, ..."
    is_apposed = (
        before == "," == _plain(article, run.stop) and _plain(article, start - 2) in PEOPLE and len(parts) > 1
    )
    if (title in TITLES and parts[-1] not in TITLES) or start in given or is_apposed:
        is_town = len(parts) > 1 and _is_a_place(article.wording(run), CITY)
        is_person = bool(tagged) or (len(parts) <= 3 and not is_town)
    else:
        is_person = bool(tagged) and parts[0] not in NOT_GIVEN_NAMES and not _is_a_place(parts[-1], COUNTRY)
    return Spotted(tokens, parts, title, is_person)


def _is_a_place(name: str, least_weight: float) -> bool:
    return any(weight >= least_weight for _, weight in entries(key_of(name))[:1])


def _is_hyphen(article: Article, token: int) -> bool:
    """Or an apostrophe, with no space to either side."""
    parse = article.parse
    return (
        token > 0
        and parse.words[token] in ("-", "'")
        and parse.ends[token - 1] + 1 == parse.starts[token + 1]
    )


def _capitalised_runs(article: Article) -> Iterator[range]:
    parse = article.parse

    # A parser takes "Sessions" for a name in one sentence and for a noun in the next.
    proper = {
        word
        for word, pos, entity in zip(parse.words, parse.pos, parse.entities, strict=True)
        if (pos == "PROPN" or entity.endswith("PERSON")) and word[0].isupper()
    }

    def is_capitalised(token: int) -> bool:
        word = parse.words[token]
        return word in proper or (word in SYLLABLES and token > 0 and _is_hyphen(article, token - 1))

    def joins(token: int) -> bool:
        """The hyphen of "Ocasio-Cortez", the "bin" of "bin Laden", or the apostrophe of "O'Neil"."""
        word = parse.words[token]
        return _is_hyphen(article, token) or word in PARTICLES or word == "elect"

    for sentence in parse.sentences:
        start = last = -1
        for token in filter(is_capitalised, sentence):
            if parse.words[token] in SYLLABLES and last != token - 2:
                continue
            if start >= 0 and not (token - last <= 3 and all(map(joins, range(last + 1, token)))):
                yield range(start, last + 1)
                start = -1
            start, last = token if start < 0 else start, token
        if start >= 0:
            yield range(start, last + 1)
