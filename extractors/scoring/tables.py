"""Scores as tables for a terminal."""

from collections.abc import Iterator, Mapping

from rich import box
from rich.table import Table
from rich.text import Text

from . import Scores
from .linking import LinkingScores
from .measures import Counted, Measure


def summary_table(systems: Mapping[str, Scores], title: str = "Exact spans") -> Table:
    """A row for each system, with the headline figures."""
    table = _table(title, "System", "Trigger P", "R", "F1", "With realis", "Arguments", "Hoppers")
    for name, scores in systems.items():
        others = [measure and measure.f1 for measure in (scores.with_realis, scores.arguments)]
        figures = [*others, scores.hoppers and scores.hoppers.mean]
        cells = ["-" if figure is None else f"{figure:.2f}" for figure in figures]
        table.add_row(Text(name), *_figures(scores.typed_triggers), *cells)
    return table


def score_tables(scores: Scores) -> Iterator[Table]:
    """Everything, with the overall figures last, where a terminal leaves them in sight."""
    yield _type_table(scores)
    if scores.eal:
        yield linking_table(scores.eal)

    tac = _table("TAC nuggets, with partial credit", "Attributes", "P", "R", "F1", "Macro P", "R", "F1")
    for name, nuggets in scores.tac.items():
        tac.add_row(name.replace("_", " "), *_figures(nuggets.micro), *_figures(nuggets.macro))
    yield tac

    if found := scores.hoppers:
        hoppers = _table("Hoppers", "Metric", "P", "R", "F1")
        metrics = {"MUC": found.muc, "B-cubed": found.b_cubed, "CEAFe": found.ceaf_e, "BLANC": found.blanc}
        for name, metric in metrics.items():
            hoppers.add_row(name, *_figures(metric))
        hoppers.add_row("Mean", "", "", f"{found.mean:.2f}")
        hoppers.add_row("CEAFm (not in the mean)", *_figures(found.ceaf_m))
        yield hoppers

    exact = _table(f"Exact spans, {scores.documents} documents", "", "P", "R", "F1", "Predicted", "Gold")
    for name in ("triggers", "typed_triggers", "with_realis", "arguments"):
        if measure := getattr(scores, name):
            exact.add_row(name.replace("_", " "), *_figures(measure), *_counts(measure))
    yield exact


def linking_table(scores: LinkingScores) -> Table:
    table = _table(
        "TAC arguments and linking", "TP", "FP", "FN", "ArgP", "ArgR", "ArgF1", "ArgScore", "LinkScore"
    )
    claims = scores.arguments
    counts = (claims.right, claims.predicted - claims.right, claims.gold - claims.right)
    overall = (scores.argument_score, scores.linking_score)
    table.add_row(*(f"{n:.0f}" for n in counts), *_figures(claims), *(f"{value:.2f}" for value in overall))
    return table


def _type_table(scores: Scores) -> Table:
    argument_column = ["Arg F1"] if scores.arguments else []
    table = _table("By type, exact spans", "Type", "P", "R", "F1", "Found", "Gold", *argument_column)
    for name, row in scores.by_type.items():
        arguments = [f"{row.arguments.f1:.2f}"] if scores.arguments else []
        table.add_row(Text(name), *_figures(row.triggers), *_counts(row.triggers), *arguments)
    return table


def _table(title: str, first: str, *others: str) -> Table:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for header in others:
        table.add_column(header, justify="right")
    return table


def _figures(measure: Measure) -> list[str]:
    return [f"{value:.2f}" for value in (measure.precision, measure.recall, measure.f1)]


def _counts(measure: Counted) -> list[str]:
    return [str(measure.predicted), str(measure.gold)]
