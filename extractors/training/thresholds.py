"""Confidence thresholds that give the best F1 on the held-out slice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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


@dataclass
class Judged:
    """An extractor's confidence in each prediction on the held-out slice, and whether it is right."""

    gold_triggers: int = 0
    gold_arguments: int = 0
    triggers: list[tuple[float, bool]] = field(default_factory=list)
    arguments: list[tuple[float, float, bool]] = field(default_factory=list)
    """Each starts with its trigger's confidence."""

    def best_thresholds(self) -> tuple[float, float]:
        """For triggers, and then for the arguments of those that pass."""
        for_triggers = best_threshold(self.triggers, self.gold_triggers)
        kept = [
            (confidence, right) for trigger, confidence, right in self.arguments if trigger > for_triggers
        ]
        return for_triggers, best_threshold(kept, self.gold_arguments)


def judge(eager: Extractor, job: TrainingJob, name: str) -> Judged:
    """`eager` keeps all above LOWEST."""
    judged = Judged()
    for example in job.track(job.held_out, f"{name}, thresholds"):
        gold = {
            (event.trigger, event.type): {(filler.role, filler.span) for filler in event.arguments}
            for event in example.events
        }
        judged.gold_triggers += len(example.events)
        judged.gold_arguments += sum(len(event.arguments) for event in example.events)
        for mention in eager.extract(example.text, example.parse):
            fillers = gold.get((mention.trigger, mention.type))
            judged.triggers.append((mention.confidence, fillers is not None))
            judged.arguments.extend(
                (mention.confidence, filler.confidence, (filler.role, filler.span) in (fillers or ()))
                for filler in mention.arguments
            )
    return judged
