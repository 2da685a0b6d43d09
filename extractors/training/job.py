"""Everything that a component's `train` function is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from rich.progress import Progress

from ...topics.annotations import Parse
from ..labelled import Labelled
from ..ontology import Ontology
from ..settings import ExtractionSettings

T = TypeVar("T")


class Example(Labelled, kw_only=True):
    parse: Parse


class NotTrainableError(Exception):
    """The job lacks something that this component needs, so the bundle goes without it. Says what."""


@dataclass(frozen=True)
class TaggerRecipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 6
    distil: tuple[Path, ...] = ()
    """Unlabelled text. With any, a teacher is trained, and the tagger learns from its reading of this too."""
    teacher: str = "FacebookAI/roberta-base"
    threads: int | None = None
    networks: int = 1


@dataclass(frozen=True)
class TrainingJob:
    ontology: Ontology
    examples: list[Example]
    held_out: list[Example]
    """A slice of the corpus that no extractor learns from: for thresholds, the vote and the scores."""
    bundle_folder: Path
    """Holds the components trained so far."""
    work_folder: Path
    """For checkpoints and caches. It outlives an interrupted run and is no part of the bundle."""
    progress: Progress
    settings: ExtractionSettings = field(default_factory=ExtractionSettings)
    ontology_folder: Path | None = None
    """May hold an extractor's own data file: seed verbs, a relation mapping."""
    entity_examples: list[Example] = field(default_factory=list)
    """Documents of which only the `entities` are to be trusted."""
    sentences: list[Labelled] = field(default_factory=list)
    """For the tagger alone. Picked for being hard, they would mislead thresholds and the hopper model."""
    unlabelled: list[Path] = field(default_factory=list)
    """Dated news, as JSON Lines."""
    brown_clusters: Path | None = None
    tagger: TaggerRecipe = field(default_factory=TaggerRecipe)

    def track(self, steps: Iterable[T], description: str) -> Iterable[T]:
        return self.progress.track(steps, description=description)
