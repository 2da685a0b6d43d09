"""`hopperd replay`: archives into Kafka."""

import signal
from typing import Annotated

from typer import Argument, Exit, Option

from ...topics.errors import HopperdError
from ..input_options import (
    FILES_HELP,
    DateOrderOption,
    EncodingOption,
    FieldsOption,
    InputFormatOption,
    KeepIdsOption,
    read_options,
)
from ..options import BrokersOption, ConfigOption, PrefixOption


def replay(
    files: Annotated[list[str] | None, Argument(metavar="FILE...", help=FILES_HELP)] = None,
    rate: Annotated[float | None, Option(metavar="N", help="Send at most N documents a second.")] = None,
    speed: Annotated[
        float | None, Option(metavar="N", help="Follow the articles' own dates, at N times real time.")
    ] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Only articles of this date or later.")] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="Only articles of this date or earlier.")
    ] = None,
    wait: Annotated[bool, Option("--wait", help="Return only when the results are out.")] = False,
    restart: Annotated[bool, Option("--restart", help="Do not resume an interrupted replay.")] = False,
    dead: Annotated[bool, Option("--dead", help="Send the dead letters again, instead of files.")] = False,
    reasons: Annotated[
        list[str] | None,
        Option("--reason", metavar="CODE", help="With --dead: only letters with this reason."),
    ] = None,
    fields: FieldsOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    date_order: DateOrderOption = None,
    keep_ids: KeepIdsOption = False,
    config: ConfigOption = None,
    brokers: BrokersOption = None,
    prefix: PrefixOption = None,
) -> None:
    """Send archives to the daemon. Exits with 1 if any record was bad."""
    from ...topics.cluster import Cluster
    from ...topics.sources import Reader
    from ..configuration import load_settings
    from ..pacing import Pace, Period
    from ..replaying import replay_dead, replay_resumably
    from ..tally import say

    if bool(files) == dead or (reasons and not dead):
        raise HopperdError("Give either files to replay (- is standard input), or --dead with any --reason.")
    settings = load_settings(config, brokers=brokers, prefix=prefix)
    cluster, period, pace = Cluster(settings), Period.read(since, until, date_order), Pace(rate, speed)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if files:
        limit = settings.extraction.max_text_bytes
        reader = Reader(files, read_options(limit, fields, input_format, encoding, date_order, keep_ids))
        tally = replay_resumably(cluster, settings, reader, period, pace, restart=restart)
    else:
        tally = replay_dead(cluster, reasons or [], period, pace)
    say(tally.summary())
    if wait:
        from ...topics.progress import wait_until_finished

        say("Waiting for the results, which needs `hopperd run` to be running.")
        wait_until_finished(cluster)
        say("The results are out.")
    if tally.bad:
        raise Exit(1)
