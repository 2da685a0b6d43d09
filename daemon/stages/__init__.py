"""The stages. Each knows Kafka only through `contract.Link`, and is imported only by its own process."""

from collections.abc import Sequence

from ...topics.specs import INPUTS, LINKER, PARSED, PREPROCESS, REPORTS, VOTES

VOTER = "voter"
FEED = "feed"


def stage_inputs(extractors: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The stages that read topics, in the order of the flow, with what each reads by priority."""
    return {PREPROCESS: INPUTS, **dict.fromkeys(extractors, (PARSED,)), VOTER: (VOTES,), LINKER: (REPORTS,)}
