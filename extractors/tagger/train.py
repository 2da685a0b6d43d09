"""Trains the tagger, alone or under a teacher, and sets its thresholds on the held-out slice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import torch
import transformers
from msgspec.structs import replace
from tokenizers import Tokenizer

from ...topics.errors import HopperdError
from ..bundle import write_json
from ..labels import joint_types
from ..training.job import TrainingJob
from ..training.kept import kept
from ..training.thresholds import LOWEST, judge
from . import distil, train_fast
from .export import export
from .fit import Course, fit
from .model import SPEC, TOKENIZER, Tagger
from .network import Network
from .pieces import write_pieces
from .smoothing import smooth
from .spec import TaggerSpec
from .targets import Target, make_targets

FIRST_COURSE = Course("tagger, first course", epochs=2, encoder_rate=2.5e-4, batch_pieces=512)
TEACHER_COURSE = Course("teacher", epochs=3, encoder_rate=8e-5, batch_pieces=768)
TEACHER_FROZEN = 0.25
TEACHER_THRESHOLD = 0.3
SMOOTHING_SAMPLES = 48
TAUGHT_PARTS = 3
"""An epoch takes the labelled corpus and one of these parts of the teacher's labels."""


@dataclass(frozen=True)
class Learner:
    """What all the networks on one encoder share."""

    job: TrainingJob
    encoder: str
    spec: TaggerSpec
    tokenizer: Tokenizer
    targets: list[Target]

    @classmethod
    def start(cls, job: TrainingJob, encoder: str) -> "Learner":
        ontology = job.ontology
        spec = TaggerSpec(ontology.types, joint_types(job.examples), ontology.all_roles, ontology.realis)
        with _loading(encoder):
            tokenizer: Tokenizer = transformers.AutoTokenizer.from_pretrained(encoder).backend_tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        targets = list(make_targets(job.examples, tokenizer, spec))
        targets += make_targets(job.sentences, tokenizer, spec, by_other=True)
        return cls(job, encoder, spec, tokenizer, targets)

    def new_network(self, seed: int = 0) -> Network:
        torch.manual_seed(seed)
        with _loading(self.encoder):
            return Network(self.encoder, self.spec, self.job.ontology)

    def write(self, networks: Sequence[Network], folder: Path, *, portable: bool = True) -> TaggerSpec:
        spec = replace(self.spec, networks=len(networks))
        write_json(folder / SPEC, spec)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        write_pieces(networks[0].sentences.piece_vectors.numpy(), folder)
        for number, network in enumerate(networks):
            export(network, folder, number, portable=portable)
        return spec

    def at_work(self, network: Network, folder: Path, trigger_threshold: float) -> Tagger:
        spec = self.write([network], folder, portable=False)
        return Tagger(folder, replace(spec, trigger_threshold=trigger_threshold))


@contextmanager
def _loading(encoder: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HopperdError(
            f"The encoder {encoder!r} could not be loaded: name a Hugging Face model that this machine "
            "can download, or a folder."
        ) from error


def train(job: TrainingJob, folder: Path) -> None:
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # it reports the pretraining heads that go unused
    if job.tagger.threads:
        torch.set_num_threads(job.tagger.threads)
    # The bundle folder is named for this run's inputs, so a run resumes only its own work.
    work = job.work_folder / f"tagger-{job.bundle_folder.name}"
    work.mkdir(parents=True, exist_ok=True)

    student = Learner.start(job, job.tagger.encoder)
    networks = [student.new_network(number) for number in range(job.tagger.networks)]
    taught = _taught(student, networks[0], work) if job.tagger.distil else []
    parts = [taught[part::TAUGHT_PARTS] for part in range(TAUGHT_PARTS)] if taught else []
    for number, network in enumerate(networks):
        name = f"tagger {number + 1}" if number else "tagger"
        # With the teacher's labels there is too much data to overfit, and dropout takes a tenth of the time.
        course = Course(name, job.tagger.epochs, dropout=not taught, seed=number)
        fit(network, course, student.targets, job, work / f"tagger-{number}.safetensors", parts)

    spec = student.write(networks, folder)
    eager = Tagger(folder, replace(spec, trigger_threshold=LOWEST, argument_threshold=LOWEST))
    spec.trigger_threshold, spec.argument_threshold = judge(eager, job, "tagger").best_thresholds()
    write_json(folder / SPEC, spec)
    train_fast.train(job, folder)


def _taught(student: Learner, network: Network, work: Path) -> list[Target]:
    """The teacher's labels, for sentences that `network` chooses after a first course on the corpus."""
    job = student.job
    fit(network, FIRST_COURSE, student.targets, job, work / "first.safetensors")
    teacher = cache(lambda: _teacher(job, work))

    def choose() -> list[str]:
        screen = student.at_work(network, work / "first", trigger_threshold=1.0)  # so it reads no arguments
        return distil.most_instructive(distil.unlabelled_sentences(job), screen, job)

    def label(sentences: Sequence[str]) -> list[Target]:
        return distil.teach(sentences, teacher(), student.tokenizer)

    chunks = distil.chunks(kept(work / "sentences.msgpack", list[str], choose))
    return [
        target
        for number, chunk in enumerate(job.track(chunks, "teacher, labelling"))
        for target in kept(work / f"taught-{number}.msgpack", list[Target], partial(label, chunk))
    ]


def _teacher(job: TrainingJob, work: Path) -> Tagger:
    teacher = Learner.start(job, job.tagger.teacher)
    network = teacher.new_network()
    network.freeze_lowest(TEACHER_FROZEN)
    fit(network, TEACHER_COURSE, teacher.targets, job, work / "teacher.safetensors")
    smooth(network.sentences, [target.window for target in teacher.targets[:SMOOTHING_SAMPLES]])
    return teacher.at_work(network, work / "teacher", TEACHER_THRESHOLD)
