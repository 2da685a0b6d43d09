"""The learned vote: a logistic regression on who voted, and how surely, for each set of voters."""

import math
from collections.abc import Sequence

from msgspec import Struct

from .align import Proposal

FOLDER = "vote"
WEIGHTS = "weights.json"

SUREST = 0.999


class Weighing(Struct):
    weights: dict[str, float]
    threshold: float

    def probability(self, proposal: Proposal) -> float:
        score = sum(self.weights.get(name, 0.0) * value for name, value in evidence(proposal).items())
        return 1 / (1 + math.exp(-score))


def panel_name(voters: Sequence[str]) -> str:
    """An absent voter is not one that voted no, so each set of voters has a weighing of its own."""
    return "+".join(sorted(voters))


def evidence(proposal: Proposal) -> dict[str, float]:
    found = {"bias": 1.0, f"type={proposal.lead.type}": 0.3}
    for name, mention in proposal.votes.items():
        confidence = min(max(mention.confidence, 1 - SUREST), SUREST)
        found[name] = 1.0
        found[f"{name},confidence"] = 0.5 * math.log(confidence / (1 - confidence))
        found[f"{name},type={mention.type}"] = 0.3
    for rival in proposal.rivals:
        for name, mention in rival.votes.items():
            if name not in proposal.votes:
                found[f"{name},rival"] = mention.confidence
    return found
