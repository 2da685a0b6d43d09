"""What training and extraction share: the features and the files."""

from collections.abc import Iterable

from msgspec import Struct

from ..linear.weights import Rows
from .tuples import OpenTuple

SPEC = "spec.json"
WEIGHTS = "weights.npz"


class Spec(Struct):
    types: list[str]
    """Of the weights' columns, after a first column for "no event"."""
    roles: dict[str, dict[str, dict[str, str]]]
    """By predicate, event type and slot. No other predicate is looked at."""


def tuple_rows(tuples: Iterable[OpenTuple]) -> Rows:
    """Argument types and dependency paths, with and without the word that the paths meet at."""
    rows = Rows()
    for found in tuples:
        predicate, first, second = found.predicate, found.first, found.second
        paths = f"{first.path}:{first.slot},{second.path}:{second.slot}"
        names = [
            "bias",
            predicate,
            str(found.relation),
            f"{first.type},{second.type}",
            f"{predicate},{paths}",
        ]
        for argument in (first, second):
            names += [f"{predicate},{argument.slot}", f"{predicate},{argument.slot}={argument.type}"]
        rows.add([*names, *(f"{predicate},{other}" for other in found.context)])
    return rows
