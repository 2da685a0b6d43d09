"""Fits the realis SVM on a corpus's own mentions."""

from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from ..lexicon import open_lexicon
from ..training.job import TrainingJob
from .matrix import MatrixBuilder
from .realis import WEIGHTS, realis_rows
from .weights import BIAS, Weights

SVM_C = 0.02


def train(job: TrainingJob, folder: Path) -> None:
    values = job.ontology.realis
    if len(values) < 2:
        return
    lexicon = open_lexicon(job.bundle_folder)
    builder = MatrixBuilder()
    gold: list[int] = []
    for example in job.track(job.examples, "realis"):
        labelled = [event for event in example.events if event.realis]
        builder.add(realis_rows(example.parse, labelled, lexicon))
        gold += [values.index(event.realis) for event in labelled if event.realis]
    matrix, features = builder.build()

    # A value that the corpus never uses must never win.
    table = np.zeros((len(features), len(values)), np.float32)
    seen = sorted(set(gold))
    if BIAS in features:
        table[features.index(BIAS), [value for value in range(len(values)) if value not in seen]] = -1e3
    if len(seen) > 1:
        svm = LinearSVC(C=SVM_C, fit_intercept=False, dual=True, random_state=0).fit(matrix, gold)
        table[:, seen] = svm.coef_.T if len(seen) > 2 else np.outer(svm.coef_, [-1, 1])
    Weights(features, table).save(folder / WEIGHTS, smallest=0.002)
