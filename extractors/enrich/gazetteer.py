"""Place names, from the table that `build_tables` compiles. It is read on first use."""

import gzip
import re
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ...topics.records import Place

TABLE = Path(__file__).with_name("gazetteer.txt.gz")
"""Sorted lines of key, kind, name, country, region, latitude, longitude and weight, between tabs."""
KINDS = {"c": "city", "r": "region", "n": "country", "a": "area"}
CURRENCY_KEY = "$"
"""Before a country's code, the key of a line that holds its currency's code and name."""
QUALIFIER_KEY = ","
"""Before an abbreviation that names a region only after a town: "Salem, Ore."."""
LONGEST_NAME = 100
"""Bounds what the caches hold."""

_SHORT_WORDS = {"saint": "st", "fort": "ft", "mount": "mt"}
_UNACCENTED = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "-": " "})


class Entry(NamedTuple):
    place: Place
    weight: float
    """How likely the name is to mean this place: about the logarithm of its population."""


def key_of(name: str) -> str:
    """The same for "St. Étienne" and "SAINT-ETIENNE"."""
    return _key_of(name[:LONGEST_NAME])


@lru_cache(8192)
def _key_of(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_UNACCENTED)
    return " ".join(_SHORT_WORDS.get(word, word) for word in re.sub(r"[^a-z0-9 ]", "", letters).split())


@lru_cache(4096)
def entries(key: str) -> tuple[Entry, ...]:
    """The places with this key, likeliest first."""
    found = (
        Entry(
            Place(
                name=name or key.title(),
                kind=KINDS[kind],
                country=country or None,
                region=region or None,
                latitude=float(latitude),
                longitude=float(longitude),
            ),
            float(weight),
        )
        for kind, name, country, region, latitude, longitude, weight in _rows(key)
    )
    return tuple(sorted(found, key=lambda entry: -entry.weight))


def currency_of(country: str | None, unit: str) -> str | None:
    """The code of the country's currency, if it is called `unit`."""
    return next((code for code, name in _rows(f"{CURRENCY_KEY}{country}") if unit in name.split()), None)


def _rows(key: str) -> list[list[str]]:
    lines, prefix = _lines(), f"{key}\t".encode()
    found = lines[bisect_left(lines, prefix) : bisect_left(lines, prefix + b"\xff")]
    return [line.decode().split("\t")[1:] for line in found]


@cache
def _lines() -> list[bytes]:
    return gzip.decompress(TABLE.read_bytes()).splitlines()
