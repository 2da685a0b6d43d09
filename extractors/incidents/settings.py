"""The settings that decide what is linked. The daemon and the command line share them."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt


class IncidentSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    horizon_days: NonNegativeInt = 14
    """The most days between the dates of any two documents in one incident."""
    max_open: PositiveInt = 4_000
    """How many incidents of one type take new members: so many live, so many undated, so many archived."""
