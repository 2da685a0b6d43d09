"""Trains a whole bundle. Each finished component is kept, so an interrupted run resumes."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module, metadata
from pathlib import Path

import msgspec
from rich.progress import Progress

from ...topics.errors import HopperdError
from .. import lexicon
from ..bundle import SHIPPED, Bundle
from ..hoppers import model as hoppers
from ..hoppers import train as train_hoppers
from ..labelled import Labelled
from ..lexicon.build import build_lexicon
from ..linear import realis, train_realis
from ..ontology import Ontology
from ..preprocess import load_preprocessor
from ..registry import EXTRACTORS, load_extractor
from ..scoring import Scores
from ..vote import train as train_vote
from ..vote import weighing
from .examples import is_held_out, parse_examples
from .job import Example, NotTrainableError, TrainingJob
from .plan import Plan, choose_ontology, read_all
from .report import score_systems

log = logging.getLogger(__name__)


def train_bundle(plan: Plan, progress: Progress) -> dict[str, Scores]:
    """Writes the bundle to `plan.out`, and returns each system's scores on the held-out slice."""
    plan.check()
    out = plan.out.resolve()
    work = plan.work or out.with_name(f"{out.name}.hopperd-work")
    job = _make_job(plan, work, progress)

    _once(job, lexicon.FOLDER, _lexicon)
    _once(job, realis.FOLDER, train_realis.train)
    _once(job, hoppers.FOLDER, _hoppers)
    names = list(_train_extractors(job, plan.extractors))

    bundle = Bundle.seal(job.bundle_folder, job.ontology, names)
    extractors = {name: load_extractor(name, bundle, job.settings) for name in names}
    votes = [
        {name: extractor.extract(example.text, example.parse) for name, extractor in extractors.items()}
        for example in job.track(job.held_out, "held-out slice")
    ]
    train_vote.train(job, votes, job.bundle_folder / weighing.FOLDER)

    bundle = _publish(job, names, out)
    if not plan.work:
        shutil.rmtree(work)
    return score_systems(bundle, job.held_out, votes)


def _make_job(plan: Plan, work: Path, progress: Progress) -> TrainingJob:
    documents, with_entities = read_all(plan.corpora), read_all(plan.entities)
    sentences = read_all(plan.sentences)
    ontology, ontology_folder = choose_ontology(documents + sentences, plan.ontology)
    preprocessor = load_preprocessor(plan.settings)

    def parsed(labelled: list[Labelled], description: str) -> list[Example]:
        return list(parse_examples(progress.track(labelled, description=description), preprocessor, work))

    examples = parsed(documents, "parsing")
    learned_from = [example for example in examples if not is_held_out(example)]
    if not any(example.events for example in learned_from):
        raise HopperdError("The corpus is too small: all of its events fall in the held-out slice.")
    labelled = documents + with_entities + sentences
    digest = _digest(plan, labelled, ontology, ontology_folder, preprocessor.version)
    return TrainingJob(
        ontology=ontology,
        examples=learned_from,
        held_out=[example for example in examples if is_held_out(example)],
        bundle_folder=work / f"bundle-{digest}",
        work_folder=work,
        progress=progress,
        settings=plan.settings,
        ontology_folder=ontology_folder,
        entity_examples=parsed(with_entities, "parsing entities") if with_entities else [],
        sentences=sentences,
        unlabelled=list(plan.unlabelled),
        brown_clusters=plan.brown_clusters,
        tagger=plan.tagger,
    )


def _digest(
    plan: Plan, documents: list[Labelled], ontology: Ontology, folder: Path | None, parser: str
) -> str:
    """Changes with any input, so that a run never takes up the components of a different one."""
    tagger = plan.tagger
    recipe = (
        metadata.version("hopperd"),
        parser,
        tagger.encoder,
        tagger.teacher,
        tagger.epochs,
        tagger.networks,
    )
    digest = hashlib.sha256(msgspec.msgpack.encode((recipe, ontology, documents)))
    data_files = sorted(folder.glob("*.toml") if folder else ())
    for path in (*plan.unlabelled, *tagger.distil, plan.brown_clusters, *data_files):
        if path:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def _once(job: TrainingJob, name: str, train: Callable[[TrainingJob, Path], None]) -> None:
    finished, unfinished = job.bundle_folder / name, job.work_folder / "unfinished"
    if not finished.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        train(job, unfinished)
        job.bundle_folder.mkdir(exist_ok=True)
        unfinished.rename(finished)


_copy = partial(shutil.copytree, dirs_exist_ok=True, copy_function=shutil.copyfile)


def _lexicon(job: TrainingJob, folder: Path) -> None:
    """The lexicon does not depend on the ontology, so the shipped one spares most users a large download."""
    if job.brown_clusters:
        build_lexicon(job.brown_clusters, folder)
    else:
        _copy(SHIPPED / lexicon.FOLDER, folder)


def _hoppers(job: TrainingJob, folder: Path) -> None:
    if any(event.hopper for example in job.examples for event in example.events):
        train_hoppers.train(job, folder)
    else:
        log.info("The corpus labels no hoppers, so the bundle gets the shipped hopper model.")
        _copy(SHIPPED / hoppers.FOLDER, folder)


def _train_extractors(job: TrainingJob, named: Sequence[str]) -> Iterator[str]:
    for name in EXTRACTORS:
        if named and name not in named:
            continue
        try:
            _once(job, name, import_module(f"..{name}.train", __package__).train)
        except NotTrainableError as error:
            if named:
                raise HopperdError(f"{name} cannot be trained, since {error}.") from error
            log.info("The bundle goes without %s, since %s.", name, error)
        else:
            yield name


def _publish(job: TrainingJob, extractors: list[str], out: Path) -> Bundle:
    """Replaces an earlier bundle's own files, and leaves whatever else its folder holds."""
    shared = [lexicon.FOLDER, realis.FOLDER, hoppers.FOLDER, weighing.FOLDER]
    for name in (*shared, *EXTRACTORS):
        shutil.rmtree(out / name, ignore_errors=True)
    for name in shared + extractors:
        _copy(job.bundle_folder / name, out / name)
    return Bundle.seal(out, job.ontology, extractors)
