"""Fits the learned vote on the held-out slice, where the extractors are as fallible as on new text."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ..bundle import write_json
from ..training.job import Example, TrainingJob
from ..training.thresholds import best_threshold
from .align import Votes, align
from .weighing import WEIGHTS, Weighing, evidence, panel_name

FEWEST_OF_EACH = 10
"""With fewer right or wrong proposals than this there is nothing to fit, and the panel votes by union."""


def train(job: TrainingJob, votes: Sequence[Votes], folder: Path) -> None:
    """`votes` has each extractor's mentions for each held-out example."""
    names = list(votes[0]) if votes else []
    panels = [panel for size in range(2, len(names) + 1) for panel in combinations(names, size)]
    weighings = {
        panel_name(panel): weighing
        for panel in job.track(panels, "vote")
        if (weighing := fit(job.held_out, [{name: cast[name] for name in panel} for cast in votes]))
    }
    write_json(folder / WEIGHTS, weighings)


def fit(examples: Sequence[Example], votes: Sequence[Votes]) -> Weighing | None:
    found, right = [], []
    for example, cast in zip(examples, votes, strict=True):
        gold = {(event.trigger, event.type) for event in example.events}
        for proposal in align(cast):
            found.append(evidence(proposal))
            right.append((proposal.lead.trigger, proposal.lead.type) in gold)
    if min(right.count(True), right.count(False)) < FEWEST_OF_EACH:
        return None
    vectorizer = DictVectorizer(sparse=False)
    matrix = vectorizer.fit_transform(found)
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(matrix, right)
    judged = list(zip(model.predict_proba(matrix)[:, 1].tolist(), right, strict=True))
    weights = zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return Weighing(dict(weights), best_threshold(judged, sum(len(example.events) for example in examples)))
