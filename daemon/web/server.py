"""Runs the page beside whatever else the process does: a thread serves it, and a thread reads Kafka."""

import asyncio
import logging
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from aiohttp import web

from ...topics.cluster import Cluster
from ...topics.errors import HopperdError
from ..settings import Settings
from .following import Follower
from .guard import add_headers, is_loopback, refuse_other_sites
from .pages import Pages

RENDERING_THREADS = 2
MAX_ADDRESS_BYTES = 16_000
"""Room for the longest document id, percent-encoded."""

log = logging.getLogger(__name__)


@contextmanager
def serving(settings: Settings, *, port_option: str = "web_port") -> Iterator[str]:
    """Yields the page's address. It answers at once, whether or not the broker does."""
    with _listen(settings, port_option) as listener:
        host, port = listener.getsockname()[:2]
        if not is_loopback(host):
            log.warning("The page has no login: whoever reaches %s can read the articles.", host)
        follower = Follower(Cluster(settings))
        pages = Pages(settings, follower)
        app = web.Application(
            middlewares=[refuse_other_sites(on_loopback=is_loopback(host))],
            client_max_size=pages.max_form_bytes,
        )
        app.add_routes(pages.routes())
        app.on_response_prepare.append(add_headers)

        stop = threading.Event()
        server = threading.Thread(target=asyncio.run, args=[_serve(app, listener, stop)])
        server.start()
        # Nothing waits for this one, which may be waiting for a broker.
        threading.Thread(target=follower.run, args=[stop], daemon=True).start()
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        finally:
            stop.set()
            server.join()


def _listen(settings: Settings, port_option: str) -> socket.socket:
    host, port = settings.web_host, settings.web_port
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise HopperdError(
            f"Cannot serve the page on {host}:{port} ({reason}): check the address, "
            f"or choose another {port_option}, or 0 for any free one."
        ) from error


async def _serve(app: web.Application, listener: socket.socket, stop: threading.Event) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(RENDERING_THREADS))
    runner = web.AppRunner(
        app,
        access_log=None,
        shutdown_timeout=1,
        max_line_size=MAX_ADDRESS_BYTES,
        max_field_size=MAX_ADDRESS_BYTES,
    )
    await runner.setup()
    await web.SockSite(runner, listener).start()
    while not stop.is_set():
        await asyncio.sleep(0.1)
    await runner.cleanup()
