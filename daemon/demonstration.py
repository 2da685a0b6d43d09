"""Replays files through a daemon on a throwaway broker, and prints the `events` topic meanwhile."""

import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ..topics.cluster import Cluster, new_records
from ..topics.feeds.settings import FeedSettings
from ..topics.progress import ProgressReader, wait_until_finished
from ..topics.settings import ClusterSettings
from ..topics.sources import ReadOptions
from ..topics.specs import DEAD, EVENTS
from .local_broker import LocalBroker
from .logs import start_logging
from .output import RecordFormat
from .replaying import replay_files
from .service import running, stop_signal
from .settings import Settings
from .tailing import stored, topic_writer

SAMPLE = Path(__file__).with_name("sample.jsonl")


def demonstrate(
    settings: Settings, paths: Sequence[str], options: ReadOptions, format: RecordFormat | None, *, stay: bool
) -> bool:
    """Return whether every document got its result."""
    started, stop = time.monotonic(), stop_signal()
    write = topic_writer(sys.stdout.buffer, EVENTS, format)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="hopperd-demo-")))
        broker = stack.enter_context(LocalBroker(folder / "broker"))
        settings = _on_own_broker(settings, broker, folder, stay=stay)
        start_logging(settings, "demo")
        _say(f"Starting the stages on a throwaway broker at {broker.address}.")
        daemon = stack.enter_context(running(settings))
        if stay:
            from .web.server import serving

            page_url = stack.enter_context(serving(settings, port_option="--web-port"))
            _say(f"Serving the page at {page_url}")
        cluster = Cluster(settings)
        consumer = stack.enter_context(closing(cluster.consumer()))
        partitions = cluster.partitions(consumer, EVENTS)
        consumer.assign(partitions)

        def print_until(is_done: Callable[[], bool]) -> None:
            while not stop.is_set() and not is_done():
                daemon.tend()
                for record in stored(new_records(consumer)):
                    write(record)

        replayed = _replay_in_background(cluster, settings, paths, options)
        print_until(replayed.done)
        if stop.is_set():
            return False
        bad_records = replayed.result()
        ends = consumer.end_offsets(partitions)
        print_until(lambda: all(consumer.position(at) >= end for at, end in ends.items()))
        with closing(ProgressReader(cluster)) as reader:
            dead_letters = reader.retained(DEAD)
        seconds = time.monotonic() - started
        _say(f"{sum(ends.values()):,} results and {dead_letters:,} dead letters in {seconds:.0f} s.")
        if stay:
            _say(
                f"Still running, with the page at {page_url} and metrics at {daemon.metrics_url}. "
                f"Send more with `hopperd replay FILE --brokers {broker.address}`, and stop with Ctrl-C."
            )
            print_until(lambda: False)
        return not (bad_records or dead_letters)


def _on_own_broker(settings: Settings, broker: LocalBroker, folder: Path, *, stay: bool) -> Settings:
    """Nothing that config.toml says about a real cluster applies to this one."""
    own = ClusterSettings(
        brokers=[broker.address], prefix=settings.prefix, max_record_bytes=settings.max_record_bytes
    )
    changes = dict(own) | {"state_dir": folder / "state"}
    if settings.log_level == "info":
        changes["log_level"] = "warning"
    if not stay:
        changes |= {"metrics_port": 0, "feed": FeedSettings()}
    return settings.model_copy(update=changes)


def _replay_in_background(
    cluster: Cluster, settings: Settings, paths: Sequence[str], options: ReadOptions
) -> Future[bool]:
    """Whether any record was bad, once the results are out. A daemon thread, so that Ctrl-C need not wait."""
    bad_records: Future[bool] = Future()

    def replay() -> None:
        try:
            tally = replay_files(cluster, settings, paths, options)
            wait_until_finished(cluster)
            bad_records.set_result(bool(tally.bad))
        except Exception as error:
            bad_records.set_exception(error)

    threading.Thread(target=replay, daemon=True).start()
    return bad_records


def _say(line: str) -> None:
    print(line, file=sys.stderr)
