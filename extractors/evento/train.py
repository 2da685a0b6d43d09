"""Trains Evento's three CRFs with softmax-margin, the last two once for each mode."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..bundle import write_json
from ..labels import Floats
from ..lexicon import open_lexicon
from ..linear import train_arguments, train_triggers
from ..linear.matrix import MatrixBuilder
from ..linear.softmax_margin import AdaGrad, Chains, Loss
from ..linear.weights import Weights
from ..training.job import TrainingJob
from .entities import EntityModel, Shapes, describe_word, span_rows
from .extractor import ARGUMENTS, ENTITIES, SHAPES, TRIGGERS
from .features import Features
from .segments import segment_marginals

LOSSES = {
    "balanced": Loss(missed=2.0, spurious=0.5, confused=1.5),
    "precision": Loss(missed=0.5, spurious=3.0, confused=2.0),
    "recall": Loss(missed=4.0, spurious=0.0, confused=1.5),
}
ENTITY_LOSS = Loss(missed=3.5)
"""An entity that is missed can be no argument, while a spurious one can still be given no role."""

ENTITY_TRAINER = AdaGrad(epochs=2, rate=0.1, l2=10.0)
TRIGGER_TRAINER = AdaGrad(epochs=5, rate=0.15, l2=0.5)
ARGUMENT_TRAINER = AdaGrad(epochs=3, rate=0.1, l2=2.0)
SMALLEST = 0.1


@dataclass(frozen=True)
class Segmentations:
    """The semi-Markov CRF's objective. A row is a span, and its one score is for being an entity."""

    groups: Sequence[range]
    spans: Sequence[range]
    gold: np.ndarray
    loss: Loss
    labels: int = 1

    def __call__(
        self, batch: Sequence[int], scores: Floats, transitions: Floats
    ) -> tuple[float, Floats, Floats]:
        gold = self.gold[np.concatenate([self.groups[at] for at in batch])]
        # Each missed entity costs `missed`: that is a constant, less a refund for each one found.
        costly = iter((scores[:, 0] + np.where(gold, -self.loss.missed, self.loss.spurious)).tolist())
        total = float(self.loss.missed * gold.sum() - scores[gold].sum())
        marginals: list[float] = []
        for rows in (self.groups[at] for at in batch):
            log_partition, own = segment_marginals(
                self.spans[rows.start : rows.stop], [next(costly) for _ in rows]
            )
            total += log_partition
            marginals += own
        return total, (np.array(marginals, scores.dtype) - gold)[:, None], np.zeros_like(transitions)


def train(job: TrainingJob, folder: Path) -> None:
    features = Features(open_lexicon(job.bundle_folder))
    _train_triggers(job, features, folder)
    _train_arguments(job, features, _train_entities(job, folder), folder)


def _train_entities(job: TrainingJob, folder: Path) -> EntityModel:
    documents = list(train_arguments.entity_sentences(job, "evento, entities"))
    shapes = Shapes.learn(
        document.columns.parse.pos[entity.start : entity.stop]
        for document in documents
        for entity in document.entities
    )
    builder = MatrixBuilder(describe_word)
    groups: list[range] = []
    spans: list[range] = []
    gold: list[bool] = []
    for document in documents:
        parse = document.columns.parse
        entities = _disjoint(document.entities)
        for number in document.sentences:
            if tried := shapes.spans(parse, parse.sentences[number]):
                groups.append(builder.add(span_rows(document.columns, tried, document.marks)))
                spans += tried
                gold += [span in entities for span in tried]
    objective = Segmentations(groups, spans, np.array(gold, dtype=bool), ENTITY_LOSS)
    ENTITY_TRAINER.fit(*builder.build(min_count=3), objective).save(folder / ENTITIES, SMALLEST / 4)
    write_json(folder / SHAPES, shapes, indent=-1)
    return EntityModel(shapes, Weights.load(folder / ENTITIES, describe_word))


def _disjoint(entities: set[range]) -> set[range]:
    """A segmentation cannot nest, so of two that overlap the earlier, or else the longer, stays."""
    kept: list[range] = []
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.stop)):
        if not kept or entity.start >= kept[-1].stop:
            kept.append(entity)
    return set(kept)


def _train_triggers(job: TrainingJob, features: Features, folder: Path) -> None:
    candidates = train_triggers.learn_candidates(job)
    candidates.save(folder)
    rows = train_triggers.over_examples(features.trigger_rows, job)
    data = train_triggers.gather(
        job.track(job.examples, "evento, triggers"), candidates, rows, features.describe
    )
    for mode, loss in LOSSES.items():
        chains = Chains(len(candidates.scheme), data.sentences, data.gold, loss)
        track = partial(job.track, description=f"evento, {mode} triggers")
        weights = TRIGGER_TRAINER.fit(data.matrix, data.features, chains, track)
        weights.save(folder / TRIGGERS.format(mode=mode), SMALLEST)


def _train_arguments(job: TrainingJob, features: Features, entities: EntityModel, folder: Path) -> None:
    data = train_arguments.gather(job, "evento, arguments", entities.find, features.argument_rows)
    for mode, loss in LOSSES.items():
        chains = Chains(data.allowed.shape[1], data.frames, data.gold, loss, data.allowed)
        track = partial(job.track, description=f"evento, {mode} arguments")
        weights = ARGUMENT_TRAINER.fit(data.matrix, data.features, chains, track)
        weights.save(folder / ARGUMENTS.format(mode=mode), SMALLEST)
