"""One stage's process. It reads its `Orders` from standard input; its arguments are only for `ps`."""

import asyncio
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..topics.errors import HopperdError
from ..topics.specs import LINKER, PREPROCESS
from .logs import start_logging
from .orders import Orders
from .seats import Seat
from .settings import Settings
from .stages import FEED, VOTER

if TYPE_CHECKING:
    from .stages.contract import Link, Stage


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the supervisor too, which stops its workers
    orders = Orders.from_line(sys.stdin.buffer.readline())
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    start_logging(orders.settings, orders.seat.name)
    _share_metrics(orders)
    if orders.seat.stage == FEED:
        _poll_feeds(orders)
    else:
        import uvloop

        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())  # for Faust's consumer thread as well
        asyncio.run(_consume(orders))


def _stop_when_orphaned() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _share_metrics(orders: Orders) -> None:
    """Files named by seat rather than by process id, so that restarts neither reset nor multiply them."""
    from prometheus_client import values

    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(orders.run_folder)
    values.ValueClass = values.MultiProcessValue(lambda: orders.seat.name)  # type: ignore[no-untyped-call]


def _stage_class(name: str) -> "Callable[[Settings, Seat, Link], Stage]":
    if name == PREPROCESS:
        from .stages.preprocess import Preprocess

        return Preprocess
    if name == VOTER:
        from .stages.voter import Voter

        return Voter
    if name == LINKER:
        from .stages.incidents import LinkIncidents

        return LinkIncidents
    from .stages.extractor import Extract

    return Extract


@contextmanager
def _refusing(orders: Orders) -> Iterator[None]:
    """Leave the reason for a failed start with the supervisor, which says it once for all workers."""
    try:
        yield
    except Exception as error:
        is_plain = isinstance(error, HopperdError)
        orders.refusal_file.write_text(
            str(error) if is_plain else f"{orders.seat.stage} cannot start: {error!r}"
        )
        sys.exit(1)


async def _consume(orders: Orders) -> None:
    seat = orders.seat
    with _refusing(orders):
        from .shell.agent import Shell

        shell = Shell(orders.settings, seat, orders.inputs, orders.partition_count, _stage_class(seat.stage))
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    await shell.run(stop, orders.ready_file.touch)


def _poll_feeds(orders: Orders) -> None:
    with _refusing(orders):
        from ..topics.feeds.opml import feed_urls
        from .feeding import run_feeds

        feed_urls(orders.settings.feed)

    def show_readiness() -> None:
        while True:
            orders.ready_file.touch()
            time.sleep(2)

    threading.Thread(target=show_readiness, daemon=True).start()
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    try:
        run_feeds(orders.settings, stop, orders.settings.state_dir)
    except HopperdError as error:
        logging.getLogger(__package__).error("%s", error)
        sys.exit(1)


if __name__ == "__main__":
    main()
