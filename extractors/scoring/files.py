"""Scores one file against another, leaving out what either's format cannot hold."""

from pathlib import Path
from typing import Any

import msgspec

from ...topics.errors import HopperdError
from ..corpora import read_labelled
from ..labelled import Labelled
from ..tac.eal import is_eal, read_eal
from ..tac.tbf import is_tbf, read_tbf
from . import Scores, score


def score_files(gold: Path, predicted: Path) -> Scores:
    scores = score(_read(gold), _read(predicted))
    if scores.unanswered == scores.documents:
        raise HopperdError(f"No document of {gold} is in {predicted}: check that the two share their ids.")
    if is_tbf(predicted):
        scores.arguments = scores.eal = None
    return scores


def as_json(scores: object) -> bytes:
    return msgspec.json.encode(_rounded(msgspec.to_builtins(scores)))


def _read(path: Path) -> list[Labelled]:
    reader = read_eal if is_eal(path) else read_tbf if is_tbf(path) else read_labelled
    if documents := list(reader(path)):
        return documents
    raise HopperdError(f"{path} holds no documents: check the path.")


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items()}
    return round(value, 2) if isinstance(value, float) else value
