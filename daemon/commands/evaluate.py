"""`hopperd evaluate`: predictions scored against labels."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...topics.errors import HopperdError


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A labelled corpus, or a TBF file.")],
    predicted: Annotated[Path, typer.Argument(help="`events` records, TBF, or an EAL folder; - is stdin.")],
) -> None:
    """Score predicted events against gold ones: tables on a terminal, JSON in a pipe."""
    from rich.console import Console

    from ...extractors.scoring.files import as_json, score_files
    from ...extractors.scoring.tables import linking_table, score_tables
    from ...extractors.tac.eal import is_eal

    scores = score_files(gold, predicted)
    if scores.unanswered:
        print(
            f"hopperd: {scores.unanswered} of {scores.documents} gold documents have no prediction, "
            "and their events count as missed.",
            file=sys.stderr,
        )
    report: object = scores
    tables = list(score_tables(scores))
    if is_eal(gold) or is_eal(predicted):  # EAL has no triggers, so nothing else is measured
        if scores.eal is None:
            raise HopperdError(f"{gold} and {predicted} do not both hold arguments: use JSON Lines for one.")
        report = {"documents": scores.documents, "unanswered": scores.unanswered, "eal": scores.eal}
        tables = [linking_table(scores.eal)]
    if sys.stdout.isatty():
        Console().print(*tables)
    else:
        print(as_json(report).decode())
