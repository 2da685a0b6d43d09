"""Whether a hopper and an incident are one event: a logistic model over a few likenesses."""

import tomllib
from collections.abc import Mapping
from math import log, sqrt
from operator import mul
from pathlib import Path
from typing import NamedTuple

from ...topics.errors import HopperdError
from .profiles import Profile
from .reports import Report, Sighting
from .terms import cosine

WEIGHTS = Path(__file__).with_name("weights.toml")
FORMAT = 1
LEAD_CHARACTERS = 400


class Features(NamedTuple):
    bias: float
    gist: float
    context: float
    names: float
    triggers: float
    names_differ: float
    realis_differs: float
    size: float
    both_lead: float


def compare(sighting: Sighting, profile: Profile, gist: float) -> Features:
    names = cosine(sighting.names, profile.names)
    return Features(
        bias=1,
        gist=sqrt(gist),
        context=sqrt(cosine(sighting.context, profile.context)),
        names=sqrt(names),
        triggers=cosine(sighting.triggers, profile.triggers),
        names_differ=bool(sighting.names and profile.names and not names),
        realis_differs=abs((sighting.facts.realis == "Actual") - profile.actual / profile.size),
        size=log(profile.size),
        both_lead=max(sighting.position, profile.position) < LEAD_CHARACTERS,
    )


class Scorer:
    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        weights = weights or shipped_weights()
        self._weights = [weights.get(name, 0.0) for name in Features._fields]

    def margin(self, report: Report, sighting: Sighting, profile: Profile, gist: float) -> float:
        """Above zero says that they are. `gist` is the cosine of the two gists."""
        return float(sum(map(mul, self._weights, compare(sighting, profile, gist))))


def shipped_weights() -> dict[str, float]:
    stored = tomllib.loads(WEIGHTS.read_text())
    if stored["format"] != FORMAT:
        raise HopperdError(f"{WEIGHTS} has format {stored['format']}, not {FORMAT}: reinstall hopperd.")
    return dict(stored["weights"])


def weights_as_toml(weights: Mapping[str, float]) -> str:
    lines = [f"{name} = {weight:.2f}" for name, weight in weights.items()]
    return "\n".join(
        ["# Written by benchmarks/incidents.py --fit.", f"format = {FORMAT}", "", "[weights]", *lines, ""]
    )
