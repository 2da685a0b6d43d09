"""Trains LTI2 passive-aggressively: every right sequence must lead the wrong ones among the five best."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..bundle import write_json
from ..labels import Floats
from ..lexicon import Lexicon, open_lexicon
from ..linear.candidates import Candidates
from ..linear.chain import best_paths, path_score
from ..linear.features import Columns
from ..linear.matrix import compact
from ..linear.passive_aggressive import AveragedWeights, step_size
from ..linear.train_triggers import TriggerData, calibrate, gather, learn_candidates
from ..linear.weights import Rows, Weights
from ..training.job import Example, TrainingJob
from .extractor import GAZETTEER, TRIGGERS
from .features import Features, history_features
from .merge import BEST

EPOCHS = 4
STEP_CAP = 0.05
GAZETTEER_MIN_COUNT = 4
"""A rarer entry would mark its own training mentions, and be trusted more than new text allows."""
BETAS = {"precision": 0.6, "recall": 1.0}


@dataclass(frozen=True)
class Sentence:
    rows: Floats
    """Dense, over `columns` alone."""
    columns: np.ndarray
    right: list[list[int]]
    """Two sequences where a trigger has two types."""


def train(job: TrainingJob, folder: Path) -> None:
    lexicon = open_lexicon(job.bundle_folder)
    candidates = learn_candidates(job, joint=False)
    candidates.save(folder)
    gazetteer = _gazetteer(job.examples, lexicon)
    write_json(folder / GAZETTEER, gazetteer, indent=-1)
    second_labels = [label for example in job.examples for label in _second_labels(example, candidates)]
    for mode, beta in BETAS.items():
        features = Features(lexicon, gazetteer if mode == "recall" else None)
        rows = partial(_rows_with_history, features, lexicon)
        data = gather(job.track(job.examples, f"lti2, {mode} features"), candidates, rows, features.describe)
        epochs = job.track(range(EPOCHS), f"lti2, {mode}")
        table, transitions = fit(
            _sentences(data, second_labels), len(data.features), len(candidates.scheme), epochs
        )
        weights, _ = calibrate(
            Weights(data.features, table, transitions), job, candidates, rows, features.describe, beta
        )
        weights.save(folder / TRIGGERS.format(mode=mode), smallest=0.02)


def fit(
    sentences: Sequence[Sentence], features: int, labels: int, epochs: Iterable[int]
) -> tuple[Floats, Floats]:
    table, transitions = AveragedWeights(features, labels), AveragedWeights(labels, labels)
    rng = np.random.default_rng(0)
    for _ in epochs:
        for at in rng.permutation(len(sentences)):
            sentence = sentences[at]
            if steps := update(sentence, table.current[sentence.columns], transitions.current):
                table.add(sentence.columns, steps[0])
                transitions.add(..., steps[1])
            table.next_example()
            transitions.next_example()
    return table.average(), transitions.average()


def update(
    sentence: Sentence, table: Floats, transitions: Floats, cap: float = STEP_CAP
) -> tuple[Floats, Floats] | None:
    """The changes to the sentence's own feature weights and to the transitions, if any: a passive-aggressive
    step for each right sequence against each wrong one among the best, each from where the last one left."""
    scores = sentence.rows @ table
    ranked = best_paths(scores, transitions, BEST)
    wrong = [(total, path) for total, path in ranked if path not in sentence.right]
    right_totals = [path_score(scores, transitions, right) for right in sentence.right]
    losses = [min(_hamming(path, right) for right in sentence.right) for _, path in wrong]
    if all(min(right_totals) - total >= loss for (total, _), loss in zip(wrong, losses, strict=True)):
        return None

    similarity = sentence.rows @ sentence.rows.T
    by_label, by_transition = np.zeros_like(scores), np.zeros_like(transitions)
    for (_, path), loss in zip(wrong, losses, strict=True):
        for right in sentence.right:
            labels, pairs = (
                ours - theirs
                for ours, theirs in zip(_counts(right, scores), _counts(path, scores), strict=True)
            )
            moved = similarity @ labels
            margin = (
                np.vdot(labels, scores)
                + np.vdot(moved, by_label)
                + np.vdot(pairs, transitions + by_transition)
            )
            step = step_size(loss, float(margin), float(np.vdot(labels, moved) + np.vdot(pairs, pairs)), cap)
            by_label += step * labels
            by_transition += step * pairs
    return sentence.rows.T @ by_label, by_transition


def _hamming(first: list[int], second: list[int]) -> int:
    return sum(ours != theirs for ours, theirs in zip(first, second, strict=True))


def _counts(path: list[int], scores: Floats) -> tuple[Floats, Floats]:
    """How often `path` uses each label at each position, and each transition."""
    labels = np.zeros_like(scores)
    labels[range(len(path)), path] = 1
    return labels, labels[:-1].T @ labels[1:]


def _sentences(data: TriggerData, second_labels: list[int]) -> list[Sentence]:
    sentences = []
    for rows in data.sentences:
        matrix, columns = compact(data.matrix[rows.start : rows.stop])
        first, second = data.gold[rows].tolist(), second_labels[rows.start : rows.stop]
        sentences.append(Sentence(matrix.toarray(), columns, [first] if first == second else [first, second]))
    return sentences


def _second_labels(example: Example, candidates: Candidates) -> list[int]:
    """A doubly tagged trigger counts as its first type, so from the reversed events it is its last."""
    labels = candidates.gold_labels(example.parse, example.events[::-1])
    return [labels[token] for chain in candidates.by_sentence(example.parse) for token in chain]


def _rows_with_history(
    features: Features, lexicon: Lexicon, example: Example, chains: list[list[int]]
) -> Rows:
    """In training the history is the corpus's own."""
    parse = example.parse
    plain = features.rows(Columns(parse, lexicon), chains)
    events = sorted(example.events, key=lambda event: (event.trigger, event.type))
    bounds = [*plain.name_starts, len(plain.names)]
    rows = Rows()
    for chain in chains:
        opening = parse.starts[parse.sentence_starts[parse.sentence_of(chain[0])]]
        history = history_features([event.type for event in events if event.trigger[0] < opening])
        for _ in chain:
            at = len(rows)
            rows.add(plain.names[bounds[at] : bounds[at + 1]] + history, (plain.keys[at],))
    return rows


def _gazetteer(examples: Sequence[Example], lexicon: Lexicon) -> dict[str, list[str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for example in examples:
        parse = example.parse
        for event in example.events:
            token = parse.head_of(parse.tokens_in(event.trigger))
            counts.update(
                (synset, event.type)
                for synset in lexicon.entry(parse.lemmas[token], parse.pos[token]).synsets[:1]
            )
    gazetteer: dict[str, list[str]] = {}
    for (synset, name), count in sorted(counts.items()):
        if count >= GAZETTEER_MIN_COUNT:
            gazetteer.setdefault(synset, []).append(name)
    return gazetteer
