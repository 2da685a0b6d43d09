"""The filters of the page and of `hopperd tail`: type, realis, confidence and name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from msgspec.structs import replace

from ..extractors.runs import TAC_2016, TAC_2016_TYPES
from ..topics.errors import HopperdError
from ..topics.incidents import Incident
from ..topics.records import Event, EventsRecord, Hopper
from .output import Record

Finding = Event | Hopper | Incident

MAX_NAME_LENGTH = 200


def family(type: str) -> str:
    """`Justice` for `Justice.Arrest-Jail`."""
    return type.partition(".")[0]


def spellings(type: str) -> set[str]:
    """What a user may call a type: its name, or either half of that."""
    return {type.lower(), *type.lower().split(".", 1)}


@dataclass(frozen=True)
class Filters:
    """A finding must pass all that are given. Case is ignored."""

    types: frozenset[str] = frozenset()
    realis: frozenset[str] = frozenset()
    min_confidence: float = 0.0
    name: str = ""

    @classmethod
    def read(
        cls,
        types: Sequence[str] | None = None,
        realis: Sequence[str] | None = None,
        min_confidence: float | str | None = None,
        name: str | None = None,
    ) -> Self:
        """Each of `types` and `realis` may be a list with commas."""
        try:
            confidence = float(min_confidence or 0)
        except ValueError:
            confidence = -1
        if not 0 <= confidence <= 1:
            raise HopperdError(f"The confidence {min_confidence!s:.20} is not a number from 0 to 1: try 0.8.")
        name = (name or "").strip()
        if len(name) > MAX_NAME_LENGTH:
            raise HopperdError(f"The name has over {MAX_NAME_LENGTH} characters: give a word or two of it.")
        wanted = _listed(types)
        if TAC_2016 in wanted:
            wanted = wanted - {TAC_2016} | _listed(TAC_2016_TYPES)
        return cls(wanted, _listed(realis), confidence, name)

    def __bool__(self) -> bool:
        return bool(self.types or self.realis or self.min_confidence or self.name)

    def keeps(self, finding: Finding, hopper: Hopper | None = None) -> bool:
        """An event also goes by the names of its `hopper`, where that is at hand."""
        return (
            finding.confidence >= self.min_confidence
            and (not self.realis or (finding.realis or "").lower() in self.realis)
            and (not self.types or not self.types.isdisjoint(spellings(finding.type)))
            and (not self.name or self._is_named(finding) or (hopper is not None and self._is_named(hopper)))
        )

    def narrow(self, record: Record) -> Record | None:
        """The record with only what passes, or None if nothing does."""
        if not self:
            return record
        if isinstance(record, Incident):
            return record if self.keeps(record) else None
        if isinstance(record, EventsRecord):
            events = list(filter(self.keeps, record.events))
            return replace(record, events=events) if events else None
        hoppers = list(filter(self.keeps, record.hoppers))
        return replace(record, hoppers=hoppers) if hoppers else None

    def _is_named(self, finding: Finding) -> bool:
        """Whether each word asked for starts a word of one and the same name."""
        return any(all(word in name for word in self._words) for name in map(_folded, _names(finding)))

    @cached_property
    def _words(self) -> list[str]:
        return [f" {word}" for word in _folded(self.name).split() or [self.name]]


def _listed(values: Iterable[str] | None) -> frozenset[str]:
    return frozenset(each.strip().lower() for value in values or () for each in value.split(",")) - {""}


def _names(finding: Finding) -> Iterator[str]:
    if not isinstance(finding, Incident):
        yield from (argument.phrase for argument in finding.arguments)
    if not isinstance(finding, Event):
        yield from (argument.name for argument in finding.arguments)
        if finding.place:
            yield f"{finding.place.name} {finding.place.region or ''}"


@lru_cache(maxsize=2**16)
def _folded(name: str) -> str:
    """Without case, accents or punctuation, and with a space before each word."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.sub(r"[\W_]+", " ", f" {letters.casefold()}")
