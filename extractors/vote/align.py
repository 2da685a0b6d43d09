"""Mentions of one type whose triggers overlap are votes for one proposal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...topics.annotations import Mention
from ...topics.records import Span
from ..registry import EXTRACTORS

Votes = Mapping[str, Sequence[Mention]]
"""The mentions of each extractor that answered, for one document."""


@dataclass
class Proposal:
    votes: dict[str, Mention]
    """In order of precedence. The first gives the proposal its span."""
    rivals: list["Proposal"] = field(default_factory=list)
    """The proposals of other types on the same words."""

    @property
    def lead(self) -> Mention:
        return next(iter(self.votes.values()))


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def align(votes: Votes) -> list[Proposal]:
    """In text order. An extractor has at most one vote in a proposal, and every mention is in exactly one."""
    cast = sorted(
        ((name, mention) for name, mentions in votes.items() for mention in mentions),
        key=lambda vote: vote[1].trigger,
    )
    # Only mentions in one unbroken stretch of triggers can overlap, so each stretch is aligned by itself.
    stretches: list[list[tuple[str, Mention]]] = []
    end = 0
    for name, mention in cast:
        if not stretches or mention.trigger[0] >= end:
            stretches.append([])
        stretches[-1].append((name, mention))
        end = max(end, mention.trigger[1])
    return [proposal for stretch in stretches for proposal in _align_stretch(stretch)]


def _align_stretch(cast: list[tuple[str, Mention]]) -> list[Proposal]:
    proposals: list[Proposal] = []
    for name, mention in sorted(
        cast, key=lambda vote: (EXTRACTORS.index(vote[0]), vote[1].trigger, vote[1].type)
    ):
        for proposal in proposals:
            lead = proposal.lead
            if (
                lead.type == mention.type
                and overlap(lead.trigger, mention.trigger)
                and name not in proposal.votes
            ):
                proposal.votes[name] = mention
                break
        else:
            proposals.append(Proposal({name: mention}))
    for proposal in proposals:
        proposal.rivals = [
            other
            for other in proposals
            if other.lead.type != proposal.lead.type and overlap(other.lead.trigger, proposal.lead.trigger)
        ]
    return sorted(proposals, key=lambda proposal: (proposal.lead.trigger, proposal.lead.type))
