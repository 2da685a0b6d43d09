"""Scores one file against another, leaving out what either's format cannot hold."""

from pathlib import Path
from typing import Any

import msgspec

from ...topics.errors import HopperdError
from ..corpora import read_labelled, read_labelled_lines
from ..labelled import Labelled
from ..tac.eal import is_eal, read_eal
from ..tac.tbf import is_tbf, read_tbf
from ..textfiles import Lines
from . import Scores, score


def score_files(gold: Path, predicted: Path) -> Scores:
    wanted, _ = _read(gold)
    found, holds_arguments = _read(predicted)
    scores = score(wanted, found)
    if scores.unanswered == scores.documents:
        raise HopperdError(f"No document of {gold} is in {predicted}: check that the two share their ids.")
    if not holds_arguments:
        scores.arguments = scores.eal = None
    return scores


def as_json(scores: object) -> bytes:
    return msgspec.json.encode(_rounded(msgspec.to_builtins(scores)))


def _read(path: Path) -> tuple[list[Labelled], bool]:
    """The documents, and whether their format has a place for arguments."""
    lines = None if path.is_dir() else Lines(path)
    if lines is None:
        documents = list(read_eal(path) if is_eal(path) else read_labelled(path))
    else:
        documents = list(read_tbf(lines) if is_tbf(lines) else read_labelled_lines(lines))
    if not documents:
        raise HopperdError(f"{path} holds no documents: check the path.")
    return documents, lines is None or not is_tbf(lines)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items()}
    return round(value, 2) if isinstance(value, float) else value
