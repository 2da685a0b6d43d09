"""Trains with python-crfsuite, and compiles the result into arrays, so that running it needs only NumPy."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pycrfsuite
from scipy.sparse import csr_array

from .chain import FORBIDDEN
from .weights import BIAS, Weights


def fit_crfsuite(
    matrix: csr_array,
    features: list[str],
    sequences: Iterable[tuple[range, Sequence[int]]],
    labels: int,
    algorithm: str,
    parameters: Mapping[str, float],
) -> Weights:
    """Each sequence is some rows of `matrix`, which is taken as binary, and a label for each."""
    trainer = pycrfsuite.Trainer(algorithm, parameters, verbose=False)
    # Attributes go by column number: CRFsuite's dump, the only way to its weights, garbles some names.
    attributes = np.arange(len(features)).astype(bytes).astype(object)
    bounds = matrix.indptr
    for rows, gold in sequences:
        items = [attributes[matrix.indices[bounds[row] : bounds[row + 1]]].tolist() for row in rows]
        trainer.append(items, [str(label) for label in gold])
    with tempfile.TemporaryDirectory() as scratch:
        path = str(Path(scratch) / "model.crfsuite")
        trainer.train(path)
        with pycrfsuite.Tagger().open(path) as tagger:
            learned = tagger.info()

    table = np.zeros((len(features), labels), np.float32)
    transitions = np.zeros((labels, labels), np.float32)
    for (attribute, label), weight in learned.state_features.items():
        table[int(attribute), int(label)] = weight
    for (before, after), weight in learned.transitions.items():
        transitions[int(before), int(after)] = weight
    if BIAS in features:  # a label that training never saw must not win by scoring zero
        table[
            features.index(BIAS), [label for label in range(labels) if str(label) not in learned.labels]
        ] = FORBIDDEN
    return Weights(features, table, transitions)
