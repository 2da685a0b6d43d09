"""The daemon's one HTTP port: /metrics for all of its workers, /healthz and /readyz."""

import logging
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from ..topics.cluster import Cluster
from ..topics.errors import HopperdError
from ..topics.progress import ProgressReader, Standing
from .settings import Settings
from .supervisor import Supervisor

LAG_POLL_SECONDS = 5.0
LAG_STALE_SECONDS = 15.0

log = logging.getLogger(__name__)


class LagWatcher:
    """Asks in the background, so that a scrape never waits for a broker that is down."""

    def __init__(self, cluster: Cluster, inputs: Mapping[str, Sequence[str]]) -> None:
        self._cluster = cluster
        self._inputs = inputs
        self._latest: tuple[float, list[Standing]] | None = None

    @property
    def standings(self) -> list[Standing] | None:
        """None while Kafka does not answer."""
        latest = self._latest
        return latest[1] if latest and time.monotonic() - latest[0] < LAG_STALE_SECONDS else None

    def watch(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with closing(ProgressReader(self._cluster)) as reader:
                    while not stop.is_set():
                        standings = reader.standings(self._inputs)
                        self._latest = time.monotonic(), standings
                        stop.wait(LAG_POLL_SECONDS)
            except Exception as error:
                if self._latest and not stop.is_set():
                    log.warning("Kafka does not answer: %s", error)
                self._latest = None
                stop.wait(1)


class Monitor(Collector):
    def __init__(self, supervisor: Supervisor, lag: LagWatcher, models: str, run_folder: Path) -> None:
        self._supervisor = supervisor
        self._lag = lag
        self._info = {"version": version("hopperd"), "models": models}
        self._registry = CollectorRegistry()
        self._registry.register(self)
        MultiProcessCollector(self._registry, str(run_folder))  # type: ignore[no-untyped-call]

    def answer(self, path: str) -> tuple[HTTPStatus, bytes]:
        match path:
            case "/metrics":
                return HTTPStatus.OK, generate_latest(self._registry)
            case "/healthz":
                return HTTPStatus.OK, b"ok\n"
            case "/readyz":
                waiting = [w.orders.seat.name for w in self._supervisor.workers if not w.is_ready]
                if self._lag.standings is None:
                    waiting.append("Kafka")
                if waiting:
                    return HTTPStatus.SERVICE_UNAVAILABLE, f"waiting for {', '.join(waiting)}\n".encode()
                return HTTPStatus.OK, b"ready\n"
        return HTTPStatus.NOT_FOUND, b"Try /metrics, /healthz or /readyz.\n"

    def collect(self) -> Iterator[Metric]:
        info = GaugeMetricFamily("hopperd_build_info", "The release and its models.", labels=list(self._info))
        info.add_metric(list(self._info.values()), 1)
        yield info

        workers, ready, restarts = Counter[str](), Counter[str](), Counter[str]()
        for worker in self._supervisor.workers:
            stage = worker.orders.seat.stage
            workers[stage] += 1
            ready[stage] += worker.is_ready
            restarts[stage] += worker.restarts
        for family, counts in (
            (GaugeMetricFamily("hopperd_workers", "Workers wanted.", labels=["stage"]), workers),
            (GaugeMetricFamily("hopperd_ready_workers", "Workers at work.", labels=["stage"]), ready),
            (CounterMetricFamily("hopperd_restarts", "Workers restarted.", labels=["stage"]), restarts),
        ):
            for stage, count in counts.items():
                family.add_metric([stage], count)
            yield family

        standings = self._lag.standings
        yield GaugeMetricFamily("hopperd_kafka_up", "Whether Kafka answers.", value=standings is not None)
        lag = GaugeMetricFamily(
            "hopperd_lag_records", "Records past a stage's committed offsets.", labels=["stage", "topic"]
        )
        for standing in standings or ():
            lag.add_metric([standing.stage, standing.topic], standing.lag)
        yield lag


def bind(settings: Settings, monitor: Monitor) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, body = monitor.answer(self.path.partition("?")[0])
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            log.debug(format, *args)

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in settings.metrics_host else socket.AF_INET

        def handle_error(self, request: Any, client_address: Any) -> None:
            log.warning("A request from %s failed", client_address[0], exc_info=True)

    try:
        return Server((settings.metrics_host, settings.metrics_port), Handler)
    except OSError as error:
        raise HopperdError(
            f"Cannot serve metrics on {settings.metrics_host}:{settings.metrics_port} ({error.strerror}): "
            "choose another --metrics-port, or 0 for any free one."
        ) from error
