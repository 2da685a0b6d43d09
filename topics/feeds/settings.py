"""The `[feed]` section of the settings."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)


class FeedSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    urls: list[str] = Field(default_factory=list)
    opml: Path | None = None
    """A feed reader's export, whose feeds are polled as well."""
    interval_seconds: PositiveFloat = 300
    full_text: bool = True
    """Fetch the page that each item links to."""
    allow_hosts: list[str] = Field(default_factory=list)
    """Hosts, as `name` or `name:port`, that links may lead to although their address is private."""
    host_delay_seconds: NonNegativeFloat = 1
    timeout_seconds: PositiveFloat = 30
    max_bytes: PositiveInt = 10_000_000
    max_redirects: NonNegativeInt = 5
    user_agent: str = Field(default="hopperd (news feed reader)", min_length=1)

    @property
    def enabled(self) -> bool:
        return bool(self.urls or self.opml)

    @field_validator("user_agent")
    @classmethod
    def _is_one_line(cls, user_agent: str) -> str:
        return " ".join(user_agent.split())

    @field_validator("urls")
    @classmethod
    def _are_web_addresses(cls, urls: list[str]) -> list[str]:
        return [web_address(url) for url in urls]


def web_address(url: str) -> str:
    url = url.strip()
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"{url!r} is not a web address; start it with https://")
    return url
