"""The learned vote: logistic regressions on who voted, and how surely, for each set of voters."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...topics.annotations import Filler
from ...topics.records import Span
from .align import Proposal, overlap

FOLDER = "vote"
WEIGHTS = "weights.json"

SUREST = 0.999
PER_TYPE = 0.3
"""A small value under a shared penalty keeps each type's weights near the common ones."""

Evidence = dict[str, float]


class Regression(Struct):
    weights: dict[str, float]
    threshold: float

    def probability(self, evidence: Evidence) -> float:
        score = sum(self.weights.get(name, 0.0) * value for name, value in evidence.items())
        return 1 / (1 + math.exp(-score))


class Weighing(Struct):
    events: Regression
    arguments: Regression | None = None


def panel_name(voters: Sequence[str]) -> str:
    """An absent voter is not one that voted no, so each set of voters has a weighing of its own."""
    return "+".join(sorted(voters))


def _vote_for(name: str, confidence: float) -> Evidence:
    confidence = min(max(confidence, 1 - SUREST), SUREST)
    return {name: 1.0, f"{name},confidence": 0.5 * math.log(confidence / (1 - confidence))}


def event_evidence(proposal: Proposal) -> Evidence:
    evidence = {"bias": 1.0, f"type={proposal.lead.type}": PER_TYPE}
    for name, mention in proposal.votes.items():
        evidence |= _vote_for(name, mention.confidence) | {f"{name},type={mention.type}": PER_TYPE}
    for rival in proposal.rivals:
        for name, mention in rival.votes.items():
            if name not in proposal.votes:
                evidence[f"{name},rival"] = mention.confidence
    return evidence


def argument_evidence(proposal: Proposal, event_probability: float) -> Iterator[tuple[Filler, Evidence]]:
    """Each role and span that any of the proposal's voters gave."""
    backers: dict[tuple[str, Span], dict[str, float]] = {}
    for name, mention in proposal.votes.items():
        for filler in mention.arguments:
            backers.setdefault((filler.role, filler.span), {})[name] = filler.confidence
    for (role, span), confidences in backers.items():
        evidence = {"bias": 1.0, "event": event_probability}
        for name, mention in proposal.votes.items():
            if name in confidences:
                evidence |= _vote_for(name, confidences[name])
            else:
                evidence[f"{name},silent"] = 1.0
                evidence[f"{name},rival"] = any(overlap(span, other.span) for other in mention.arguments)
        yield Filler(role, span), evidence
