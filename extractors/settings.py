"""The settings that decide what is extracted. The daemon, the command line and the API share them."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

VotePolicy = Literal["weighted", "union", "majority"]


class ExtractionSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    models: Path | None = None
    """A bundle made by `hopperd train`. None is the shipped one."""
    extractors: list[str] | None = Field(default=None, min_length=1)
    """None is every extractor in the bundle."""
    vote: VotePolicy = "weighted"
    types: list[str] | None = Field(default=None, min_length=1)
    """Keep only these event types; `tac2016` stands for that year's 18. None keeps all."""
    min_confidence: float = Field(default=0.0, ge=0.0, le=1.0)
    max_text_bytes: PositiveInt = 200_000

    parser: Literal["spacy", "stanza"] = "spacy"
    parser_models: Path | None = None
    """A folder with the parser's own model, for offline machines. None fetches and caches it."""

    evento_mode: Literal["balanced", "precision", "recall"] = "balanced"
    nomevent_mode: Literal["all", "nominal"] = "all"
    lti2_mode: Literal["precision", "recall"] = "recall"
