"""Polling, against HTTP servers on loopback."""

import asyncio
import gzip
import json
import threading
import time
from contextlib import closing
from email.utils import formatdate
from itertools import pairwise

import pytest
from harness import wait_for
from hopperd.daemon.feeding import run_feeds
from hopperd.topics.errors import HopperdError
from hopperd.topics.feeds.memory import Memory
from hopperd.topics.feeds.opml import feed_urls
from hopperd.topics.feeds.poller import PAGE_TRIES, Poller, pause
from hopperd.topics.feeds.settings import FeedSettings
from hopperd.topics.feeds.web import Web
from hopperd.topics.specs import RAW
from prometheus_client import REGISTRY

FULL = "Rescuers searched the water off Port Ansel all night, and the harbour master opened an inquiry."


def rss(*items):
    return f'<rss version="2.0"><channel><title>Courier</title>{"".join(items)}</channel></rss>'


def item(guid="1", summary="3 dead.", link="/story", more=""):
    link = f"<link>{link}</link>" if link else ""
    content = f"<title>Ferry sinks</title><description>{summary}</description>"
    return f"<item><guid>{guid}</guid>{content}{link}{more}</item>"


def with_etag(body):
    tag = f'"{hash(body)}"'
    return lambda request: (
        (304, {}, "") if request.headers["If-None-Match"] == tag else (200, {"ETag": tag}, body)
    )


@pytest.fixture
def website(websites, page):
    website = websites()
    website.pages = {"/feed": with_etag(rss(item())), "/story": page(FULL, title="Ferry sinks")}
    return website


@pytest.fixture
def poll(website, tmp_path):
    """Polls as a freshly started process would, and returns what was sent."""

    def poll(*, kafka_is_up=True, **settings):
        sent = []

        async def deliver(document):
            if not kafka_is_up:
                raise HopperdError("Kafka is away.")
            sent.append(document)

        async def run(settings, memory):
            async with Web.open(settings) as web:
                await Poller(f"{website.url}/feed", settings, 200_000, web, memory, deliver).poll()

        usual = {"allow_hosts": [website.host], "host_delay_seconds": 0}
        with closing(Memory(tmp_path / "feeds.sqlite")) as memory:
            asyncio.run(run(FeedSettings(**usual | settings), memory))
        return sent

    return poll


def counted(what, website, outcome):
    labels = {"feed": f"{website.host}/feed", "outcome": outcome}
    return REGISTRY.get_sample_value(f"hopperd_feed_{what}_total", labels)


def test_the_full_article_is_sent_once_across_restarts(website, poll):
    (document,) = poll()
    assert (document.text, document.url) == (f"Ferry sinks\n\n{FULL}", f"{website.url}/story")
    assert poll() == []
    assert counted("polls", website, "not_modified") == 1
    website.pages["/feed"] = rss(item("2", link=None), item())
    assert [document.text for document in poll()] == ["Ferry sinks\n\n3 dead."]
    assert website.paths().count("/story") == 1


def test_last_modified_is_sent_back(website, poll):
    website.pages["/feed"] = 200, {"Last-Modified": formatdate(0, usegmt=True)}, rss()
    poll(), poll()
    assert website.requests[-1].headers["If-Modified-Since"] == formatdate(0, usegmt=True)


def test_a_changed_item_goes_out_again_under_the_same_id(website, poll):
    (first,) = poll(full_text=False)
    website.pages["/feed"] = rss(item(summary="7 dead.", link="/story-updated"))
    (second,) = poll(full_text=False)
    assert (second.id, second.text) == (first.id, "Ferry sinks\n\n7 dead.")
    assert counted("items", website, "changed") == 1


def test_an_item_listed_twice_is_sent_in_its_newer_version_only(website, poll):
    dates = (f"<pubDate>2026-03-25T1{hour}:00:00Z</pubDate>" for hour in (0, 2))
    website.pages["/feed"] = rss(item(more=next(dates)), item(summary="7 dead.", more=next(dates)))
    assert [document.text[-7:] for document in poll(full_text=False) + poll(full_text=False)] == ["7 dead."]


def test_an_item_is_marked_sent_only_once_kafka_has_it(website, poll):
    assert poll(kafka_is_up=False) == []
    assert counted("polls", website, "kafka") == 1
    assert len(poll()) == 1


def test_a_page_that_fails_for_now_gives_the_summary_and_later_the_article(website, poll):
    article, website.pages["/story"] = website.pages["/story"], (503, {}, "")
    (summary,) = poll()
    assert poll() == []
    website.pages["/story"] = article
    (full,) = poll()
    assert (full.id, summary.text[-7:], full.text[-8:]) == (summary.id, "3 dead.", "inquiry.")


def test_a_page_that_keeps_failing_is_given_up(website, poll):
    website.pages["/story"] = 503, {}, ""
    assert sum(len(poll()) for _ in range(PAGE_TRIES + 2)) == 1
    assert website.paths().count("/story") == PAGE_TRIES


@pytest.mark.parametrize("robots", ["User-agent: hopperd\nDisallow: /sto*y", (503, {}, "")])
@pytest.mark.parametrize("link", ["/story", "/short"])
def test_robots_txt_is_obeyed_after_a_redirect_too(website, poll, robots, link):
    website.pages |= {"/robots.txt": robots, "/feed": rss(item(link=link))}
    website.pages["/short"] = 302, {"Location": "/story"}, ""
    assert poll()[0].text.endswith("3 dead.")
    assert "/robots.txt" in website.paths()
    assert "/story" not in website.paths()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_link_to_a_local_address_is_not_followed(website, websites, poll, host):
    private = websites()
    website.pages["/feed"] = rss(item(link=f"http://{host}:{private.server_port}/secret"))
    assert poll()[0].text.endswith("3 dead.")
    assert private.requests == []
    assert counted("pages", website, "bad_address" if host.isdigit() else "private") == 1


def test_a_local_feed_does_not_allow_its_own_host(website, poll):
    assert poll(allow_hosts=[])[0].text.endswith("3 dead.")
    assert website.paths() == ["/feed"]
    assert counted("pages", website, "private") == 1


@pytest.mark.parametrize("path", ["/feed", "/story", "/robots.txt"])
def test_a_redirect_to_a_local_address_is_not_followed(website, websites, poll, path):
    private = websites()
    website.pages[path] = 302, {"Location": f"{private.url}/secret"}, ""
    poll()
    assert path in website.paths()
    assert private.requests == []


def test_a_link_to_a_file_is_not_opened(website, poll, tmp_path, page):
    (tmp_path / "secret.html").write_text(page(FULL))
    website.pages["/feed"] = rss(item(link=(tmp_path / "secret.html").as_uri()))
    assert poll()[0].text.endswith("3 dead.")
    assert counted("pages", website, "bad_address") == 1


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ((500, {}, ""), "http_error"),
        ((302, {"Location": "/feed"}, ""), "redirects"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(5_000_000))), "too_large"),
        ((200, {"Content-Length": 999}, rss(item())), "unreachable"),
        ("<html><body>Welcome</body></html>", "not_a_feed"),
        ('<!DOCTYPE rss [<!ENTITY a "ha">]>' + rss(item(summary="&a;")), "not_a_feed"),
    ],
    ids=range(6),
)
def test_a_bad_answer_fails_the_poll(website, poll, answer, outcome):
    website.pages["/feed"] = answer
    assert poll(max_bytes=100_000) == []
    assert counted("polls", website, outcome) == 1
    assert REGISTRY.get_sample_value("hopperd_feed_up", {"feed": f"{website.host}/feed"}) == 0


def test_an_answer_that_trickles_for_ever_is_cut_off(website, poll):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not website.closing.wait(0.05):
            request.wfile.write(b" ")

    website.pages["/feed"] = trickle
    poll(timeout_seconds=0.3)
    assert counted("polls", website, "timeout") == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_across_a_restart(website, poll, as_date):
    rest = formatdate(time.time() + 3600, usegmt=True) if as_date else "3600"
    website.pages["/feed"] = 429, {"Retry-After": rest}, ""
    poll(), poll()
    assert len(website.requests) == 1


def test_retry_after_on_one_page_spares_the_host_the_others(website, poll):
    website.pages |= {
        "/feed": rss(item("1"), item("2"), item("3")),
        "/story": (429, {"Retry-After": 3600}, ""),
    }
    assert len(poll()) == 3
    assert website.paths().count("/story") == 1


def test_requests_to_one_host_are_spaced(website, poll):
    started = time.monotonic()
    poll(host_delay_seconds=0.3)
    assert website.paths() == ["/feed", "/robots.txt", "/story"]
    assert website.requests[-1].at - started >= 0.6


def test_failures_back_off_up_to_a_limit():
    pauses = [pause(300, failures) for failures in (0, 1, 2, 3, 5000)]
    assert all(later > 1.3 * earlier for earlier, later in pairwise(pauses))
    assert pauses[0] >= 300
    assert pauses[-1] <= 4000


def test_secrets_in_an_address_stay_out_of_metrics_and_logs():
    poller = Poller("https://me:hunter2@wire.example/feed?key=hunter2", *[None] * 5)
    assert poller.name.startswith("wire.example/feed#")
    assert "hunter2" not in poller.name


def test_opml_adds_to_the_listed_feeds(tmp_path):
    opml = tmp_path / "feeds.opml"
    outlines = '<outline xmlUrl="https://a.example/1"/><outline xmlUrl="https://a.example/2?x=1&amp;y=2"/>'
    opml.write_text(f'<opml><body><outline text="World">{outlines}</outline></body></opml>')
    settings = FeedSettings(urls=["https://a.example/1"], opml=opml)
    assert feed_urls(settings) == ["https://a.example/1", "https://a.example/2?x=1&y=2"]
    opml.write_text("<opml><body>")
    with pytest.raises(HopperdError, match=r"feeds\.opml"):
        feed_urls(settings)


def on_raw(site):
    return [(record.key.decode(), json.loads(record.value)) for record in site.cluster.read(RAW)]


def test_a_feed_that_hangs_holds_up_no_other(site, website):
    website.pages["/hangs"] = lambda _: website.closing.wait()
    urls = [f"{website.url}/hangs", f"{website.url}/feed"]
    feed = FeedSettings(urls=urls, interval_seconds=0.1, host_delay_seconds=0, timeout_seconds=9999)
    site.cluster.ensure_topics()
    stop = threading.Event()
    arguments = site.settings.model_copy(update={"feed": feed}), stop, site.settings.state_dir
    thread = threading.Thread(target=run_feeds, args=arguments)
    thread.start()
    try:
        wait_for(lambda: website.paths().count("/feed") > 1)
        website.pages["/feed"] = rss(item(summary="7 dead."))
        wait_for(lambda: len(on_raw(site)) == 2)
    finally:
        stop.set()
        thread.join()
    (key, first), (same_key, second) = on_raw(site)
    assert key == same_key == first["id"]
    assert (first["text"][-7:], second["text"][-7:]) == ("3 dead.", "7 dead.")


def test_the_command_polls_once_and_says_which_feed_failed(site, website):
    site.configure(**{"feed.host_delay_seconds": 0})
    done = site.command(
        "feed", f"{website.url}/feed", f"{website.url}/gone", "--once", "--allow-host", website.host
    )
    assert done.returncode == 1
    assert f"{website.host}/gone failed: HTTP 404" in done.stderr
    assert [document["text"] for _, document in on_raw(site)] == [f"Ferry sinks\n\n{FULL}"]
