"""What to train, and on what: checked before any time is spent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...topics.errors import HopperdError
from ..bundle import MANIFEST
from ..corpora import read_labelled
from ..labelled import Labelled
from ..ontology import ONTOLOGY_FILE, RICH_ERE, Ontology, read_data_file
from ..registry import EXTRACTORS
from ..settings import ExtractionSettings
from .job import TaggerRecipe


@dataclass(frozen=True)
class Plan:
    corpora: Sequence[Path]
    out: Path
    extractors: Sequence[str] = ()
    """None named means all that the ontology and the data allow."""
    ontology: Path | None = None
    entities: Sequence[Path] = ()
    sentences: Sequence[Path] = ()
    unlabelled: Sequence[Path] = ()
    brown_clusters: Path | None = None
    work: Path | None = None
    tagger: TaggerRecipe = field(default_factory=TaggerRecipe)
    settings: ExtractionSettings = field(default_factory=ExtractionSettings)

    def check(self) -> None:
        for name in self.extractors:
            if name not in EXTRACTORS:
                raise HopperdError(f"There is no extractor {name!r}: choose from {', '.join(EXTRACTORS)}.")
        texts = *self.corpora, *self.entities, *self.sentences, *self.unlabelled, *self.tagger.distil
        for path in (*texts, self.ontology, self.brown_clusters):
            if path and not path.exists():
                raise HopperdError(f"{path} does not exist: check the path.")
        out = self.out
        if out.exists() and not (out.is_dir() and ((out / MANIFEST).exists() or not any(out.iterdir()))):
            raise HopperdError(f"{out} exists and is not a model bundle: give --out a new or empty folder.")
        if self.work and self.work.resolve().is_relative_to(out.resolve()):
            raise HopperdError(f"{self.work} is inside {out}: give --work a folder outside the bundle.")


def read_all(paths: Sequence[Path]) -> list[Labelled]:
    return [document for path in paths for document in read_labelled(path)]


def choose_ontology(documents: Sequence[Labelled], folder: Path | None) -> tuple[Ontology, Path | None]:
    """The ontology, and the folder with its extractors' data files.

    Where no `ontology.toml` is given, the ontology is what the corpus uses. A corpus of Rich ERE types
    also gets Rich ERE's other roles and its data files.
    """
    seen = Ontology.seen_in(event for document in documents for event in document.events)
    if not seen.roles:
        raise HopperdError("The corpus has no events to learn from: see docs/corpora.md for its shape.")
    if folder and (folder / ONTOLOGY_FILE).exists():
        stated = read_data_file(folder / ONTOLOGY_FILE, Ontology)
        for document in documents:
            _check_labels(document, stated, folder / ONTOLOGY_FILE)
        return stated, folder
    rich_ere = read_data_file(RICH_ERE / ONTOLOGY_FILE, Ontology)
    if not seen.roles.keys() <= rich_ere.roles.keys():
        return seen, folder
    roles = {name: list(dict.fromkeys(rich_ere.roles[name] + seen.roles[name])) for name in seen.types}
    return Ontology(roles, seen.realis), folder or RICH_ERE


def _check_labels(document: Labelled, ontology: Ontology, path: Path) -> None:
    for event in document.events:
        if event.type not in ontology.roles:
            unknown = f"type {event.type!r}"
        elif event.realis and event.realis not in ontology.realis:
            unknown = f"realis {event.realis!r}"
        elif roles := {filler.role for filler in event.arguments} - set(ontology.roles[event.type]):
            unknown = f"role {min(roles)!r} of {event.type}"
        else:
            continue
        raise HopperdError(f"Document {document.id} uses the {unknown}, which {path} lacks: add it there.")
