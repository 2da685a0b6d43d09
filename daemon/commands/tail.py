"""`hopperd tail`: read an output topic."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

from ..options import BrokersOption, ConfigOption, PrefixOption


def tail(
    topic: Annotated[Literal["events", "hoppers", "dead"], Argument(help="The topic, without its prefix.")],
    from_beginning: Annotated[
        bool, Option("--from-beginning", help="Start at the oldest record, not at the next new one.")
    ] = False,
    until_end: Annotated[
        bool, Option("--until-end", help="Export what the topic holds now, latest versions only, and exit.")
    ] = False,
    since: Annotated[
        str | None,
        Option(metavar="DATE", help="Start at the oldest record, and skip articles dated earlier."),
    ] = None,
    format: Annotated[
        Literal["jsonl", "csv", "text"] | None, Option(help="By default text on a terminal, else jsonl.")
    ] = None,
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
    config: ConfigOption = None,
) -> None:
    """Print results or dead letters as they come, or export those that are there."""
    from ...topics.cluster import Cluster
    from ...topics.specs import RESULTS
    from ..configuration import load_settings
    from ..pacing import Period
    from ..tailing import latest_versions, stored, topic_writer

    cluster = Cluster(load_settings(config, brokers=brokers, prefix=prefix))
    write = topic_writer(sys.stdout.buffer, topic, format, Period.read(since, None))
    from_beginning = from_beginning or until_end or since is not None
    records = stored(cluster.read(topic, from_beginning=from_beginning, until_end=until_end))
    for record in latest_versions(records) if until_end and topic in RESULTS else records:
        write(record)
