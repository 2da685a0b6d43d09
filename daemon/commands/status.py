"""`hopperd status`: each stage's workers, lag and rate."""

import time
from contextlib import closing

from typer import Exit

from ..options import BrokersOption, ConfigOption, ExtractorsOption, ModelsOption, PrefixOption, ProfileOption

SAMPLE_SECONDS = 3.0


def status(
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
    models: ModelsOption = None,
    profile: ProfileOption = None,
    extractors: ExtractorsOption = None,
    config: ConfigOption = None,
) -> None:
    """Show each stage's workers, lag and rate, on all machines. Exits with 1 if a stage has no worker."""
    from rich.console import Console
    from rich.table import Table

    from ...extractors.bundle import Bundle
    from ...extractors.registry import chosen_extractors
    from ...topics.cluster import Cluster
    from ...topics.progress import ProgressReader
    from ...topics.specs import DEAD
    from ..configuration import load_settings
    from ..stages import stage_inputs

    extraction = {"models": models, "profile": profile, "extractors": extractors}
    settings = load_settings(config, brokers=brokers, prefix=prefix, extraction=extraction)
    inputs = stage_inputs(chosen_extractors(Bundle.open(settings.extraction.models), settings.extraction))
    cluster = Cluster(settings)
    with closing(ProgressReader(cluster)) as reader, cluster.explaining("report the daemon's progress"):
        before, started = reader.standings(inputs), time.monotonic()
        time.sleep(SAMPLE_SECONDS)
        after, seconds = reader.standings(inputs), time.monotonic() - started
        workers = reader.workers(inputs)
        dead_letters = reader.retained(DEAD)

    table = Table(box=None)
    for heading in ("Stage", "Reads", "State"):
        table.add_column(heading)
    for heading in ("Workers", "Lag", "Records/s"):
        table.add_column(heading, justify="right")
    for earlier, now in zip(before, after, strict=True):
        rate = max(0, now.done - earlier.done) / seconds
        state = "down" if not workers[now.stage] else "working" if rate else "waiting" if now.lag else "idle"
        table.add_row(now.stage, now.topic, state, str(workers[now.stage]), f"{now.lag:,}", f"{rate:.1f}")
    Console().print(table)
    print(f"\n Dead letters: {dead_letters:,}")
    if not all(workers.values()):
        raise Exit(1)
