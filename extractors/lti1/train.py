"""Trains LTI1 with CRFsuite's averaged perceptron."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..bundle import write_json
from ..labels import FIRST_NAMED, Scheme
from ..lexicon import open_lexicon
from ..linear.candidates import Candidates
from ..linear.crfsuite import fit_crfsuite
from ..linear.train_triggers import TriggerData, calibrate, gather, learn_candidates, over_examples
from ..linear.weights import Weights
from ..training.job import TrainingJob
from .extractor import SENSES, TRIGGERS
from .features import SLIDES_SENSES, Features
from .senses import senses_by_npmi

PERCEPTRON = {"max_iterations": 8, "feature.possible_transitions": 1}

log = logging.getLogger(__name__)


def train(job: TrainingJob, folder: Path) -> None:
    lexicon = open_lexicon(job.bundle_folder)
    candidates = learn_candidates(job)
    by_npmi = senses_by_npmi(job.examples, lexicon)
    npmi_weights, npmi_score = _fit(job, candidates, Features(lexicon, by_npmi), "senses by NPMI")
    slides_weights, slides_score = _fit(
        job, candidates, Features(lexicon, SLIDES_SENSES), "the slides' senses"
    )
    log.info(
        "lti1: held-out F1 %.1f with senses by NPMI, %.1f with the slides'",
        100 * npmi_score,
        100 * slides_score,
    )
    weights, senses = (
        (npmi_weights, by_npmi) if npmi_score >= slides_score else (slides_weights, SLIDES_SENSES)
    )
    weights.save(folder / TRIGGERS, smallest=0.01)
    write_json(folder / SENSES, senses)
    candidates.save(folder)


def _fit(job: TrainingJob, candidates: Candidates, features: Features, name: str) -> tuple[Weights, float]:
    rows = over_examples(features.rows, job)
    data = gather(job.track(job.examples, f"lti1, {name}"), candidates, rows, features.describe)
    scheme = candidates.scheme
    whole = ((sentence, data.gold[sentence].tolist()) for sentence in data.sentences)
    joint = fit_crfsuite(data.matrix, data.features, whole, len(scheme), "ap", PERCEPTRON)
    split = fit_crfsuite(
        data.matrix, data.features, split_copies(data, scheme), len(Scheme(scheme.names)), "ap", PERCEPTRON
    )
    return calibrate(share(joint, split, scheme), job, candidates, rows, features.describe)


def split_copies(data: TriggerData, scheme: Scheme) -> Iterator[tuple[range, Sequence[int]]]:
    """Each sentence without joint labels: once for each part of its widest one."""
    parts = [[label] for label in range(FIRST_NAMED)]
    parts += [[scheme.label_of([name]) for name in group] for group in scheme.groups]
    for sentence in data.sentences:
        options = [parts[label] for label in data.gold[sentence]]
        for copy in range(max(map(len, options))):
            yield sentence, [labels[copy % len(labels)] for labels in options]


def share(joint: Weights, split: Weights, scheme: Scheme) -> Weights:
    """CRFsuite ties a weight to one label. So a joint label scores its own weights, from the model that has
    joint labels, plus the mean of its parts' weights, from the model that has none."""
    spread = np.eye(split.table.shape[1], len(scheme), dtype=np.float32)
    spread[FIRST_NAMED:, FIRST_NAMED:] = scheme.membership.T / scheme.membership.sum(axis=1)
    return Weights(
        joint.features,
        joint.table + split.table @ spread,
        joint.transitions + spread.T @ split.transitions @ spread,
    )
