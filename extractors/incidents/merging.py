"""An incident's members become its public record."""

import re
from collections.abc import Hashable
from functools import lru_cache
from itertools import filterfalse
from typing import TypeVar

from ...topics.dates import instant
from ...topics.incidents import Article, Incident, Member, MergedArgument, Source
from .ledger import Dossier, Filing
from .reports import Facts

NAMES_PER_ROLE = 5
CURRENT_MEMBERS = 5
"""Tolls rise and plans come to pass, so only the last few members have a say on those."""

LEAST_SUPPORT = 0.2
"""Beside that of the best name in its role."""

_PRONOUN = re.compile(" (?:i|me|my|we|us|our|your?|s?he|hi[ms]|her|its?|the[ym]|their|who|which|that)")
_ARTICLE = re.compile("^ (?:an?|the) ")

Value = TypeVar("Value", bound=Hashable)


def merged(id: str, type: str, dossier: Dossier) -> Incident:
    facts = dossier.latest
    by_date = sorted(dossier.filings.items(), key=lambda item: instant(item[1].seen))
    spokesman = max(facts, key=lambda each: (min(len(each.arguments), 3), each.confidence))
    return Incident(
        id=id,
        type=type,
        realis=_commonest([each.realis for each in facts], CURRENT_MEMBERS),
        confidence=max(each.confidence for each in facts),
        trigger=spokesman.trigger,
        sentence=spokesman.sentence,
        arguments=_arguments(facts),
        date=_commonest([each.date for each in facts]),
        place=_commonest([each.place for each in facts]),
        killed=_commonest([each.killed for each in facts], CURRENT_MEMBERS),
        injured=_commonest([each.injured for each in facts], CURRENT_MEMBERS),
        money=_commonest([each.money for each in facts]),
        first_seen=by_date[0][1].seen,
        last_seen=by_date[-1][1].seen,
        sources=_sources(by_date),
        members=[Member(document, hopper) for document, filing in by_date for hopper in filing.hoppers],
        continues=dossier.continues,
    )


def _commonest(values: list[Value | None], among_last: int = 0) -> Value | None:
    """The latest wins a tie."""
    known = [value for value in values if value is not None][-among_last:]
    return max(reversed(known), key=known.count, default=None)


def _arguments(facts: list[Facts]) -> list[MergedArgument]:
    roles: dict[str, dict[str, set[int]]] = {}
    spellings: dict[str, str] = {}
    for member, each in enumerate(facts):
        for role, name in each.arguments:
            key = _key(name)
            if key not in spellings or len(name) < len(spellings[key]):
                spellings[key] = name
            roles.setdefault(role, {}).setdefault(key, set()).add(member)
    return [
        MergedArgument(role=role, name=spellings[key], support=len(givers[key]))
        for role, givers in roles.items()
        for key in (_best_names(givers) if len(givers) > 1 else givers)
    ]


def _best_names(givers: dict[str, set[int]]) -> list[str]:
    """A name's givers count for a longer one that ends with it: "Marwick" for "Dana Marwick"."""

    def support(key: str) -> int:
        return len(givers[key])

    for short in sorted(givers, key=len):
        if longer := [key for key in givers if key.endswith(short) and key != short]:
            givers[max(longer, key=support)] |= givers.pop(short)
    ranked = sorted(filterfalse(_PRONOUN.fullmatch, givers), key=support, reverse=True) or [*givers][:1]
    return [key for key in ranked[:NAMES_PER_ROLE] if support(key) >= LEAST_SUPPORT * support(ranked[0])]


@lru_cache(2_000)
def _key(name: str) -> str:
    """It starts with a space, so that only whole words end another key."""
    return " u.s." if name == "US" else _ARTICLE.sub(" ", f" {name.casefold()}")


def _sources(by_date: list[tuple[str, Filing]]) -> list[Source]:
    """A story is credited to the outlet that had it first, and an outlet counts once."""
    originals: dict[int, tuple[str, Filing]] = {}
    sources: dict[str | int, Source] = {}
    for document, filing in by_date:
        original, first = originals.setdefault(filing.story, (document, filing))
        voice = first.outlet.casefold() if first.outlet else first.story
        if voice not in sources:
            sources[voice] = Source(name=first.outlet, articles=[])
        sources[voice].articles.append(
            Article(
                document=document,
                outlet=filing.outlet,
                title=filing.title,
                url=filing.url,
                seen=filing.seen,
                reprint_of=None if original == document else original,
            )
        )
    return list(sources.values())
