"""Arguments, dates, places and numbers in words, for the terminal, spreadsheets and the page."""

import re

from ..topics.incidents import Incident, MergedArgument
from ..topics.records import Argument, Event, EventsRecord, Hopper, Participant, Period, Place, Quantity, Span

_BOUNDS = {"about": "about ", "at_least": "at least ", "at_most": "at most "}
_CONTEXT_CHARACTERS = 120
_HEADING_CHARACTERS = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def heading(record: EventsRecord) -> str:
    return record.title or record.text.lstrip()[:_HEADING_CHARACTERS].partition("\n")[0]


def roles(finding: Event | Hopper | Incident) -> list[tuple[str, str]]:
    """Each argument's role and its best name."""
    return [(argument.role, " ".join(_name(argument).split())) for argument in finding.arguments]


def _name(argument: Argument | MergedArgument) -> str:
    if isinstance(argument, MergedArgument):
        return argument.name
    return (isinstance(argument, Participant) and argument.name) or argument.phrase


def facts(finding: Hopper | Incident) -> list[tuple[str, str]]:
    """What is known of the date, the place and the numbers, each with its label."""
    worded = {
        "Date": finding.date and _period(finding.date),
        "Location": finding.place and _place(finding.place),
        "Killed": finding.killed and _quantity(finding.killed),
        "Injured": finding.injured and _quantity(finding.injured),
        "Sum": finding.money and _quantity(finding.money),
    }
    return [(label, words) for label, words in worded.items() if words]


def _period(period: Period) -> str:
    if period.precision in ("year", "month"):
        return period.start[: len("2026" if period.precision == "year" else "2026-03")]
    return period.start if period.start == period.end else f"{period.start} to {period.end}"


def _place(place: Place) -> str:
    return ", ".join(dict.fromkeys(filter(None, (place.name, place.region, place.country))))


def _quantity(quantity: Quantity) -> str:
    number = f"{quantity.value:,.2f}".removesuffix(".00")
    return f"{_BOUNDS.get(quantity.bound, '')}{number} {quantity.currency or ''}".rstrip()


def context(text: str, trigger: Span) -> tuple[str, str, str]:
    """The trigger, between the whole words before and after it in its paragraph."""
    start, end = max(0, trigger[0] - _CONTEXT_CHARACTERS), trigger[1] + _CONTEXT_CHARACTERS
    before, after = text[start : trigger[0]], text[trigger[1] : end]
    if start:
        before = re.sub(r"^\S+", "", before)
    if end < len(text):
        after = re.sub(r"\S+$", "", after)
    return re.split(r"\n\s*\n", before)[-1], text[slice(*trigger)], re.split(r"\n\s*\n", after)[0]
