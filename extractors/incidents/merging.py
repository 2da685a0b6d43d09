"""An incident's members become its public record."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from ...topics.dates import instant
from ...topics.incidents import Article, Incident, Member, MergedArgument, Source
from .ledger import Dossier, Filing
from .reports import Facts

NAMES_PER_ROLE = 5

Value = TypeVar("Value", bound=Hashable)


def merged(id: str, type: str, dossier: Dossier) -> Incident:
    facts = dossier.latest
    by_date = sorted(dossier.filings.items(), key=lambda item: instant(item[1].seen))
    spokesman = max(facts, key=lambda each: (min(len(each.arguments), 3), each.confidence))
    return Incident(
        id=id,
        type=type,
        realis=_commonest(each.realis for each in facts),
        confidence=max(each.confidence for each in facts),
        trigger=spokesman.trigger,
        sentence=spokesman.sentence,
        arguments=_arguments(facts),
        date=_commonest(each.date for each in facts),
        place=_commonest(each.place for each in facts),
        killed=_commonest(each.killed for each in facts),
        injured=_commonest(each.injured for each in facts),
        money=_commonest(each.money for each in facts),
        first_seen=by_date[0][1].seen,
        last_seen=by_date[-1][1].seen,
        sources=_sources(by_date),
        members=[Member(document, hopper) for document, filing in by_date for hopper in filing.hoppers],
        continues=dossier.continues,
    )


def _commonest(values: Iterable[Value | None]) -> Value | None:
    """The latest wins a tie."""
    known = [value for value in values if value is not None]
    return max(reversed(known), key=known.count, default=None)


def _arguments(facts: list[Facts]) -> list[MergedArgument]:
    counts = Counter(argument for each in facts for argument in each.arguments)
    return [MergedArgument(role=role, name=name, support=n) for (role, name), n in counts.most_common(20)]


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
