"""The voting policies: the learned `weighted`, and the UW paper's `union` and `majority`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ...topics.annotations import Filler, Mention
from ..bundle import read_json
from ..registry import TRIGGERS_ONLY
from ..settings import VotePolicy
from .align import Proposal, Votes, align, overlap
from .weighing import FOLDER, WEIGHTS, Weighing, argument_evidence, event_evidence, panel_name

MAJORITY = 2


@dataclass(frozen=True)
class Elected:
    mention: Mention
    voters: list[str]


class Vote:
    def __init__(self, bundle_folder: Path, policy: VotePolicy) -> None:
        self._policy = policy
        self._weighings = (
            read_json(bundle_folder / FOLDER / WEIGHTS, dict[str, Weighing]) if policy == "weighted" else {}
        )

    def decide(self, votes: Votes) -> list[Elected]:
        """The mentions that stand, in text order."""
        weighing = self._weighings.get(panel_name(list(votes)))
        proposals = align({name: [m for m in votes[name] if weighing or not m.hint] for name in votes})
        if weighing:
            elected = [_by_weight(proposal, weighing) for proposal in proposals]
        elif self._policy == "majority":
            elected = [_by_majority(proposal, list(votes)) for proposal in proposals]
        else:  # also a lone extractor, whose word is all there is to weigh
            elected = [_by_union(proposal) for proposal in proposals]
        return [
            Elected(mention, list(proposal.votes))
            for proposal, mention in zip(proposals, elected, strict=True)
            if mention
        ]


def _by_weight(proposal: Proposal, weighing: Weighing) -> Mention | None:
    events, arguments = weighing.events, weighing.arguments
    probability = events.probability(event_evidence(proposal))
    if probability <= events.threshold:
        return None
    # Two types share a trigger only where some extractor gave it both.
    for rival in proposal.rivals:
        if (
            rival.votes.keys().isdisjoint(proposal.votes)
            and events.probability(event_evidence(rival)) > probability
        ):
            return None
    if not arguments:
        return replace(proposal.lead, confidence=probability)
    weighed = [
        replace(filler, confidence=arguments.probability(evidence))
        for filler, evidence in argument_evidence(proposal, probability)
    ]
    weighed.sort(key=lambda filler: -filler.confidence)
    likely = _disjoint(filler for filler in weighed if filler.confidence > arguments.threshold)
    return replace(proposal.lead, arguments=likely, confidence=probability)


def _by_union(proposal: Proposal) -> Mention:
    """Where overlapping arguments differ in extent or role, Evento's stands, as in the paper."""
    mentions = [proposal.votes[name] for name in sorted(proposal.votes, key=lambda name: name != "evento")]
    return replace(
        proposal.lead,
        arguments=_disjoint(filler for mention in mentions for filler in mention.arguments),
        confidence=max(mention.confidence for mention in mentions),
    )


def _by_majority(proposal: Proposal, panel: list[str]) -> Mention | None:
    if len(proposal.votes) < min(MAJORITY, len(panel)):
        return None
    mentions = list(proposal.votes.values())
    needed = min(MAJORITY, sum(name not in TRIGGERS_ONLY for name in panel))

    def backers(filler: Filler) -> int:
        return sum(
            any(other.role == filler.role and overlap(other.span, filler.span) for other in mention.arguments)
            for mention in mentions
        )

    fillers = (filler for mention in mentions for filler in mention.arguments)
    return replace(
        proposal.lead,
        realis=Counter(mention.realis for mention in mentions).most_common(1)[0][0],
        arguments=_disjoint(filler for filler in fillers if backers(filler) >= needed),
        confidence=sum(mention.confidence for mention in mentions) / len(mentions),
    )


def _disjoint(fillers: Iterable[Filler]) -> list[Filler]:
    """Of arguments that overlap, the first stays."""
    kept: list[Filler] = []
    for filler in fillers:
        if not any(overlap(filler.span, other.span) for other in kept):
            kept.append(filler)
    return kept
