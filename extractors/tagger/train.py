"""Trains the tagger, exports it, and sets its thresholds on the held-out slice."""

import hashlib
from pathlib import Path

import msgspec
import torch
import transformers
from tokenizers import Tokenizer

from ...topics.errors import HopperdError
from ..bundle import write_json
from ..labels import joint_types
from ..training.job import TrainingJob
from ..training.thresholds import LOWEST, best_thresholds
from .export import export
from .extractor import SPEC, TOKENIZER, Tagger
from .fit import fit
from .network import Network
from .spec import TaggerSpec
from .targets import make_targets


def train(job: TrainingJob, folder: Path) -> None:
    transformers.logging.disable_progress_bar()
    if job.tagger.threads:
        torch.set_num_threads(job.tagger.threads)
    torch.manual_seed(0)
    spec = TaggerSpec(
        job.ontology.types, joint_types(job.examples), job.ontology.all_roles, job.ontology.realis
    )
    try:
        tokenizer: Tokenizer = transformers.AutoTokenizer.from_pretrained(
            job.tagger.encoder
        ).backend_tokenizer
        network = Network(job.tagger.encoder, spec, job.ontology)
    except OSError as error:
        raise HopperdError(
            f"The encoder {job.tagger.encoder!r} could not be loaded: give --encoder a Hugging Face model "
            "that this machine can download, or a folder."
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()

    targets = list(make_targets(job.examples, tokenizer, spec))
    fit(network, targets, job, job.work_folder / f"tagger-{_digest(job, spec)}.safetensors")
    export(network, folder)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)

    eager = Tagger(folder, msgspec.structs.replace(spec, trigger_threshold=LOWEST, argument_threshold=LOWEST))
    spec.trigger_threshold, spec.argument_threshold = best_thresholds(eager, job, "tagger")
    write_json(folder / SPEC, spec)


def _digest(job: TrainingJob, spec: TaggerSpec) -> str:
    """Names the checkpoint, so that a run resumes only its own."""
    labels = [(example.text, example.events) for example in job.examples]
    inputs = msgspec.msgpack.encode((job.tagger.encoder, job.tagger.epochs, spec, labels))
    return hashlib.sha256(inputs).hexdigest()[:12]
