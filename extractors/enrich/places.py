"""A Place argument as an entry of the gazetteer, chosen with the help of the article's other places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from ...topics.records import Place, Span
from .article import REACH, Article, word_set
from .gazetteer import QUALIFIER_KEY, Entry, entries, key_of

FAMOUS = 5.4
"""The weight from which a name is taken for a place on its own."""
CREDIBLE = 5.5
"""The least weight, with what the article adds, of an answer."""
CLEAR_LEAD = 0.3
SAME_COUNTRY, SAME_REGION, NEARBY = 1.5, 1.5, 1.0
LONGEST_NAME = 6
PLACE_ENTITIES = ("GPE", "LOC", "NORP")
LOCATIVES = word_set("in near outside across throughout")

_WORD = r"(?:(?:St|Ft|Mt)\.|(?:[A-Z]\.){2,}|[A-ZÀ-Þ]\w*(?:(?:-|'(?!s\b))\w+)*)"
_NAME = rf"{_WORD}(?: (?:(?:de|del|al|el|es|la|upon) )?{_WORD}){{0,3}}"
_PART = (
    r"(?:(?:north|south)?-?(?:east|west)?(?:ern)?|central|downtown|suburban|rural|upstate|mainland|greater)"
)
_TRIMMED = re.compile(
    rf"^(?:the )?(?:{_PART} )?|(?:'s?| (?:city|province|state|region|area))$", re.IGNORECASE
)
_QUALIFIER = re.compile(rf",? ((?:[A-Z]\.){{2}}|W\. ?Va|{_NAME})")
_CONTAINER = re.compile(
    rf"(?: [a-z]+)?,? (?:in|near|outside(?: of)?) (?:the )?(?:{_PART} )?"
    rf"(?:(?:\w+ ){{0,2}}(?:city|town|village|state|province) of )?(?P<name>{_NAME})"
)
_APPOSED = re.compile(rf"(?: of|,) (?P<name>{_NAME})")
_MODIFIER = re.compile(rf"(?P<name>{_NAME})(?:\.?, [A-Z][\w.]+,)?(?:'s)?(?:-area)? (?:[a-z-]+ ){{0,2}}$")
_DATELINE = re.compile(
    r"^((?:[A-Z][A-Z.'-]+ ?){1,3})(?:, [A-Z][\w. ]{1,25}?)? ?(?:\(\w+\)|[—–]|--| -) ?", re.MULTILINE
)
_SETTLEMENTS = word_set("city town village capital state province region island suburb district port")
_PARTS_OF_ONE = word_set("centre center streets outskirts heart north south east west territory soil coast")
_ABROAD = word_set(
    "embassy embassies consulate mission compound base bases border borders plane ship outpost"
)
"""A "Danish embassy" is not in Denmark."""
_NOT_MODIFIERS = re.compile(r"\b(?:in|at|on|to|of|for|from|and|the|an?|his|her|their|its|\w+ed)\b")


class Places:
    def __init__(self, article: Article) -> None:
        self._article = article
        self._keys: dict[str, str] = {}
        self._chosen: dict[str, Place | None] = {}

    def resolve(self, span: Span) -> Place | None:
        """The place named, or else the one that its phrase puts it in: "a school in Leeds"."""
        article = self._article
        if span[1] - span[0] > REACH or not (tokens := article.parse.tokens_in(span)):
            return None
        wording, after = article.text[slice(*span)], article.after(span)
        if wording.lower() == "here":
            return self._named(self._dateline) if self._dateline else None
        is_name = not wording.islower()
        if is_name and (place := self._named(self._widened(span)) or self._named(span)):
            return place
        is_land = wording.lower() in _SETTLEMENTS | _PARTS_OF_ONE
        pattern = _APPOSED if is_land else _CONTAINER
        if found := pattern.match(after) or _CONTAINER.match(after):
            return self._named((span[1] + found.start("name"), span[1] + found.end("name")))
        before = article.before(span)
        if is_name:
            container = next(iter(self._qualifiers(span)), None) or self._famous_start(tokens)
            if container or not before.endswith("'s "):
                return container
        if wording.lower() in _ABROAD:
            return None
        if (found := _MODIFIER.search(before)) and not _NOT_MODIFIERS.search(before[found.end("name") :]):
            start = span[0] - len(before)
            name = start + found.start("name"), start + found.end("name")
            if self._is_a_place(article.parse.tokens_in(name), PLACE_ENTITIES if is_land else ("GPE", "LOC")):
                return self._named(name)
        return None

    def country_called(self, name: str) -> str | None:
        return next((place.country for place, _ in entries(key_of(name)) if place.kind == "country"), None)

    @property
    def countries(self) -> list[str]:
        """Those that the article mentions, or mentions a place in."""
        return [area for area in self._support if isinstance(area, str)]

    def _widened(self, span: Span) -> Span:
        """All of "New Mexico", where an extractor gave only "Mexico"."""
        parse = self._article.parse
        tokens = parse.tokens_in(span)
        start, stop = tokens.start, tokens.stop
        if start and parse.pos[start - 1] == "PROPN":
            start -= 1
        if stop < len(parse.words) and parse.pos[stop] == "PROPN":
            stop += 1
        wider = (parse.span_of(range(*ends)) for ends in product((start, tokens.start), (stop, tokens.stop)))
        return next((each for each in wider if entries(self._key(each))), span)

    def _key(self, span: Span) -> str:
        wording = self._article.text[slice(*span)]
        if wording not in self._keys:
            key = key_of(wording)
            self._keys[wording] = key if entries(key) else key_of(_TRIMMED.sub("", wording))
        return self._keys[wording]

    def _named(self, span: Span) -> Place | None:
        article, key = self._article, self._key(span)
        before, wording, after = article.before(span), article.text[slice(*span)], article.after(span)
        if re.match(r" (?:County|Parish|Street|Avenue|River)\b", after):
            return None
        if qualifiers := self._qualifiers(span):
            if place := self._within(key, qualifiers):
                return place
            # A town too small for the gazetteer must not become its namesake abroad.
            if not any(weight >= FAMOUS for _, weight in entries(key)[:1]):
                return None
        says_region = re.search(r"(?:\b(?:state|province) of|upstate) $", before, re.IGNORECASE) or re.search(
            r" (?:[Ss]tate|[Pp]rovince|region)$", wording + "".join(re.findall(r"^ [a-z]+", after))
        )
        if says_region and (place := self._best(key, kind="region")):
            return place
        if key not in self._chosen:
            self._chosen[key] = self._addresses.get(key) or self._best(key)
        return self._chosen[key]

    def _qualifiers(self, span: Span) -> list[Place]:
        """What "Texas" may be in "Paris, Texas"."""
        after = self._article.text[span[1] : span[1] + REACH]
        if not (found := _QUALIFIER.match(after)) or not after.startswith(","):
            return []
        # "Indiana, Pennsylvania and Ohio" is a list, though Pennsylvania has a town of Indiana.
        is_large = any(place.kind != "city" for place, _ in entries(self._key(span))[:1])
        if is_large and re.match(r"(?:,|,? and|,? or) (?:the )?[A-Z]", after[found.end() :]):
            return []
        key = key_of(found[1])
        possible = entries(key) + entries(QUALIFIER_KEY + key)
        return [place for place, _ in possible if place.kind in ("region", "country")]

    def _within(self, key: str, containers: list[Place]) -> Place | None:
        for (place, _), container in product(entries(key), containers):
            if place.country != container.country or place.kind in (container.kind, "country"):
                continue
            if container.kind == "country" or place.region in (container.region, None):
                return place
        return None

    def _best(self, key: str, kind: str | None = None) -> Place | None:
        scored = sorted(
            (self._scored(entry, key) for entry in entries(key) if kind in (None, entry.place.kind)),
            key=lambda entry: -entry.weight,
        )
        if not scored or (scored[0].weight < CREDIBLE and not kind):
            return None
        best, weight = scored[0]
        rivals = (other for other in scored[1:] if _cell(other.place) not in _cells_around(best))
        return None if any(weight - other.weight < CLEAR_LEAD for other in rivals) else best

    def _scored(self, entry: Entry, key: str) -> Entry:
        def is_supported(area: object) -> bool:
            names = self._support.get(area, ())
            return len(names) > (key in names)

        place, weight = entry
        weight += SAME_COUNTRY * is_supported(place.country)
        if place.region:
            weight += SAME_REGION * is_supported((place.country, place.region))
        if place.kind == "country":
            weight += SAME_REGION * is_supported(place.country)
        else:
            weight += NEARBY * any(map(is_supported, _cells_around(place)))
        return Entry(place, weight)

    def _famous_start(self, tokens: range) -> Place | None:
        """Boston, for "Boston Logan Airport"."""
        for length in range(min(len(tokens) - 1, 3), 0, -1):
            key = self._key(self._article.parse.span_of(tokens[:length]))
            if (place := self._best(key)) and place.kind == "city" and entries(key)[0].weight >= FAMOUS + 0.3:
                return place if self._article.parse.words[tokens[-1]] != "County" else None
        return None

    def _is_a_place(self, tokens: range, kinds: tuple[str, ...] = PLACE_ENTITIES) -> bool:
        """As against a person or a firm of the same name."""
        parse = self._article.parse
        if parse.entities[tokens[-1]][2:] in kinds:
            return True
        if parse.entities[tokens[-1]] != "O":
            return False
        likeliest = entries(self._key(parse.span_of(tokens)))[:1]
        is_located = tokens.start > 0 and parse.words[tokens.start - 1] in LOCATIVES
        return any(is_located or weight >= FAMOUS + 1 for _, weight in likeliest)

    @cached_property
    def _dateline(self) -> Span | None:
        found = _DATELINE.search(self._article.document.text[: 10 * REACH])
        return (found.start(), found.start() + len(found[1].rstrip())) if found else None

    @cached_property
    def _mentions(self) -> list[Span]:
        spans = [
            self._article.parse.span_of(run) for run in self._capitalised_runs() if self._is_a_place(run)
        ]
        return [self._dateline, *spans] if self._dateline else spans

    def _capitalised_runs(self) -> Iterator[range]:
        parse = self._article.parse
        start = None
        for token, (pos, entity) in enumerate(zip([*parse.pos, ""], [*parse.entities, "O"], strict=True)):
            is_in_name = entity[2:] in PLACE_ENTITIES or (pos == "PROPN" and entity == "O")
            if start is not None and (
                not is_in_name or entity[2:] != parse.entities[start][2:] or entity[0] == "B"
            ):
                if token - start <= LONGEST_NAME:
                    yield range(start, token)
                start = None
            if is_in_name and start is None:
                start = token

    @cached_property
    def _addresses(self) -> dict[str, Place]:
        """The names that the article itself settles, as in "Paris, Texas"."""
        settled: dict[str, Place] = {}
        for span in self._mentions:
            if (qualifiers := self._qualifiers(span)) and (
                place := self._within(self._key(span), qualifiers)
            ):
                settled.setdefault(self._key(span), place)
        return settled

    @cached_property
    def _support(self) -> dict[object, set[str]]:
        """For each country, region and map cell, the names in the article that point to it."""
        support: defaultdict[object, set[str]] = defaultdict(set)
        for key in dict.fromkeys(map(self._key, self._mentions)):
            famous = (
                place for place, weight in entries(key)[:1] if weight >= FAMOUS or len(entries(key)) == 1
            )
            if place := self._addresses.get(key) or next(famous, None):
                if place.country:
                    support[place.country].add(key)
                if place.region:
                    support[place.country, place.region].add(key)
                if place.kind in ("city", "region"):
                    support[_cell(place)].add(key)
        return dict(support)


def _cell(place: Place) -> tuple[int, int]:
    """A square of one degree."""
    return round(place.latitude), round(place.longitude)


def _cells_around(place: Place) -> list[tuple[int, int]]:
    row, column = _cell(place)
    return list(product((row - 1, row, row + 1), (column - 1, column, column + 1)))
