"""The argument and linking scores of TAC 2016's EAL task, after BBN's scorer."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from ..labelled import Labelled
from ..tac import canonical
from .coreference import hopper_of
from .measures import Counted, counted, percent, ratio

FALSE_POSITIVE_COST = 0.25
UNSCORED_ROLES = frozenset({"time", "crime", "position", "fine", "sentence"})


class Claim(NamedTuple):
    """That an entity has a role in some event of the document, however many sentences say so."""

    type: str
    role: str
    entity: Hashable
    realis: str


class LinkingScores(Struct):
    arguments: Counted
    argument_score: float
    linking_score: float


def score_linking(pairs: Sequence[tuple[Labelled, Labelled]]) -> LinkingScores:
    right = predicted_count = gold_count = linkable_count = 0
    argument_credit = linking_credit = 0.0
    for gold, predicted in pairs:
        has_realis = any(mention.realis for mention in gold.events)
        frames = [_frames(side, gold.text or predicted.text, has_realis) for side in (gold, predicted)]
        # Whoever died was also injured, so that claim earns and costs nothing.
        implied = {c._replace(type="lifeinjure") for frame in frames[0] for c in frame if c.type == "lifedie"}
        wanted, found = ({claim for frame in side for claim in frame} - implied for side in frames)
        right += len(wanted & found)
        predicted_count += len(found)
        gold_count += len(wanted)
        argument_credit += max(0, len(wanted & found) - FALSE_POSITIVE_COST * len(found - wanted))

        linkable = {claim for claim in wanted if claim.realis != "generic"}
        true_links, found_links = (_neighbours(frame & linkable for frame in side) for side in frames)
        linking_credit += sum(_link_f1(true_links[claim], links) for claim, links in found_links.items())
        linkable_count += len(linkable)
    return LinkingScores(
        counted(right, predicted_count, gold_count),
        percent(argument_credit, gold_count),
        percent(linking_credit, linkable_count),
    )


def _frames(document: Labelled, text: str, has_realis: bool) -> list[set[Claim]]:
    """Two fillers are one entity where their words are the same, since corpora lack entity coreference."""
    frames: defaultdict[Hashable, set[Claim]] = defaultdict(set)
    for index, mention in enumerate(document.events):
        for filler in mention.arguments:
            if (role := canonical(filler.role)) not in UNSCORED_ROLES:
                entity = canonical(text[slice(*filler.span)]) or filler.span
                realis = canonical(mention.realis) if has_realis else ""
                frames[hopper_of(mention, index)].add(Claim(canonical(mention.type), role, entity, realis))
    return list(frames.values())


def _neighbours(frames: Iterable[set[Claim]]) -> dict[Claim, set[Claim]]:
    neighbours: defaultdict[Claim, set[Claim]] = defaultdict(set)
    for frame in frames:
        for claim in frame:
            neighbours[claim] |= frame - {claim}
    return neighbours


def _link_f1(gold: set[Claim], predicted: set[Claim]) -> float:
    return ratio(2 * len(gold & predicted), len(gold) + len(predicted)) if gold or predicted else 1.0
