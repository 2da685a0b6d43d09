"""`hopperd feed`: live RSS and Atom feeds into Kafka."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..options import BrokersOption, ConfigOption, MetricsPortOption, PrefixOption


def feed(
    urls: Annotated[
        list[str] | None, Argument(metavar="[URL]...", help="Feeds to poll, instead of feed.urls.")
    ] = None,
    opml: Annotated[Path | None, Option(metavar="FILE", help="A feed reader's list of feeds.")] = None,
    once: Annotated[bool, Option("--once", help="Poll each feed once. Exits with 1 if any failed.")] = False,
    interval: Annotated[float | None, Option(metavar="SECONDS", help="Time between polls of a feed.")] = None,
    allow_hosts: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="HOST[:PORT]", help="Follow links to this private or local host."),
    ] = None,
    metrics_port: MetricsPortOption = None,
    config: ConfigOption = None,
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
) -> None:
    """Send new and changed articles from RSS and Atom feeds to the daemon."""
    from ..configuration import load_settings
    from ..feeding import run_feeds, serve_metrics
    from ..logs import start_logging
    from ..service import stop_signal

    flags = {"urls": urls, "opml": opml, "interval_seconds": interval, "allow_hosts": allow_hosts}
    settings = load_settings(config, brokers=brokers, prefix=prefix, metrics_port=metrics_port, feed=flags)
    start_logging(settings, "feed")
    if metrics_port is not None:  # unasked, it would take the port of a daemon on this machine
        serve_metrics(settings)
    failed = run_feeds(settings, stop_signal(), settings.state_dir, once=once)
    if once and failed:
        raise Exit(1)
