"""A seat is one worker's lasting identity on this machine: a folder, a lock, and a Kafka member id."""

import fcntl
import secrets
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO

from ..topics.errors import HopperdError
from .settings import Settings


@dataclass(frozen=True)
class Seat:
    stage: str
    index: int
    folder: Path
    member_id: str
    """Stays the same across restarts, so that the worker gets its partitions back without a rebalance."""

    @property
    def name(self) -> str:
        return f"{self.stage}-{self.index}"


def take_seat(settings: Settings, stage: str) -> tuple[Seat, IO[str]]:
    """The stage's first free seat, which is held for as long as any process has the returned file open."""
    try:
        for index in count():
            folder = settings.state_dir / settings.prefix / f"{stage}-{index}"
            folder.mkdir(parents=True, exist_ok=True)
            file = (folder / "node-id").open("a+")
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                file.close()
        file.seek(0)
        # Random rather than the host name, which containers lose and machines can share.
        if not (node_id := file.read().strip()):
            node_id = secrets.token_hex(8)
            print(node_id, file=file, flush=True)
    except OSError as error:
        raise HopperdError(
            f"Cannot keep state in {settings.state_dir} ({error.strerror}): choose another state_dir."
        ) from error
    return Seat(stage, index, folder, f"{node_id}-{stage}-{index}"), file
