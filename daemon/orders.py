"""What the supervisor tells a worker, and the files through which the worker answers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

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

    def to_line(self) -> bytes:
        """One line of JSON, which holds the password."""
        values = TypeAdapter(Orders).dump_python(self, mode="json")
        if password := self.settings.sasl_password:
            values["settings"]["sasl_password"] = password.get_secret_value()
        return json.dumps(values).encode() + b"\n"

    @staticmethod
    def from_line(line: bytes) -> "Orders":
        return TypeAdapter(Orders).validate_python(json.loads(line))

    @property
    def ready_file(self) -> Path:
        """Touched every few seconds while the worker can take records."""
        return self.run_folder / f"{self.seat.name}.ready"

    @property
    def refusal_file(self) -> Path:
        """Says why the stage could not be loaded."""
        return self.run_folder / f"{self.seat.name}.refusal"
