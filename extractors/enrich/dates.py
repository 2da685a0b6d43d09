"""A Time argument as a calendar period, against the document's date. The clock is never read."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cached_property

from dateutil.easter import easter
from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

from ...topics.records import Period, Span
from . import periods
from .article import REACH, Article
from .numbers import NUMBER, read_number
from .periods import Tense
from .tense import follows_will, tense_of

NAMES = parserinfo()
STEPS = {"last": -1, "past": -1, "this": 0, "next": 1, "coming": 1}
NEAR_DAYS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    **dict.fromkeys(("yesterday", "last night"), -1),
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    "tomorrow": 1,
}
FEASTS = {
    "christmas eve": "dec 24",
    "christmas day": "dec 25",
    "christmas": "dec 25",
    "boxing day": "dec 26",
    "new year's eve": "dec 31",
    "new year's day": "jan 1",
    "valentine's day": "feb 14",
    "halloween": "oct 31",
    "fourth of july": "jul 4",
    "bastille day": "jul 14",
}
SOUTHERN_HOMES = ("AU", "NZ", "ZA")
DAYS_OF_SLACK = 2
"""A story is often updated, or written in another zone, a little after its date."""

MONTH = rf"(?:{'|'.join(name.lower() for names in NAMES.MONTHS for name in names)})\b"
WEEKDAY = rf"(?:{'|'.join(names[-1].lower() for names in NAMES.WEEKDAYS)})\b"
YEAR = r"(?:1[5-9]|2[01])\d\d\b"
DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
STEP = rf"(?:{'|'.join(STEPS)})"
OF_YEAR = rf"(?:,? ?(?:of |in )?(?:(?P<year>{YEAR})|(?P<year_step>last|this|next) year))?"

_CLOCK = re.compile(
    r"(?:(?:just|shortly|a little) )?(?:(?:before|after|at|around|about) )*"
    r"\b(?:\d\d?(?:[:.] ?\d\d)? ?[ap]\.? ?m\b\.?|\d\d?: ?\d\d\b"
    r"|\d{4} (?:gmt|utc|local)|(?:midnight|noon|dawn)\b)"
)
_LEADS = re.compile(
    rf"\b(?:{STEP}|every|each|following|previous|same|(?:on|of|later|earlier) that|(?<=on ){DAY}"
    rf"|(?!may|march){MONTH}\.?) $"
)
_TRAILS = re.compile(
    rf"(?:,? {MONTH}\.? {DAY})?(?:,? {YEAR}|(?: of)? (?:last|this|next) (?:year|week)\b| ago\b)?"
)
_DAY_AFTER = re.compile(rf"\.? {DAY}(?![,.:%-]\w| (?:people|men|women|children|were|of|\w+s)\b)")
_PREPOSITION = re.compile(
    r"\b(since|before|after|until|till|by|through|ahead of) (?:the |early |late |at least )*$"
)
_UNANCHORED = re.compile(
    r"\b(?:that|same|following|previous|every|each|any|before|after|until|through|prior|leading|fiscal"
    r"|financial|quarter|or)\b|\b(?:day|week|month|year|hour|decade)s? (?:later|earlier)\b"
    r"|\bthe next (?:day|week|month|year)"
)
_RANGE = re.compile(rf"(?:between |from )?(.+?)(?: and | to | through | until | ?- ?(?={YEAR}|{DAY}$))(.+)")
_NEAR_DAY = re.compile(rf"\b(?:{'|'.join(NEAR_DAYS)})\b")
_FEAST = re.compile(rf"\b(?:{'|'.join(FEASTS)})\b(?! (?:week|period|season|holiday))")
_ISO = re.compile(r"\b(\d{4})[-./](\d\d)[-./](\d\d)\b")
_MONTH_DAY = re.compile(
    rf"(?:\b(?P<step>{STEP}) )?\b(?:(?P<month>{MONTH})\.? (?:the )?(?P<day>{DAY})"
    rf"|(?P<day_first>{DAY}) (?:of )?(?P<month_last>{MONTH})\.?){OF_YEAR}"
)
_MONTH = re.compile(rf"(?:\b(?P<step>{STEP}) )?\b(?P<month>{MONTH})\.?{OF_YEAR}")
_SEASON = re.compile(rf"(?:\b(?P<step>{STEP}) )?\b(?P<season>{'|'.join(periods.SEASON_STARTS)})\b{OF_YEAR}")
_EASTER = re.compile(rf"(?:\b(?P<step>{STEP}) )?\beaster(?: sunday)?{OF_YEAR}$")
_WEEKDAY = re.compile(
    rf"(?:\b(?P<step>{STEP}) )?\b(?P<name>{WEEKDAY})(?: (?:of )?(?P<week>last|this|next) week)?"
)
_AGO = re.compile(
    rf"(?:about |around |some |just |only |exactly )?({NUMBER}|an?) (day|week|month|year)s? ago\b.*"
)
_RECENT = re.compile(rf"\b(?:(?:past|last) ({NUMBER}) |(?<!this )past |the last )(day|week|month|year)s?$")
_UNIT = re.compile(
    rf"\b(?:(?P<step>{STEP})|(?:end of|rest of|earlier in|later in) the) "
    r"(?P<unit>weekend|week|month|year)(?:'s)?$"
)


class Dates:
    def __init__(self, article: Article) -> None:
        self._article = article

    def resolve(self, span: Span, realis: str | None) -> Period | None:
        """None for what is vague ("recently"), a length of time, or counted from another event."""
        if span[1] - span[0] > REACH:
            return None
        before, phrase = self._whole_phrase(span)
        reader = Reader(self._article, tense_of(self._article, span, realis), self._year_of)
        # In "after Monday's vote", "after" says nothing of the vote.
        dates_a_noun = self._dates_a_noun(span, before)
        preposition = None if dates_a_noun else _PREPOSITION.search(before)
        try:
            if (preposition and preposition[1] == "since") or phrase.startswith("since "):
                reader.tense = "past"
                today = self._article.published
                return periods.joined(reader.read(phrase), periods.day(today)) if today else None
            if preposition and not _CLOCK.match(self._article.text[slice(*span)].lower()):
                return None
            if before.endswith("the ") and re.match(r"(?:last|next) (?:day|week|month|year)$", phrase):
                phrase = f"the {phrase}"
            period = reader.read(phrase)
            if realis == "Actual" and not dates_a_noun and follows_will(self._article, span):
                reader.tense = "future"
                period = period if period == reader.read(phrase) else None
            return None if self._is_a_byword(phrase, period) else period
        except (ValueError, OverflowError):  # no such day
            return None

    def _dates_a_noun(self, span: Span, before: str) -> bool:
        parse = self._article.parse
        stop = parse.tokens_in(span).stop
        following = parse.pos[stop : stop + 1]
        is_possessive = "'s" in self._article.text[span[1] - 2 : span[1] + 2]
        return is_possessive or (before.endswith("the ") and following in (["NOUN"], ["PROPN"], ["ADJ"]))

    def _is_a_byword(self, phrase: str, period: Period | None) -> bool:
        """For years afterwards, "Sept. 11" means 2001 and not the last one."""
        today = self._article.published
        if not (period and today and re.fullmatch(r"sep\w*\.? 11(?:th)?(?: attacks?)?", phrase)):
            return False
        return not self._year_of((9, 11)) and (today - date.fromisoformat(period.start)).days > 30

    def _whole_phrase(self, span: Span) -> tuple[str, str]:
        """What precedes the phrase, and the phrase with any of its words that `span` left out."""
        before, after = self._article.before(span).lower(), self._article.after(span).lower()
        phrase = self._article.text[slice(*span)].lower()
        if phrase in STEPS and (rest := re.match(r" \w+", after)):
            phrase, after = phrase + rest[0], after[rest.end() :]
        if (lead := _LEADS.search(before)) or ("ago" in phrase and (lead := re.search(r"\ban? $", before))):
            before, phrase = before[: lead.start()], lead[0] + phrase
        if re.search(rf"\b{MONTH}\.?$", phrase) and (number := _DAY_AFTER.match(after)):
            phrase, after = phrase + number[0], after[number.end() :]
        if trail := _TRAILS.match(after):
            phrase += trail[0]
        phrase = _FEAST.sub(lambda feast: FEASTS[feast[0]], _CLOCK.sub(" ", phrase))
        return before, " ".join(phrase.split())

    def _year_of(self, when: tuple[int, int]) -> int | None:
        """The year that the document gives this month and day elsewhere."""
        years = self._stated_years.get(when, set())
        return min(years) if len(years) == 1 else None

    @cached_property
    def _stated_years(self) -> dict[tuple[int, int], set[int]]:
        years: dict[tuple[int, int], set[int]] = {}
        text = self._article.text
        for year in re.finditer(YEAR, text):
            found = _MONTH_DAY.search(text[max(0, year.start() - 20) : year.end()].lower())
            if found and found["year"]:
                years.setdefault(_month_and_day(found), set()).add(int(found["year"]))
        return years


class Reader:
    """Reads one phrase, in lower case and without its time of day."""

    def __init__(
        self, article: Article, tense: Tense, year_of: Callable[[tuple[int, int]], int | None]
    ) -> None:
        self.tense = tense
        self._today = article.published
        self._updated = article.updated
        self._is_southern = article.home in SOUTHERN_HOMES
        self._year_of = year_of

    def read(self, phrase: str) -> Period | None:
        if found := _ISO.search(phrase):
            return periods.day(date(*map(int, found.groups())))
        if found := _RANGE.fullmatch(phrase):
            return self._range(found[1], found[2])
        if self._today and "ago" not in phrase and (found := _NEAR_DAY.search(phrase)):
            return periods.shifted("day", self._today, NEAR_DAYS[found[0]])
        if _UNANCHORED.search(phrase):
            return None
        return self._named(phrase) or (self._relative(phrase, self._today) if self._today else None)

    def _range(self, first: str, last: str) -> Period | None:
        """Each end may leave out what the other says: "March 3 to 5", "May and June 2019", "2014-15"."""
        if re.fullmatch(YEAR, first) and re.fullmatch(r"\d\d", last):
            last = first[:2] + last
        elif re.match(DAY, last) and not re.search(MONTH, last) and (month := re.search(MONTH, first)):
            last = f"{month[0]} {last}"
        elif re.fullmatch(DAY, first) and (month := re.search(MONTH, last)):
            first = f"{month[0]} {first}"
        if not re.search(rf"{YEAR}|year", first) and (year := re.search(YEAR, last)):
            first = f"{first} {year[0]}"
        return periods.joined(self.read(first), self.read(last))

    def _named(self, phrase: str) -> Period | None:
        if found := _MONTH_DAY.search(phrase):
            return self._day_of_month(found)
        if found := _EASTER.search(phrase):
            return self._in_year(found, lambda year: periods.day(easter(year)))
        if re.search(WEEKDAY, phrase):
            return None
        if found := _MONTH.search(phrase):
            month = NAMES.month(found["month"]) or 0
            return self._in_year(found, lambda year: periods.month(date(year, month, 1)))
        if (found := _SEASON.search(phrase)) and not self._is_southern:
            name = found["season"]
            return self._in_year(found, lambda year: periods.season(name, year))
        if found := re.search(r"\b((?:1[5-9]|20)[1-9]0|2000)'?s\b", phrase):
            return periods.decade(int(found[1]))
        if found := re.search(rf"\b{YEAR}(?!/)", phrase):
            return periods.year(date(int(found[0]), 1, 1))
        return None

    def _day_of_month(self, found: re.Match[str]) -> Period | None:
        month, day = when = _month_and_day(found)

        def in_year(year: int) -> Period:
            return periods.day(date(year, month, day))

        if not (found["year"] or found["year_step"] or found["step"]):
            if self.tense == "past" and (stated := self._year_of(when)):
                return in_year(stated)
            if self._today:
                slack = timedelta(days=DAYS_OF_SLACK if self.tense == "past" else -DAYS_OF_SLACK)
                return periods.yearly(in_year, self._today + slack, self.tense, may_be_now=True)
        return self._in_year(found, in_year)

    def _in_year(self, found: re.Match[str], in_year: Callable[[int], Period]) -> Period | None:
        if found["year"]:
            return in_year(int(found["year"]))
        if not self._today:
            return None
        if found["year_step"]:
            return in_year(self._today.year + STEPS[found["year_step"]])
        step = STEPS.get(found["step"], 0)
        return periods.yearly(in_year, self._today, self._towards(step), may_be_now=not step)

    def _towards(self, step: int) -> Tense:
        return "past" if step < 0 else "future" if step > 0 else self.tense

    def _relative(self, phrase: str, today: date) -> Period | None:
        if re.search(MONTH, phrase):
            return None
        if found := _WEEKDAY.search(phrase):
            return periods.day(self._weekday(found, today))
        if found := _AGO.fullmatch(phrase):
            count = 1 if found[1] in ("a", "an") else read_number(found[1])
            return periods.shifted(found[2], today, -count) if isinstance(count, int) else None
        if found := _RECENT.search(phrase):
            count = read_number(found[1]) if found[1] else 1
            if not isinstance(count, int):
                return None
            start = today - relativedelta(**{f"{found[2]}s": count})  # type: ignore[arg-type]
            return periods.joined(periods.day(start), periods.day(today))
        found = _UNIT.search(phrase)
        step = STEPS.get(found["step"], 0) if found else 0
        if re.search(r"\bweekend$", phrase) and re.fullmatch(rf"(?:(?:over|the|{STEP}) )*weekend", phrase):
            is_now = today.weekday() >= 5
            is_past = self._towards(step) == "past"
            return periods.shifted("weekend", today, step if is_now else -is_past)
        if not found or found["unit"] == "weekend":
            return None
        # On a Sunday, the week that is ending is already "last week".
        if (
            found["unit"] == "week"
            and today.weekday() == 6
            and (step < 0 or (not step and self.tense == "future"))
        ):
            step += 1
        return periods.shifted(found["unit"], today, step)

    def _weekday(self, found: re.Match[str], today: date) -> date:
        ahead = (NAMES.weekday(found["name"]) or 0) - today.weekday()
        if found["week"]:
            return today + timedelta(days=ahead, weeks=STEPS[found["week"]])
        step = STEPS.get(found["step"], 0)
        direction = -1 if self._towards(step) == "past" else 1
        # Tuesday's story, updated on Wednesday, means that Wednesday.
        if self._updated and not step and 0 < ahead % 7 <= (self._updated - today).days <= DAYS_OF_SLACK:
            direction = 1
        days = (direction * ahead) % 7
        # Nobody calls yesterday "last Monday".
        if found["step"] in ("last", "next") and days <= 1:
            days += 7
        return today + timedelta(days=direction * days)


def _month_and_day(found: re.Match[str]) -> tuple[int, int]:
    day = (found["day"] or found["day_first"]).rstrip("stndrh")
    return NAMES.month(found["month"] or found["month_last"]) or 0, int(day)
