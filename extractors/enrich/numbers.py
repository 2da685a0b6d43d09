"""Numbers as news writes them: "1,200", "twenty-two", "4.2bn", "half a million", "at least a dozen"."""

import re
from decimal import Decimal

from text_to_num import text2num

SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
SHORT_SCALES = {
    **dict.fromkeys(("k", "g"), 10**3),
    **dict.fromkeys(("m", "mm", "mn", "mln"), 10**6),
    **dict.fromkeys(("b", "bn", "bln"), 10**9),
    **dict.fromkeys(("t", "tn", "trn"), 10**12),
}
LARGEST = 2**53
"""Larger integers do not survive every JSON reader."""

_SMALL = (
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,6})?(?![.,]?\d)"
_WORDS = (
    rf"{_SMALL}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )(?:{_SMALL}|(?:hundred|thousand)\b)){{0,8}}"
)
NUMBER = (
    rf"(?:(?<![\d.,/:]){_DIGITS}(?: ?(?:{'|'.join(SHORT_SCALES)})\b)?|\b{_WORDS}"
    rf"|\b(?:half[ -]an?|an? half|half|an?)(?=[ -]{_SCALE}))(?: and a half)?(?:[ -]?{_SCALE}){{0,2}}"
)
"""A pattern without groups, for use with re.IGNORECASE."""

_PARTS = re.compile(rf"(?:({_DIGITS})|({_WORDS})|(half[ -]an?|an? half|half)|an?)( and a half)?(.*)")
_BOUNDS = re.compile(
    r"\b(?:(?P<at_most>up to|as (?:many|much) as|no more than|at most|(?:less|fewer) than|under|maximum of)"
    r"|(?P<at_least>at least|more than|over|upwards? of|in excess of|no (?:less|fewer) than|minimum of)"
    r"|(?P<about>about|around|roughly|approximately|some|nearly|almost|estimated|close to))"
    r"(?: another| an additional| a further)? $",
    re.IGNORECASE,
)
_OR_MORE = re.compile(r" or more\b|[ -]plus\b|\+", re.IGNORECASE)


def read_number(wording: str) -> int | float | None:
    """The value of a match of NUMBER. None if its words make no number, as in "nine eleven"."""
    parts = _PARTS.fullmatch(wording.lower())
    if not parts:
        return None
    digits, words, half, and_a_half, scales = parts.groups()
    if words:
        try:
            value = Decimal(text2num(words, "en"))
        except ValueError:
            return None
    else:
        value = Decimal(digits.replace(",", "") if digits else "0.5" if half else 1)
    if and_a_half:
        value += Decimal("0.5")
    for scale in re.findall(r"\w+", scales):
        if not (factor := SCALES.get(scale) or SHORT_SCALES.get(scale)):
            return None
        value *= factor
    if value > LARGEST:
        return None
    return int(value) if value == int(value) else float(value)


def read_lower_end(low: str, high: str) -> int | float | None:
    """The start of a range, which may borrow its scale: 5,000,000 in "5 to 10 million"."""
    scale = re.search(r"(?<=\d) ?[a-z]+$| [a-z]+illion$", high.lower())
    scaled, limit = read_number(low + scale[0]) if scale else None, read_number(high)
    return scaled if scaled and limit and scaled < limit else read_number(low)


def read_bound(before: str, after: str) -> str:
    """How the words around a number hedge it."""
    if hedge := _BOUNDS.search(before):
        return str(hedge.lastgroup)
    return "at_least" if _OR_MORE.match(after) else "exact"
