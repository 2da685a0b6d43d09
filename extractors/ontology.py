"""The event types, their roles and the realis values that a bundle knows."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from ..topics.annotations import Mention
from ..topics.errors import HopperdError

RICH_ERE = Path(__file__).parent / "ontologies" / "rich-ere"
ONTOLOGY_FILE = "ontology.toml"

T = TypeVar("T")


def read_data_file(path: Path, shape: type[T]) -> T:
    """One of the TOML files in an ontology's folder."""
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=shape)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise HopperdError(f"{path} cannot be read ({error}): see {RICH_ERE} for an example.") from error


class Ontology(msgspec.Struct, forbid_unknown_fields=True):
    roles: dict[str, list[str]]
    """The roles that each event type takes."""
    realis: list[str] = []

    @property
    def types(self) -> list[str]:
        return sorted(self.roles)

    @property
    def all_roles(self) -> list[str]:
        return sorted({role for roles in self.roles.values() for role in roles})

    @classmethod
    def seen_in(cls, mentions: Iterable[Mention]) -> "Ontology":
        roles: dict[str, set[str]] = {}
        realis: set[str] = set()
        for mention in mentions:
            roles.setdefault(mention.type, set()).update(filler.role for filler in mention.arguments)
            if mention.realis:
                realis.add(mention.realis)
        return cls({name: sorted(roles[name]) for name in sorted(roles)}, sorted(realis))
