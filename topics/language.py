"""Tells English from other languages. English models find events in any text: "die" is German for "the"."""

import re
from functools import cache
from typing import TYPE_CHECKING

import pycld2

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_SHORT = 300
"""Up to this many characters, a few foreign names can outweigh the English around them."""
_ENGLISH_PERCENT = 30
_WORD = re.compile(r"[^\W\d_]{3,}")
_NAME_PARTICLES = frozenset({"bin", "das", "del", "della", "den", "der", "dos", "ibn", "ter", "van", "von"})


def foreign_language(text: str) -> str | None:
    """The name of the language of `text`, or None if it is English or there is no telling."""
    printable = " ".join(text.split())
    if not printable.isprintable():  # CLD2 refuses control characters
        printable = "".join(filter(str.isprintable, printable))
    _, _, guesses = pycld2.detect(printable, isPlainText=True, bestEffort=True)
    name, code, _, _ = guesses[0]
    if code == "un" or any(code == "en" and percent >= _ENGLISH_PERCENT for _, code, percent, _ in guesses):
        return None
    if len(printable) <= _SHORT and _is_english_around_names(printable):
        return None
    return str(name).replace("_", " ").title()


def _is_english_around_names(text: str) -> bool:
    words = [word for word in _WORD.findall(text) if word not in _NAME_PARTICLES]
    if ordinary := [word for word in words if word.islower()]:
        return sum(word in _english_words() for word in ordinary) > len(ordinary) / 2
    # In title case or capitals any word may be a name. Short words are shared by many languages.
    return any(len(word) > 3 and word in _english_words() for word in words)


@cache
def _english_words() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
