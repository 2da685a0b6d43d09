"""A model bundle: a folder with a manifest, an ontology, and a subfolder per trained component."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from ..topics.errors import HopperdError
from .ontology import Ontology

FORMAT = 1
SHIPPED = Path(__file__).parent / "models"
MANIFEST = "manifest.json"
ONTOLOGY = "ontology.json"

T = TypeVar("T")


class Manifest(msgspec.Struct):
    format: int
    version: str
    """A digest of every other file, so equal versions give equal results."""
    extractors: list[str]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    ontology: Ontology

    @classmethod
    def open(cls, folder: Path | None = None) -> "Bundle":
        """Open the bundle in `folder`, or the one that ships with the package."""
        folder = folder or SHIPPED
        manifest = read_json(folder / MANIFEST, Manifest)
        if manifest.format > FORMAT:
            raise HopperdError(
                f"The models in {folder} have format {manifest.format}, and this release reads up to "
                f"{FORMAT}: upgrade hopperd."
            )
        return cls(folder, manifest, read_json(folder / ONTOLOGY, Ontology))

    @classmethod
    def seal(cls, folder: Path, ontology: Ontology, extractors: list[str]) -> "Bundle":
        """Write the ontology and the manifest for the components now in `folder`."""
        write_json(folder / ONTOLOGY, ontology)
        digest = hashlib.sha256()
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name != MANIFEST:
                digest.update(path.relative_to(folder).as_posix().encode())
                digest.update(path.read_bytes())
        write_json(folder / MANIFEST, Manifest(FORMAT, digest.hexdigest()[:12], extractors))
        return cls.open(folder)


def unreadable_model(path: Path, error: Exception) -> HopperdError:
    cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error).partition("\n")[0]
    return HopperdError(
        f"No usable model at {path} ({cause}): point --models at a folder made by `hopperd train`, "
        "or leave it out to use the shipped models."
    )


def read_json(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError) as error:
        raise unreadable_model(path, error) from error


def write_json(path: Path, value: object, indent: int = 1) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n")
