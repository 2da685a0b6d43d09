"""The data file that says which event type, if any, each discovered relation is."""

from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from ...topics.errors import HopperdError
from ..ontology import Ontology, read_data_file
from .tuples import Relation

MAPPING_FILE = "newsspike.toml"


class Entry(Struct, forbid_unknown_fields=True):
    type: str
    relations: list[str]
    """As `relations.tsv` names them. `*` stands for anything."""
    roles: dict[str, str] = {}
    """By slot."""


class Mapping(Struct, forbid_unknown_fields=True):
    mapped: list[Entry]
    roles: dict[str, str] = {}
    """By slot, for every type that takes the role."""

    def entry_of(self, relation: Relation) -> Entry | None:
        name = str(relation)
        return next(
            (e for e in self.mapped if any(fnmatchcase(name, pattern) for pattern in e.relations)), None
        )

    def shared_roles(self, event_type: str, ontology: Ontology) -> dict[str, str]:
        return {slot: role for slot, role in self.roles.items() if role in ontology.roles[event_type]}


def read_mapping(path: Path, ontology: Ontology) -> Mapping:
    mapping = read_data_file(path, Mapping)
    for entry in mapping.mapped:
        if entry.type not in ontology.roles:
            raise HopperdError(
                f"{path} maps to {entry.type!r}, which the ontology lacks: correct one of them."
            )
        if unknown := sorted(set(entry.roles.values()) - set(ontology.roles[entry.type])):
            raise HopperdError(f"{path} names the role {unknown[0]!r}, which {entry.type} lacks: correct it.")
    return mapping
