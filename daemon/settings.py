"""Every setting of the daemon. `configuration.py` gathers their values; config.toml explains each."""

from pathlib import Path
from typing import Literal

from platformdirs import user_state_path
from pydantic import Field, PositiveFloat, PositiveInt

from ..extractors.incidents.settings import IncidentSettings
from ..extractors.settings import ExtractionSettings
from ..topics.feeds.settings import FeedSettings
from ..topics.settings import ClusterSettings


class Settings(ClusterSettings):
    extraction: ExtractionSettings = ExtractionSettings()
    incidents: IncidentSettings = IncidentSettings()
    feed: FeedSettings = FeedSettings()

    workers: dict[str, PositiveInt] = Field(default_factory=dict)
    state_dir: Path = Field(default_factory=lambda: user_state_path("hopperd"))

    window_seconds: float = Field(default=60, ge=1)
    late_vote_seconds: PositiveFloat = 3600
    document_seconds: PositiveFloat = 30
    max_unfinished_words: PositiveInt = 40_000

    metrics_host: str = "127.0.0.1"
    metrics_port: int = Field(default=9464, ge=0, le=65535)
    web_host: str = "127.0.0.1"
    web_port: int = Field(default=8464, ge=0, le=65535)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
