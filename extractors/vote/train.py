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
from .weighing import WEIGHTS, Evidence, Regression, Weighing, argument_evidence, event_evidence, panel_name

FEWEST_OF_EACH = 10
"""With fewer right or wrong cases than this there is nothing to fit, and the panel votes by union."""
EVENT_BETA = 1.2
"""Leans to recall: users can filter a doubtful event out, but cannot get a missed one back."""


def train(job: TrainingJob, votes: Sequence[Votes], folder: Path) -> None:
    """`votes` has each extractor's mentions for each held-out example."""
    names = list(votes[0]) if votes else []
    panels = [panel for size in range(2, len(names) + 1) for panel in combinations(names, size)]
    weighings = {
        panel_name(panel): weighing
        for panel in job.track(panels, "vote")
        if (weighing := fit(job.held_out, [{name: cast[name] for name in panel} for cast in votes]))
    }
    write_json(folder / WEIGHTS, weighings, indent=-1)


def fit(examples: Sequence[Example], votes: Sequence[Votes]) -> Weighing | None:
    proposals = []
    for example, cast in zip(examples, votes, strict=True):
        gold = {(event.trigger, event.type): event.arguments for event in example.events}
        proposals += [(found, gold.get((found.lead.trigger, found.lead.type))) for found in align(cast)]
    events = [event for example in examples for event in example.events]
    cases = [(event_evidence(proposal), fillers is not None) for proposal, fillers in proposals]
    if not (for_events := _regress(cases, len(events), EVENT_BETA)):
        return None

    argument_cases = [
        (evidence, any((filler.role, filler.span) == (right.role, right.span) for right in fillers or ()))
        for (proposal, fillers), (found, _) in zip(proposals, cases, strict=True)
        if (probability := for_events.probability(found)) > for_events.threshold
        for filler, evidence in argument_evidence(proposal, probability)
    ]
    return Weighing(for_events, _regress(argument_cases, sum(len(event.arguments) for event in events)))


def _regress(cases: list[tuple[Evidence, bool]], gold_count: int, beta: float = 1.0) -> Regression | None:
    right = [is_right for _, is_right in cases]
    if min(right.count(True), right.count(False)) < FEWEST_OF_EACH:
        return None
    vectorizer = DictVectorizer(sparse=False)
    matrix = vectorizer.fit_transform(evidence for evidence, _ in cases)
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(matrix, right)
    judged = list(zip(model.predict_proba(matrix)[:, 1].tolist(), right, strict=True))
    weights = zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return Regression(dict(weights), best_threshold(judged, gold_count, beta))
