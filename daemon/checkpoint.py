"""How far an unfinished replay has come."""

import hashlib
from contextlib import closing
from pathlib import Path

import msgspec

from ..topics import specs
from ..topics.cluster import Cluster
from ..topics.errors import HopperdError
from ..topics.sources import Reader
from .pacing import Period

FORMAT = 1


class Checkpoint(msgspec.Struct, kw_only=True):
    """Kafka has every document before item `items` of file number `file`."""

    format: int = FORMAT
    file: int = 0
    items: int = 0
    sent: int = 0
    bad: dict[str, int] = {}
    offsets: dict[int, int] = {}
    """The last that was written to each partition."""


def checkpoint_path(state_folder: Path, cluster: Cluster, reader: Reader, period: Period) -> Path | None:
    """One path for the same files, unchanged, read the same way into the same topic. None for a pipe."""
    if reader.total_bytes is None:
        return None
    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in reader.files]
    target = sorted(cluster.settings.brokers), cluster.settings.topic(specs.BACKFILL)
    digest = hashlib.sha256(repr((files, target, reader.options, period)).encode())
    return state_folder / "replays" / f"{digest.hexdigest()[:20]}.json"


def load_checkpoint(path: Path, cluster: Cluster) -> Checkpoint:
    """The start, unless a checkpoint can be trusted: sending twice is safe, and a gap is not."""
    try:
        checkpoint = msgspec.json.decode(path.read_bytes(), type=Checkpoint)
    except (OSError, msgspec.DecodeError):
        return Checkpoint()
    with closing(cluster.consumer()) as consumer, cluster.explaining("look up where the replay stopped"):
        ends = consumer.end_offsets(cluster.partitions(consumer, specs.BACKFILL))
    end_of = {partition.partition: end for partition, end in ends.items()}
    topic_is_intact = all(offset < end_of.get(number, 0) for number, offset in checkpoint.offsets.items())
    return checkpoint if topic_is_intact and checkpoint.format <= FORMAT else Checkpoint()


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(checkpoint))
        draft.replace(path)
    except OSError as error:
        raise HopperdError(
            f"Cannot note the replay's progress in {path.parent} ({error.strerror}): "
            "set state_dir to a folder that this user can write."
        ) from error
