"""The settings that decide what is extracted. The daemon, the command line and the API share them."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

from .runs import RUNS

VotePolicy = Literal["weighted", "union", "majority"]


class ExtractionSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    run: str | None = None
    """One of the papers' runs, which fills in the settings that are not given."""
    models: Path | None = None
    """A bundle made by `hopperd train`. None is the shipped one."""
    profile: Literal["default", "fast"] = "default"
    """`fast` is the tagger alone, without a parser."""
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

    @model_validator(mode="before")
    @classmethod
    def _fill_in_run(cls, given: Any) -> Any:
        run = given.get("run") if isinstance(given, dict) else None
        if not isinstance(run, str):
            return given
        if run not in RUNS:
            raise ValueError(f"there is no run {run!r}: choose from {', '.join(RUNS)}")
        return RUNS[run] | given
