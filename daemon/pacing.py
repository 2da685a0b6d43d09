"""Which documents a replay sends, and when."""

import time
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from ..topics.dates import DateOrder, UnreadDateError, instant, read_date
from ..topics.errors import HopperdError

_DAY_LENGTH = len("2026-03-25")


@dataclass(frozen=True)
class Period:
    """Both ends are included. An end without a time is that whole day, where the story was published."""

    since: str | None = None
    until: str | None = None

    @classmethod
    def read(cls, since: str | None, until: str | None, order: DateOrder | None = None) -> Self:
        period = cls(_read_end("--since", since, order), _read_end("--until", until, order))
        if period.since and period.until and _precedes(period.until, period.since):
            raise HopperdError(f"--since {since} is later than --until {until}: swap them.")
        return period

    def excludes(self, date: str | None) -> str | None:
        """Why a document of this date is left out, if it is."""
        if date is None:
            return "left out for having no date" if self.since or self.until else None
        outside = (self.since and _precedes(date, self.since)) or (self.until and _precedes(self.until, date))
        return "outside the dates asked for" if outside else None


def _read_end(option: str, text: str | None, order: DateOrder | None) -> str | None:
    try:
        return read_date(text, order)
    except UnreadDateError as error:
        raise HopperdError(f"{option} {text} {error}.") from None


def _precedes(one: str, other: str) -> bool:
    if _DAY_LENGTH in (len(one), len(other)):
        return one[:_DAY_LENGTH] < other[:_DAY_LENGTH]
    return instant(one) < instant(other)


class Pace:
    """At most `rate` documents a second, and no sooner than their dates say, at `speed` times real time."""

    def __init__(self, rate: float | None = None, speed: float | None = None) -> None:
        for option, value in (("--rate", rate), ("--speed", speed)):
            if value is not None and not value > 0:
                raise HopperdError(f"{option} {value:g} would never finish: give a number above 0.")
        self._rate, self._speed = rate, speed
        self._next_slot = 0.0
        self._first: tuple[datetime, float] | None = None

    def delay(self, date: str | None, now: float | None = None) -> float:
        """Seconds to wait before sending the next document. One that is out of order goes at once."""
        now = time.monotonic() if now is None else now
        due = max(now, self._next_slot)
        if self._speed and date:
            first_date, first_sent = self._first = self._first or (instant(date), due)
            due = max(due, first_sent + (instant(date) - first_date).total_seconds() / self._speed)
        if self._rate:
            self._next_slot = due + 1 / self._rate
        return due - now
