"""Dates as publishers and spreadsheets spell them, read into ISO 8601 without guessing."""

import re
from datetime import UTC, date, datetime
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

NO_VALUE = frozenset({"", "-", "n/a", "na", "nan", "nat", "none", "null", "undefined", "unknown"})
"""What exports write in a cell that has no value."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?")
_EPOCH = re.compile(r"(\d{9,10})(\d{3}|\d{6}|\d{9})?(\.\d+)?")
_LONGEST = 80
_EARLIEST_YEAR = 1600  # earlier years are databases' stand-ins for "no date"
_ZONE_HOURS = {
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "Z": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "JST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}


class UnreadDateError(ValueError):
    """The message says why, and reads on from the value."""


def read_date(value: object, order: DateOrder | None = None) -> str | None:
    """`value` as an ISO 8601 date, with its time and zone if it has them. None if it is empty.

    A date that is already ISO 8601 comes back unchanged.
    """
    text = "" if value is None else " ".join(str(value).split())
    if text.lower() in NO_VALUE:
        return None
    try:
        iso = text if _ISO.fullmatch(text) else _respell(text, order).isoformat().replace("+00:00", "Z")
        if datetime.fromisoformat(iso).year >= _EARLIEST_YEAR:
            return iso
    except UnreadDateError:
        raise
    except (ValueError, ArithmeticError):
        pass
    raise UnreadDateError("is not a whole date: write it as 2026-03-25")


def instant(iso: str) -> datetime:
    """The moment that a result of `read_date` names. Without a zone it is UTC."""
    moment = datetime.fromisoformat(iso)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _respell(text: str, order: DateOrder | None) -> date:
    if len(text) > _LONGEST:
        raise ValueError(text)
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(f"{epoch[1]}.{epoch[2] or 0}"), UTC)
    if text.isdigit() and len(text) not in (8, 14):  # such as a spreadsheet's serial number
        raise ValueError(text)
    if re.match(r"\d{4}", text):
        return _parse(text, day_first=False)
    if order:
        return _parse(text, day_first=order == "dmy")
    day_first, month_first = _parse(text, day_first=True), _parse(text, day_first=False)
    if day_first != month_first:
        raise UnreadDateError(
            f"could be {day_first:%d %B} or {month_first:%d %B}: pass --date-order dmy or --date-order mdy"
        )
    return day_first


def _parse(text: str, *, day_first: bool) -> date:
    from dateutil import parser

    # dateutil reads GMT+3 as POSIX does, three hours behind.
    text = re.sub(r"(GMT|UTC)(?=[+-]\d)", "", text)
    # It fills what is missing from `default`, so two defaults show what the text really held.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone_seconds)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))
    )
    if one.date() != other.date():
        raise ValueError(text)
    return one if one.hour == other.hour else one.date()


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    return _ZONE_HOURS[name] * 3600 if offset is None and name in _ZONE_HOURS else offset
