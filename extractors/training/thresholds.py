"""Confidence thresholds that give the best F1 on the held-out slice."""

from collections.abc import Sequence

import numpy as np

from ..registry import Extractor
from .job import TrainingJob

LOWEST = 0.15
CHOICES = np.linspace(LOWEST, 0.75, 13).round(2)
SMOOTHING = np.array([0.25, 0.5, 0.25])


def best_threshold(judged: Sequence[tuple[float, bool]], gold_count: int, beta: float = 1.0) -> float:
    """The cut with the best F-beta, from each prediction's confidence and whether it is right."""
    if not judged:
        return 0.5
    confidence, right = (np.array(column) for column in zip(*judged, strict=True))
    kept = confidence[None] > CHOICES[:, None]
    f_scores = (kept & right).sum(1) / np.maximum(kept.sum(1) + beta**2 * gold_count, 1)
    # A small slice gives a jagged curve.
    smooth = np.convolve(np.pad(f_scores, 1, mode="edge"), SMOOTHING, mode="valid")
    return float(CHOICES[smooth.argmax()])


def best_thresholds(eager: Extractor, job: TrainingJob, name: str) -> tuple[float, float]:
    """The trigger and the argument threshold for an extractor that now keeps all above LOWEST."""
    triggers: list[tuple[float, bool]] = []
    arguments: list[tuple[float, float, bool]] = []
    for example in job.track(job.held_out, f"{name}, thresholds"):
        gold = {
            (event.trigger, event.type): {(filler.role, filler.span) for filler in event.arguments}
            for event in example.events
        }
        for mention in eager.extract(example.text, example.parse):
            fillers = gold.get((mention.trigger, mention.type))
            triggers.append((mention.confidence, fillers is not None))
            arguments.extend(
                (mention.confidence, filler.confidence, (filler.role, filler.span) in (fillers or ()))
                for filler in mention.arguments
            )
    events = [event for example in job.held_out for event in example.events]
    trigger_threshold = best_threshold(triggers, len(events))
    kept = [(confidence, right) for trigger, confidence, right in arguments if trigger > trigger_threshold]
    return trigger_threshold, best_threshold(kept, sum(len(event.arguments) for event in events))
