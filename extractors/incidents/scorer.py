"""Whether a hopper and an incident are one event: a logistic model over a few likenesses."""

import tomllib
from collections.abc import Mapping
from datetime import date
from functools import cache
from math import cos, hypot, radians, sqrt
from operator import mul
from pathlib import Path
from typing import NamedTuple

from ...topics.errors import HopperdError
from ...topics.records import Period, Place
from .profiles import Profile
from .reports import Sighting
from .terms import Bag, likeness

WEIGHTS = Path(__file__).with_name("weights.toml")
FORMAT = 1

CLOSE_GIST = 0.65
"""Two articles this alike tell one story, and more likeness says nothing about which event is which."""
SAME_CITY_GIST = 0.5
NEARBY_KILOMETRES = 50
"""One report names the village, and another the nearest city."""
KILOMETRES_PER_DEGREE = 111
TALK = "Contact."

# In log-odds, like the fitted weights, but set by reading the results on dated news.
PER_DAY_APART = 1.25
MOST_DAYS_APART = 4
SAME_DAY_AND_CITY = 1.5
SOMEWHERE_ELSE = 2.0
SOMEONE_ELSE = 2.5
OTHER_SPEAKER = 1.5


class Features(NamedTuple):
    bias: float
    story: float
    context: float
    names: float
    triggers: float
    realis_differs: float
    cast_differs: float
    place_differs: float
    talk: float


def compare(type: str, sighting: Sighting, profile: Profile, gist: float) -> Features:
    facts, size = sighting.facts, profile.size
    # An article on something else may mention the event in passing, so who or where can stand in for gist.
    if _shares_protagonist(sighting, profile):
        story, elsewhere = CLOSE_GIST, 0.0
    else:
        story = min(CLOSE_GIST, max(sqrt(gist), SAME_CITY_GIST * _shares_city(facts.place, profile.places)))
        elsewhere = sum(is_elsewhere(facts.place, other) for other in profile.places)
    return Features(
        1,
        story,
        sqrt(likeness(sighting.context, profile.context, size)),
        sqrt(likeness(sighting.names, profile.names, size)),
        likeness(sighting.triggers, profile.triggers, size),
        abs((facts.realis == "Actual") - profile.actual / size),
        _cast_differs(sighting.cast, profile.cast),
        elsewhere and elsewhere / len(profile.places),
        type.startswith(TALK),
    )


def is_elsewhere(one: Place | None, other: Place | None) -> bool:
    if not (one and other and one.country and other.country):
        return False
    if one.kind == other.kind == "city":
        east = (one.longitude - other.longitude) * cos(radians(one.latitude))
        return hypot(east, one.latitude - other.latitude) * KILOMETRES_PER_DEGREE > NEARBY_KILOMETRES
    return one.country != other.country or bool(one.region and other.region and one.region != other.region)


def _shares_protagonist(sighting: Sighting, profile: Profile) -> bool:
    return any(3 * profile.protagonists.get(name, 0) >= profile.size for name in sighting.protagonists)


def _shares_city(place: Place | None, others: list[Place]) -> bool:
    return place is not None and place.kind == "city" and 2 * others.count(place) >= len(others) > 0


def _cast_differs(cast: Bag, other: Bag) -> bool:
    """Whether some role has proper names on both sides, and none in common."""
    if not (cast and other):
        return False
    one, two, agreed = (
        {key.rpartition(" ")[0] for key in keys} for keys in (cast, other, cast.keys() & other)
    )
    return bool((one & two) - agreed)


def _days_apart(one: Period, other: Period) -> int:
    return max(
        0,
        (date.fromisoformat(max(one.start, other.start)) - date.fromisoformat(min(one.end, other.end))).days,
    )


class Scorer:
    least_hits = 3
    """An incident with fewer key terms in common is not worth comparing."""

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        weights = weights or shipped_weights()
        self._weights = [weights.get(name, 0.0) for name in Features._fields]

    def margin(self, type: str, sighting: Sighting, profile: Profile, gist: float) -> float:
        """Above zero says that they are. `gist` is the likeness of the two gists."""
        features = compare(type, sighting, profile, gist)
        margin: float = sum(map(mul, self._weights, features))
        if _shares_protagonist(sighting, profile):
            return margin
        return margin + _corrections(sighting, profile, features) if margin > -SAME_DAY_AND_CITY else margin


def _corrections(sighting: Sighting, profile: Profile, features: Features) -> float:
    """What everyday news needs and ECB+ cannot teach, with its undated stories of one event each."""
    correction = 0.0
    if (when := sighting.facts.date) and profile.dates:
        correction -= PER_DAY_APART * min(
            MOST_DAYS_APART, *(_days_apart(when, other) for other in profile.dates)
        )
        is_same_day = when.start == when.end and when in profile.dates
        if is_same_day and not features.talk and _shares_city(sighting.facts.place, profile.places):
            correction += SAME_DAY_AND_CITY
    if features.place_differs == 1:
        correction -= SOMEWHERE_ELSE
    # Within one story, a name that differs is more often a slip of extraction than another event.
    are_strangers = features.story < SAME_CITY_GIST and sighting.cast.keys().isdisjoint(profile.cast)
    if features.cast_differs and (are_strangers or (sighting.protagonists and profile.protagonists)):
        correction -= SOMEONE_ELSE
    if features.talk and (features.cast_differs or not features.names):
        correction -= OTHER_SPEAKER
    return correction


@cache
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
