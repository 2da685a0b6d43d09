"""What the supervisor tells a worker, and the files through which the worker answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .seats import Seat
from .settings import Settings


@dataclass(frozen=True)
class Orders:
    settings: Settings
    seat: Seat
    inputs: Sequence[str]
    partition_count: int
    run_folder: Path
    """Shared with the supervisor for as long as that runs: metrics, and the two files below."""

    @property
    def ready_file(self) -> Path:
        """Touched every few seconds while the worker can take records."""
        return self.run_folder / f"{self.seat.name}.ready"

    @property
    def refusal_file(self) -> Path:
        """Says why the stage could not be loaded."""
        return self.run_folder / f"{self.seat.name}.refusal"
