"""A Money argument as a sum in a currency."""

import re

from ...topics.records import Quantity, Span
from .article import REACH, Article
from .gazetteer import currency_of
from .numbers import NUMBER, read_bound, read_lower_end, read_number
from .places import Places

SIGNS = {
    "£": "GBP",
    "€": "EUR",
    "₹": "INR",
    "₩": "KRW",
    "₦": "NGN",
    "₽": "RUB",
    "₪": "ILS",
    "us$": "USD",
    "u.s.$": "USD",
    "a$": "AUD",
    "au$": "AUD",
    "c$": "CAD",
    "ca$": "CAD",
    "nz$": "NZD",
    "hk$": "HKD",
    "s$": "SGD",
    "nt$": "TWD",
    "r$": "BRL",
    "rmb": "CNY",
}
CODES = ("USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "HKD", "INR", "RUB", "ZAR")
UNITS = {
    "dollar": "USD",
    "pound": "GBP",
    "euro": "EUR",
    "yen": "JPY",
    "yuan": "CNY",
    "renminbi": "CNY",
    "rouble": "RUB",
    "ruble": "RUB",
    "rand": "ZAR",
    "won": "KRW",
    "shekel": "ILS",
    "naira": "NGN",
    "baht": "THB",
    "ringgit": "MYR",
    "rupiah": "IDR",
    "zloty": "PLN",
    "reais": "BRL",
    "hryvnia": "UAH",
}
SHARED_UNITS = (
    "peso",
    "rupee",
    "franc",
    "dinar",
    "dirham",
    "riyal",
    "rial",
    "lira",
    "shilling",
    "krona",
    "krone",
)
"""These belong to several countries, so the article's places decide."""
DOLLAR_HOMES = {"AU": "AUD", "CA": "CAD", "NZ": "NZD", "SG": "SGD", "HK": "HKD"}

_SIGN = rf"(?:(?<![a-z])(?:{'|'.join(map(re.escape, [*SIGNS, *CODES]))}|us \$|rs\.?)|[$£€¥])"
_UNIT = "|".join([*UNITS, *SHARED_UNITS, *CODES, "cent", "pence"])
_SUM = re.compile(
    rf"(?P<between>between )?(?:(?P<sign>{_SIGN}) ?|(?<!\w))(?P<number>{NUMBER})"
    rf"(?:(?(between) and |(?: to | ?- ?))(?:{_SIGN} ?)?(?P<high>{NUMBER}))?"
    rf"(?:(?P<pence>p)\b|[ -](?:(?P<nation>(?-i:[A-Z][\w.]+(?: [A-Z]\w+)?)) )?(?P<unit>{_UNIT})s?\b)?(?!\w)",
    re.IGNORECASE,
)


_RECIPIENTS = re.compile(r" to [\d,]+ (?:[a-z]+ )?(?:people|children|[a-z]{3,}s)\b")
"""In "$500 to 3,000 families" the second number is no sum."""
_WEIGHT = re.compile(r" of (?!aid|\w* ?(?:money|cash|fund|debt|invest|loan|compens))", re.IGNORECASE)


def read_money(article: Article, span: Span, places: Places) -> Quantity | None:
    """The first sum that overlaps `span`. A range gives its lower end; "millions" gives nothing."""
    if span[1] - span[0] > REACH:
        return None
    before = article.before(span)
    text = before + article.text[slice(*span)] + article.after(span)
    for found in _SUM.finditer(text):
        is_money = found["sign"] or found["unit"] or found["pence"]
        if not is_money or found.end() <= len(before) or found.start() >= len(before) + span[1] - span[0]:
            continue
        if found[0].lower().endswith("pounds") and _WEIGHT.match(text, found.end()) and not found["sign"]:
            return None
        low, high = found["number"], found["high"]
        if high and not found["unit"] and _RECIPIENTS.match(text, found.end("number")):
            high = None
        is_range = bool(high) and (lowest := read_lower_end(low, high) or 0) < (read_number(high) or 0)
        value = lowest if is_range else read_number(low)
        if value is None:
            return None
        is_small_change = found["pence"] or (found["unit"] or "").lower() in ("cent", "pence")
        return Quantity(
            value=value / 100 if is_small_change else value,
            bound="at_least" if is_range else read_bound(text[: found.start()], text[found.end() :]),
            currency=_currency(found, article, places),
        )
    return None


def _currency(found: re.Match[str], article: Article, places: Places) -> str | None:
    sign, unit = (found["sign"] or "").lower().replace(" ", ""), (found["unit"] or "").lower()
    if found["nation"] and (named := currency_of(places.country_called(found["nation"]), unit)):
        return named
    for mark in (unit.upper(), sign.upper()):
        if mark in CODES:
            return mark
    if sign in SIGNS:
        return SIGNS[sign]
    if found["pence"] or unit == "pence":
        return "GBP"
    if sign == "$" or unit in ("dollar", "cent"):
        return DOLLAR_HOMES.get(article.home or "", "USD")
    if unit in UNITS:
        return UNITS[unit]
    units = ("yen", "yuan") if sign == "¥" else (unit or "rupee",)
    possible = {currency_of(country, name) for country in places.countries for name in units} - {None}
    return possible.pop() if len(possible) == 1 else None
