"""The whole daemon, as `run` and `demo` start it: topics, workers and the metrics port."""

import logging
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ..extractors.bundle import Bundle
from ..extractors.registry import chosen_extractors
from ..topics.cluster import Cluster
from ..topics.errors import HopperdError
from .monitor import LagWatcher, Monitor, bind
from .orders import Orders
from .seats import take_seat
from .settings import Settings
from .stages import FEED, stage_inputs
from .supervisor import Supervisor

TEND_SECONDS = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Daemon:
    tend: Callable[[], None]
    """To be called every `TEND_SECONDS`: it restarts dead workers."""
    metrics_url: str


def worker_counts(settings: Settings, known: Sequence[str], named: Sequence[str]) -> Counter[str]:
    """How many workers each stage gets here. No `named` stages means all."""
    if settings.workers.get(FEED, 1) > 1:
        raise HopperdError("A second feed worker would send every item again: run one.")
    for stage in (*named, *settings.workers):
        if stage == FEED and stage not in known:
            raise HopperdError("The feed stage has no feeds: set feed.urls or feed.opml in config.toml.")
        if stage not in known:
            raise HopperdError(f"These settings have no stage {stage!r}: choose from {', '.join(known)}.")
    return Counter({stage: settings.workers.get(stage, 1) for stage in known if stage in (named or known)})


@contextmanager
def running(settings: Settings, stages: Sequence[str] = ()) -> Iterator[Daemon]:
    bundle = Bundle.open(settings.extraction.models)
    inputs = stage_inputs(chosen_extractors(bundle, settings.extraction))
    counts = worker_counts(settings, [FEED, *inputs] if settings.feed.enabled else list(inputs), stages)
    cluster, supervisor, stopped = Cluster(settings), Supervisor(), threading.Event()
    lag = LagWatcher(cluster, inputs)
    with ExitStack() as stack:
        run_folder = Path(stack.enter_context(TemporaryDirectory(prefix="hopperd-run-")))
        partition_count = cluster.ensure_topics()
        server = stack.enter_context(
            bind(settings, Monitor(supervisor, lag, bundle.manifest.version, run_folder))
        )
        stack.callback(supervisor.stop)
        for stage in counts.elements():
            seat, lock = take_seat(settings, stage)
            supervisor.start(Orders(settings, seat, inputs.get(stage, ()), partition_count, run_folder), lock)
        stack.callback(stopped.set)
        threading.Thread(target=lag.watch, args=[stopped], daemon=True).start()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        daemon = Daemon(supervisor.tend, f"http://{settings.metrics_host}:{server.server_port}/metrics")
        log.info("Serving metrics at %s", daemon.metrics_url)
        yield daemon


def stop_signal() -> threading.Event:
    """An event that SIGTERM and Ctrl-C set. Poll it with `is_set`: the handler must find its lock free."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop
