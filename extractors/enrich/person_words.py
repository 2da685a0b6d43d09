"""The words that refer to a person, and what they say about which pronoun follows."""

import gzip
from functools import cache
from pathlib import Path

from .article import word_set

GIVEN_NAMES = Path(__file__).with_name("given_names.txt.gz")
"""Lines of a name and `m`, `f` or nothing, between a tab. Made by `build_tables`."""

GENDER_OF_PRONOUN = dict.fromkeys(("he", "him", "his", "himself"), "m") | dict.fromkeys(
    ("she", "her", "herself"), "f"
)
SPEAKER_PRONOUNS = word_set("i me my myself")
SINGULAR_PRONOUNS = frozenset(GENDER_OF_PRONOUN) | SPEAKER_PRONOUNS
PRONOUNS = SINGULAR_PRONOUNS | word_set(
    "it its they them their themselves we us our you your who whom which that"
)

MEN = word_set(
    "mr sir lord king prince pope man boy father son brother husband boyfriend gunman spokesman congressman"
)
WOMEN = word_set(
    "mrs ms miss dame lady queen princess woman girl mother daughter sister wife girlfriend spokeswoman "
    "congresswoman chairwoman actress widow"
)
OFFICES = word_set(
    "president senator congressman congresswoman governor mayor minister secretary chancellor premier judge "
    "pope king queen prince princess sheriff ambassador speaker"
)
"""Once an article has given one of these to a single person, "the mayor" is that person."""
TITLES = OFFICES | word_set(
    "mr mrs ms miss sir dame lord lady dr prof professor rev sen sens rep reps representative gov justice "
    "general gen lt col maj capt sgt adm pfc pvt officer chief director chairman chairwoman leader attorney "
    "commissioner spokesman spokeswoman detective agent counsel adviser ceo democrat republican elect"
)
PEOPLE = (MEN | WOMEN | TITLES) | word_set(
    "person child baby toddler teen teenager student teacher suspect shooter attacker killer assailant "
    "driver victim official soldier marine guard policeman deputy worker employee lawyer prosecutor "
    "journalist reporter doctor nurse pilot passenger resident witness friend neighbor neighbour protester "
    "civilian defendant source candidate nominee lawmaker aide american citizen patient inmate bomber "
    "militant commander member"
)
SAYING = word_set("said says told added wrote tweeted asked continued recalled explained testified")
FULL_TITLES = {"sen": "senator", "gov": "governor"}


@cache
def given_names() -> dict[str, str]:
    lines = gzip.decompress(GIVEN_NAMES.read_bytes()).decode().split("\n")
    return {name: gender for name, _, gender in (line.partition("\t") for line in lines)}


def gender_of(noun: str) -> str | None:
    return "m" if noun in MEN else "f" if noun in WOMEN else None
