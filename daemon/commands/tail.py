"""`hopperd tail`: read an output topic."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

from ..options import BrokersOption, ConfigOption, PrefixOption

_PANEL = "Filters"


def tail(
    topic: Annotated[
        Literal["events", "hoppers", "incidents", "dead"], Argument(help="The topic, without its prefix.")
    ],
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
    types: Annotated[
        list[str] | None,
        Option(
            "--types", "--type", metavar="TYPES", help="Such as Life.Die,Justice.", rich_help_panel=_PANEL
        ),
    ] = None,
    realis: Annotated[
        list[str] | None,
        Option("--realis", metavar="VALUES", help="Actual, Other or Generic.", rich_help_panel=_PANEL),
    ] = None,
    min_confidence: Annotated[
        float | None, Option(metavar="0..1", help="At least this confidence.", rich_help_panel=_PANEL)
    ] = None,
    name: Annotated[
        str | None,
        Option(
            metavar="WORDS", help="A person, organisation or place that took part.", rich_help_panel=_PANEL
        ),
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
    from ...topics.specs import DEAD
    from ..configuration import load_settings
    from ..filters import Filters
    from ..pacing import Period
    from ..tailing import latest_versions, stored, topic_writer, warn_of_unknown_labels

    settings = load_settings(config, brokers=brokers, prefix=prefix)
    cluster = Cluster(settings)
    filters = Filters.read(types, realis, min_confidence, name)
    warn_of_unknown_labels(filters, settings.extraction.models)
    write = topic_writer(sys.stdout.buffer, topic, format, Period.read(since, None), filters)
    from_beginning = from_beginning or until_end or since is not None
    records = stored(cluster.read(topic, from_beginning=from_beginning, until_end=until_end))
    for record in latest_versions(records) if until_end and topic != DEAD else records:
        write(record)
