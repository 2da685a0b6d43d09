"""Calendar periods, and the one of a recurring kind that a tense picks."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from ...topics.records import Period

Tense = Literal["past", "future"]

SEASON_STARTS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
"""By the northern hemisphere's meteorological seasons."""


def stretch(start: date, precision: str, length: relativedelta) -> Period:
    end = start + length - timedelta(days=1)
    return Period(start=start.isoformat(), end=end.isoformat(), precision=precision)


def day(when: date) -> Period:
    return stretch(when, "day", relativedelta(days=1))


def week(when: date) -> Period:
    """Monday to Sunday."""
    return stretch(when - timedelta(days=when.weekday()), "week", relativedelta(weeks=1))


def weekend(when: date) -> Period:
    """The one that ends the week of `when`."""
    return stretch(when + timedelta(days=5 - when.weekday()), "weekend", relativedelta(days=2))


def month(when: date) -> Period:
    return stretch(when.replace(day=1), "month", relativedelta(months=1))


def year(when: date) -> Period:
    return stretch(date(when.year, 1, 1), "year", relativedelta(years=1))


def season(name: str, starting_in: int) -> Period:
    return stretch(date(starting_in, SEASON_STARTS[name], 1), "season", relativedelta(months=3))


def decade(starting_in: int) -> Period:
    return stretch(date(starting_in, 1, 1), "decade", relativedelta(years=10))


def shifted(unit: str, when: date, count: int) -> Period:
    """The day, week, weekend, month or year that is `count` of them after `when`."""
    period, step = {
        "day": (day, relativedelta(days=count)),
        "week": (week, relativedelta(weeks=count)),
        "weekend": (weekend, relativedelta(weeks=count)),
        "month": (month, relativedelta(months=count)),
        "year": (year, relativedelta(years=count)),
    }[unit]
    return period(when + step)


def joined(first: Period | None, last: Period | None) -> Period | None:
    if first and last and first.start <= last.start:
        return Period(start=first.start, end=last.end, precision="range")
    return None


def yearly(in_year: Callable[[int], Period], today: date, tense: Tense, *, may_be_now: bool) -> Period | None:
    """The nearest occurrence on that side of `today`."""
    occurrences = []
    for number in range(today.year - 2, today.year + 2):
        try:
            occurrences.append(in_year(number))
        except ValueError:  # 29 February
            continue
    now = today.isoformat()
    if tense == "past":
        return next(
            (at for at in reversed(occurrences) if at.end < now or (may_be_now and at.start <= now)), None
        )
    return next((at for at in occurrences if at.start > now or (may_be_now and at.end >= now)), None)
