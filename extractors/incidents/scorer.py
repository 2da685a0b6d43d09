"""Whether a hopper and an incident are one event."""

from .profiles import Profile
from .reports import Report, Sighting
from .terms import cosine


class Scorer:
    def margin(self, report: Report, sighting: Sighting, profile: Profile, gist: float) -> float:
        """Above zero says that they are. `gist` is the cosine of the two gists."""
        return (
            gist
            + cosine(sighting.context, profile.context)
            + 0.3 * cosine(sighting.names, profile.names)
            + 0.1 * cosine(sighting.triggers, profile.triggers)
            - 0.55
        )
