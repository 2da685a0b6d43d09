import os
import shutil
import urllib.parse
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace

import lxml.html
import pytest
from harness import wait_for
from hopperd.daemon.web.server import serving
from hopperd.topics.specs import EVENTS, HOPPERS, INCIDENTS

CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1280,900"
)


def results(
    id, name="Zoë Marwick", type="Justice.Arrest-Jail", realis="Actual", confidence=0.9, ending="", **fields
):
    """The record of each output topic for one arrest, which is mentioned twice."""
    text = f"🚨 Police arrested {name} in Leeds. The arrest was quiet. {ending}"

    def span(words):
        return [text.rindex(words), text.rindex(words) + len(words)]

    person = {"role": "Person", "span": span(name), "text": name, "phrase": name}
    labels = {"type": type, "realis": realis, "confidence": confidence}
    mentions = [
        {"id": "e1", "trigger": span("arrested"), "text": "arrested"},
        {"id": "e2", "trigger": span("arrest"), "text": "arrest"},
    ]
    found = [
        {"votes": ["tagger", "lti1"], "arguments": [person]},
        {"votes": ["tagger"], "arguments": []},
    ]
    facts = {
        "date": {"start": "2026-03-02", "end": "2026-03-02", "precision": "day"},
        "place": {"name": "Leeds", "kind": "city", "country": "GB", "latitude": 53.8, "longitude": -1.55},
    }
    made = {
        "schema": 1,
        "id": id,
        "date": "2026-03-03",
        "complete": True,
        "missing": [],
        "models": "m",
    } | fields
    events = [
        mention | labels | more | {"hopper": "h1"} for mention, more in zip(mentions, found, strict=True)
    ]
    hopper = {"id": "h1", "mentions": mentions, "arguments": [person | {"name": name}]} | labels | facts
    article = {
        "outlet": made.get("source"),
        "title": made.get("title"),
        "url": made.get("url"),
        "seen": made["date"],
    }
    reprint = article | {"document": "copy", "outlet": "Echo", "reprint_of": id}
    incident = {
        "id": f"i-{id}",
        "trigger": "arrested",
        "sentence": text,
        "arguments": [{"role": "Person", "name": name, "support": 2}],
        "first_seen": made["date"],
        "last_seen": made["date"],
        "sources": [{"name": article["outlet"], "articles": [article | {"document": id}, reprint]}],
        "members": [{"document": id, "hopper": "h1"}, {"document": "copy", "hopper": "h1"}],
    }
    return {
        EVENTS: made | {"text": text, "events": events},
        HOPPERS: made | {"hoppers": [hopper]},
        INCIDENTS: incident | labels | facts,
    }


@pytest.fixture(name="results")
def results_fixture():
    return results


class Page:
    """The page, served in this process from a site's topics."""

    def __init__(self, site):
        self.site = site
        self._stack = ExitStack()

    def start(self):
        self.url = self._stack.enter_context(serving(self.site.settings.model_copy(update={"web_port": 0})))
        self.host = urllib.parse.urlsplit(self.url).netloc
        return self

    def close(self):
        self._stack.close()

    def publish(self, id, **details):
        for topic, record in results(id, **details).items():
            self.site.send(record, topic=topic)

    def retract(self, id):
        for topic, record in results(id).items():
            self.site.send(None, key=record["id"], topic=topic)

    def get(self, path, headers=(), body=None, **query):
        with closing(HTTPConnection(self.host, timeout=120)) as connection:
            address = f"{path}?{urllib.parse.urlencode(query)}"
            connection.request("GET" if body is None else "POST", address, body, dict(headers))
            response = connection.getresponse()
            text = response.read().decode()
        tree = lxml.html.fromstring(text or "<p>")
        return SimpleNamespace(status=response.status, headers=response.headers, text=text, tree=tree)

    def paste(self, text, headers=(), **fields):
        return self.get("/paste", headers, urllib.parse.urlencode({"text": text} | fields))

    def names(self, path="/incidents", **query):
        """The people in a list's rows, from the top."""
        return self.get(path, **query).tree.xpath("//li//dl[@class='roles']//bdi/text()")

    def shows(self, names, path="/incidents"):
        wait_for(lambda: sorted(self.names(path)) == sorted(names), 30)

    def says(self, words, path="/"):
        wait_for(lambda: words in self.get(path).text, 60)


@pytest.fixture
def page_of():
    with ExitStack() as stack:
        yield lambda site: stack.enter_context(closing(Page(site)))


@pytest.fixture
def page(site, page_of):
    site.cluster.ensure_topics()
    return page_of(site).start()


@pytest.fixture(scope="module")
def chromium():
    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in CHROMIUM_FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
