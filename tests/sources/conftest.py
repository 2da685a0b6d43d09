import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from hopperd.topics.sources import BadRecord, Entry, Notice, Reader, ReadOptions


@pytest.fixture
def read(tmp_path):
    """Saves `content` under `name`, if there is any, and reads it."""

    def read(name, content=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(Reader([path], ReadOptions(**options)))
        entries = [item for item in items if isinstance(item, Entry)]
        return SimpleNamespace(
            entries=entries,
            documents=[entry.document for entry in entries],
            texts=[entry.document.text for entry in entries],
            bad=[item for item in items if isinstance(item, BadRecord)],
            notices=[item for item in items if isinstance(item, Notice)],
        )

    return read


@pytest.fixture
def page():
    def page(*paragraphs, title="Two held after raid", head="", around=""):
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        return (
            f"<!DOCTYPE html><html><head><title>{title} | Ansel Courier</title>{head}</head>"
            f"<body>{around}<article><h1>{title}</h1>{body}</article></body></html>"
        )

    return page


class Website(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.pages = {}
        self.requests = []
        self.closing = threading.Event()

    def paths(self):
        return [request.path for request in self.requests]

    def handle_error(self, *_):
        """Clients hang up on purpose."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(
            SimpleNamespace(path=self.path, headers=self.headers, at=time.monotonic())
        )
        answer = self.server.pages.get(self.path, (404, {}, ""))
        answer = answer(self) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def websites():
    """Starts an HTTP server on loopback at each call."""
    started = []

    def start():
        started.append(Website())
        threading.Thread(target=started[-1].serve_forever, args=[0.02], daemon=True).start()
        return started[-1]

    yield start
    for website in started:
        website.closing.set()
        website.shutdown()
        website.server_close()
