"""What training any trigger model takes: its matrix, and a calibration on the held-out slice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..labels import FIRST_NAMED, Scheme, joint_types
from ..lexicon import open_lexicon
from ..training.job import Example, TrainingJob
from .candidates import Candidates, lengths_of
from .chain import best_labels
from .features import Columns
from .matrix import MatrixBuilder, consecutive
from .triggers import TriggerRows
from .weights import Describe, Rows, Weights, softmax

ExampleRows = Callable[[Example, list[list[int]]], Rows]

LEANS = np.arange(-2.0, 3.1, 0.25)
SCALES = np.geomspace(1e-3, 1e2, 41)


def learn_candidates(job: TrainingJob, *, joint: bool = True) -> Candidates:
    scheme = Scheme(job.ontology.types, joint_types(job.examples) if joint else ())
    return Candidates.learn(scheme, [(example.parse, example.events) for example in job.examples])


def over_examples(rows: TriggerRows, job: TrainingJob) -> ExampleRows:
    lexicon = open_lexicon(job.bundle_folder)
    return lambda example, chains: rows(Columns(example.parse, lexicon), chains)


@dataclass(frozen=True)
class TriggerData:
    matrix: csr_array
    features: list[str]
    sentences: list[range]
    gold: np.ndarray


def gather(
    examples: Iterable[Example], candidates: Candidates, rows: ExampleRows, describe: Describe
) -> TriggerData:
    builder = MatrixBuilder(describe)
    lengths: list[int] = []
    gold: list[int] = []
    for example in examples:
        chains = candidates.by_sentence(example.parse)
        labels = candidates.gold_labels(example.parse, example.events)
        builder.add(rows(example, chains))
        lengths += map(len, chains)
        gold += [labels[token] for chain in chains for token in chain]
    return TriggerData(*builder.build(), consecutive(lengths), np.array(gold, dtype=np.intp))


def calibrate(
    weights: Weights,
    job: TrainingJob,
    candidates: Candidates,
    rows: ExampleRows,
    describe: Describe,
    beta: float = 1.0,
) -> tuple[Weights, float]:
    """`weights` scaled so that its scores read as log odds, and leaned toward or away from triggers for
    the best F-beta on the held-out slice; and that F-beta."""
    model = Weights(weights.features, weights.table, describe=describe)
    scored, chains, labelled = [], [], []
    for example in job.held_out:
        own = candidates.by_sentence(example.parse)
        labels = candidates.gold_labels(example.parse, example.events)
        scored.append(model.score(rows(example, own)))
        chains += own
        labelled += [labels[token] for chain in own for token in chain]
    gold = np.array(labelled)
    if not (gold >= FIRST_NAMED).any():
        return weights, 0.0
    scores, lengths = np.concatenate(scored), lengths_of(chains)

    def surprise(scale: float) -> float:
        return -float(np.log(softmax(scores * scale)[np.arange(len(gold)), gold] + 1e-6).sum())

    scale = np.float32(min(SCALES, key=surprise))
    named = (np.arange(scores.shape[1]) >= FIRST_NAMED).astype(np.float32)

    def f_score(lean: float) -> float:
        found = best_labels(scores * scale + np.float32(lean) * named, weights.transitions * scale, lengths)
        right = ((found == gold) & (gold >= FIRST_NAMED)).sum()
        return float(
            (1 + beta**2) * right / ((found >= FIRST_NAMED).sum() + beta**2 * (gold >= FIRST_NAMED).sum())
        )

    best, lean = max((f_score(lean), lean) for lean in LEANS)
    return Weights(weights.features, weights.table * scale, weights.transitions * scale).leaned(lean), best
