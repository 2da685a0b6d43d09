"""Finds what may be people's names: by the parser's entities, and by titles and given names without them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .article import Article, word_set
from .gazetteer import entries, key_of
from .person_words import PEOPLE, TITLES, given_names

SUFFIXES = word_set("jr sr ii iii")
PARTICLES = word_set("bin al el de van von der da di la le")
NOT_SURNAMES = word_set(
    "act award administration airport association avenue bank bridge building care center centre church city club co "
    "college commission committee company corp council county court day department elementary foundation fund "
    "group hall high hospital hotel house inc institute island library mall media memorial museum news organization "
    "party plaza police post prize road room school show square stadium state states street theater theatre times "
    "tower university monday tuesday wednesday thursday friday saturday sunday"
)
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
    parse = article.parse
    openers = set(parse.sentence_starts)
    for run in _capitalised_runs(article):
        if len(run) > LONGEST_RUN:
            continue
        words = [parse.words[token].lower().rstrip(".") for token in run]
        titled = max((at + 1 for at, word in enumerate(words[:-1]) if word in TITLES), default=0)
        # "Martin Luther King Jr." has no title.
        if titled and (words[titled] in SUFFIXES or words[titled] == "-"):
            titled = 0
        tagged = [at for at in range(titled, len(run)) if parse.entities[run[at]].endswith("PERSON")]
        given = [at for at in range(titled, len(run) - 1) if words[at] in given_names()]
        start = min(tagged[:1] + given[:1], default=titled)
        if not tagged and start > titled:
            if titled and len(run) - titled <= 3:
                start = titled
            elif _is_a_place(" ".join(words[start - 1 : start + 1]), CITY):  # "San Diego Chargers"
                continue
        if (
            words[start] == "will"
            and run[start] in openers
            and article.wording(article.sentence(run[0])[-1:]) == "?"
        ):
            start = min(start + 1, len(run) - 1)
            titled = start
        stop = len(run)
        while stop - start > 1 and words[stop - 1].endswith("day") and words[stop - 1] in NOT_SURNAMES:
            stop -= 1
        tokens = run[start:stop]
        parts = [
            word
            for word in article.wording(tokens).lower().replace(".", " ").split()
            if len(word) > 1 and word not in SUFFIXES and word not in PARTICLES
        ]
        if (
            not 0 < len(parts) <= MOST_PARTS
            or parts[-1] in NOT_SURNAMES
            or _RUN_TOGETHER.search(article.wording(tokens))
        ):
            continue
        before = parse.words[tokens.start - 1].lower().rstrip(".") if tokens.start else ""
        title = before if before in PEOPLE else None
        is_likely = (title in TITLES and parts[-1] not in TITLES) or start in given
        is_person = (
            is_likely
            and len(parts) <= 3
            and (len(parts) == 1 or not _is_a_place(article.wording(run[titled:stop]), CITY))
        ) or (bool(tagged) and (is_likely or not _is_a_place(parts[-1], COUNTRY)))
        yield Spotted(tokens, parts, title, is_person)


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
