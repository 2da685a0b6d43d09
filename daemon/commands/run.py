"""`hopperd run`: the daemon."""

import time
from typing import Annotated

from typer import Option

from ...topics.errors import HopperdError
from ..options import (
    BrokersOption,
    ConfigOption,
    ExtractorsOption,
    MetricsPortOption,
    ModelsOption,
    PrefixOption,
    ProfileOption,
    VoteOption,
)


def run(
    stages: Annotated[
        list[str] | None,
        Option("--stage", metavar="NAME", help="Run only this stage. Repeat it for several."),
    ] = None,
    workers: Annotated[
        list[str] | None, Option("--workers", metavar="STAGE=N", help="Run N processes of a stage.")
    ] = None,
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
    models: ModelsOption = None,
    profile: ProfileOption = None,
    extractors: ExtractorsOption = None,
    vote: VoteOption = None,
    metrics_port: MetricsPortOption = None,
    log_format: Annotated[str | None, Option(metavar="FORMAT", help="text or json.")] = None,
    config: ConfigOption = None,
) -> None:
    """Run the daemon: create missing topics, supervise the stages, and serve their metrics."""
    from ..configuration import load_settings
    from ..logs import start_logging
    from ..service import TEND_SECONDS, running, stop_signal

    settings = load_settings(
        config,
        brokers=brokers,
        prefix=prefix,
        workers=dict(map(_stage_and_count, workers or [])),
        metrics_port=metrics_port,
        log_format=log_format,
        extraction={"models": models, "profile": profile, "extractors": extractors, "vote": vote},
    )
    start_logging(settings, "supervisor")
    stop = stop_signal()
    with running(settings, stages or []) as daemon:
        while not stop.is_set():
            daemon.tend()
            time.sleep(TEND_SECONDS)


def _stage_and_count(text: str) -> tuple[str, str]:
    stage, equals, count = text.partition("=")
    if not equals:
        raise HopperdError(f"--workers {text} names no stage and count: write it as in --workers tagger=2.")
    return stage, count
