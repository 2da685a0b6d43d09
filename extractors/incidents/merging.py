"""An incident's members become its public record."""

import re
from collections.abc import Hashable
from typing import TypeVar

from ...topics.dates import instant
from ...topics.incidents import Article, Incident, Member, MergedArgument, Source
from .ledger import Dossier, Filing
from .reports import Facts

NAMES_PER_ROLE = 5
CURRENT_MEMBERS = 5
"""Tolls rise and plans come to pass, so only the last few members have a say on those."""

PRONOUNS = frozenset(
    "i me my we us our you your he him his she her it its they them their who which that".split()
)  # noqa: SIM905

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
    """A name counts for a longer one that ends with it: "Marwick" for "Dana Marwick"."""
    spellings: dict[tuple[str, str], str] = {}
    givers: dict[tuple[str, str], set[int]] = {}
    for member, each in enumerate(facts):
        for role, name in each.arguments:
            key = role, _ARTICLE.sub(" ", f" {name.casefold()}")
            spellings.setdefault(key, name)
            givers.setdefault(key, set()).add(member)

    for role, short in sorted(givers, key=lambda key: len(key[1])):
        longer = [key for key in givers if key[0] == role and key[1].endswith(short) and key[1] != short]
        if longer:
            givers[max(longer, key=lambda key: len(givers[key]))] |= givers.pop((role, short))

    roles: dict[str, list[MergedArgument]] = {}
    for key in sorted(givers, key=lambda key: (key[1].strip() in PRONOUNS, -len(givers[key]))):
        kept = roles.setdefault(key[0], [])
        if len(kept) < NAMES_PER_ROLE and not (kept and key[1].strip() in PRONOUNS):
            kept.append(MergedArgument(role=key[0], name=spellings[key], support=len(givers[key])))
    return [argument for kept in roles.values() for argument in kept]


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
