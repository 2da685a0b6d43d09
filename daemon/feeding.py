"""Polls every feed at once, into the topic for live news."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import msgspec
from prometheus_client import start_http_server

from ..topics import specs
from ..topics.cluster import Cluster
from ..topics.errors import HopperdError
from ..topics.feeds.memory import Memory
from ..topics.feeds.opml import feed_urls
from ..topics.feeds.poller import Poller
from ..topics.feeds.web import Web
from ..topics.records import Document
from ..topics.sender import Sender
from .settings import Settings

log = logging.getLogger(__name__)


def run_feeds(settings: Settings, stop: threading.Event, state_folder: Path, *, once: bool = False) -> int:
    """Poll until `stop` is set, or each feed `once`. Returns how many feeds failed their last poll."""
    urls = feed_urls(settings.feed)

    async def deliver(document: Document) -> None:
        receipt = await asyncio.to_thread(sender.send, document.id, msgspec.json.encode(document))
        while not receipt.is_done:  # a thread that waited could not be stopped while the broker is away
            await asyncio.sleep(0.02)
        sender.confirm(receipt)

    async def poll_all() -> int:
        # A thread for each feed, so that one stuck in a name lookup holds up no other.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(urls)))
        async with Web.open(settings.feed) as web, asyncio.TaskGroup() as group:
            limit = settings.extraction.max_text_bytes
            pollers = [Poller(url, settings.feed, limit, web, memory, deliver) for url in urls]
            tasks = [group.create_task(poller.poll() if once else poller.run()) for poller in pollers]
            while not stop.is_set() and not all(task.done() for task in tasks):
                await asyncio.wait(tasks, timeout=0.5)
            for task in tasks:
                task.cancel()
        return sum(poller.failures > 0 for poller in pollers)

    with (
        closing(Sender(Cluster(settings), specs.RAW)) as sender,
        closing(Memory(state_folder / f"feeds-{sender.topic}.sqlite")) as memory,
    ):
        return asyncio.run(poll_all())


def serve_metrics(settings: Settings) -> None:
    """For `hopperd feed` on its own. As a stage, its metrics are served by the supervisor."""
    try:
        server, _ = start_http_server(settings.metrics_port, settings.metrics_host)
    except OSError as error:
        raise HopperdError(
            f"Cannot serve metrics on port {settings.metrics_port} ({error.strerror}): choose another."
        ) from error
    log.info("Serving metrics at http://%s:%d/metrics", settings.metrics_host, server.server_port)
