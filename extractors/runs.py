"""The UW paper's submitted runs, as ready configurations, and TAC 2016's subset of the event types."""

from typing import Any

TAC_2016 = "tac2016"
TAC_2016_TYPES = (
    "Conflict.Attack",
    "Conflict.Demonstrate",
    "Contact.Broadcast",
    "Contact.Contact",
    "Contact.Correspondence",
    "Contact.Meet",
    "Justice.Arrest-Jail",
    "Life.Die",
    "Life.Injure",
    "Manufacture.Artifact",
    "Movement.Transport-Artifact",
    "Movement.Transport-Person",
    "Personnel.Elect",
    "Personnel.End-Position",
    "Personnel.Start-Position",
    "Transaction.Transaction",
    "Transaction.Transfer-Money",
    "Transaction.Transfer-Ownership",
)

_UNION = {"extractors": ["evento", "nomevent", "newsspike"], "vote": "union"}

RUNS: dict[str, dict[str, Any]] = {
    "washington-argument-1": _UNION,
    "washington-argument-2": _UNION | {"nomevent_mode": "nominal"},
    "washington-argument-3": _UNION | {"extractors": ["evento"]},
    "washington-argument-4": _UNION | {"extractors": ["nomevent"]},
    "washington-argument-5": _UNION | {"vote": "majority"},
    "washington-nugget-1": _UNION,
    "washington-nugget-2": _UNION | {"nomevent_mode": "nominal"},
    "washington-nugget-3": _UNION | {"evento_mode": "precision", "min_confidence": 0.7},
}
"""The extraction settings that each run stands for. Settings given beside a run override them."""
