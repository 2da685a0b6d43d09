"""The page over HTTP, against a broker."""

import csv
import re
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from harness import HOPPERD, Site, http_get, wait_for
from hopperd.daemon.local_broker import LocalBroker
from hopperd.daemon.web import following, pages, view
from hopperd.daemon.web.pasting import PasteExtractor
from hopperd.topics.errors import HopperdError

ARREST = "Police arrested two men in Leeds on Monday."


def test_updates_retractions_and_tombstones_reach_both_lists(page):
    page.says("No incidents yet")
    page.publish("a/../b?")
    page.publish("c", name="Ian Holt")
    page.shows(["Zoë Marwick", "Ian Holt"])
    assert page.get("/article", id="a/../b?").status == 200
    page.publish("c", name="Ian Holst")
    page.retract("a/../b?")
    page.shows(["Ian Holst"])
    page.shows(["Ian Holst"], "/events")
    assert page.get("/article", id="a/../b?").status == page.get("/incident", id="i-a/../b?").status == 404

    wait_for(lambda: page.get("/", {"If-None-Match": page.get("/").headers["ETag"]}).status == 304, 30)


def test_filters_order_pages_and_the_export_agree(page, monkeypatch):
    page.publish("a", name="Ann", confidence=0.5, date="2026-03-01")
    page.publish("b", name="Bob", realis="Other", date="2026-03-05")
    page.publish("c", name="=Cy", type="Life.Die", date="2026-03-03")
    for path in ("/incidents", "/events"):
        page.shows(["Ann", "Bob", "=Cy"], path)
        assert page.names(path, order="date") == ["Bob", "=Cy", "Ann"]
        assert page.names(path, type="Justice", confidence="0.6") == ["Bob"]
        assert page.names(path, realis="Other") == page.names(path, name="bo") == ["Bob"]
        assert "matches" in page.get(path, name="nobody").text
        assert page.get(path, confidence="high").status == 400
        rows = csv.DictReader(page.get(f"{path}.csv", name="cy").text.splitlines())
        assert {row["type"] for row in rows} == {"Life.Die"}
    counts = page.get("/incidents", type="Justice").tree.xpath("//details//td/text()")
    assert counts == ["1 Mar 2026", "1", "5 Mar 2026", "1"]
    monkeypatch.setattr(pages, "ROWS_PER_PAGE", 2)
    assert page.names(order="date", page=2) == page.names(order="date", page=99) == ["Ann"]


def test_it_starts_near_the_end_of_a_long_topic(site, page_of, results, monkeypatch):
    monkeypatch.setattr(view, "MAX_INCIDENTS", 30)
    read = []
    monkeypatch.setattr(view, "decoded", lambda *record, real=view.decoded: read.append(1) or real(*record))
    site.send(*(results(str(n), f"N{n}")["incidents"] for n in range(300)), topic="incidents")
    page = page_of(site).start()
    page.says("status live")
    assert "N299" in page.names()
    assert 25 <= len(page.names()) <= len(read) <= 33
    assert "the most recent only" in page.get("/").text


def test_unreadable_records_are_reported_and_stop_nothing(page, results):
    page.publish("a")
    page.site.send(b"\xff not JSON", key="junk", topic="incidents")
    page.says("hopperd did not write it")
    page.site.send(results("a")["incidents"] | {"schema": 99}, topic="incidents")
    page.says("upgrade hopperd")
    page.publish("b", name="Ian Holt", date="some day")
    page.shows(["Ian Holt"])


def test_it_waits_for_its_topics_and_outlives_the_broker(tmp_path, page_of, monkeypatch):
    monkeypatch.setattr(following, "CHECK_SECONDS", 0.2)
    monkeypatch.setattr(following, "ANSWER_MS", 1500)
    with LocalBroker(tmp_path / "broker") as broker, Site(broker.address, tmp_path / "site") as site:
        page = page_of(site).start()
        page.says("There is no topic")
        page.publish("a")
        page.shows(["Zoë Marwick"])
        page.says("status live")
        broker.stop()
        page.says("No updates.")
        assert page.names() == ["Zoë Marwick"]
        broker.start()
        page.publish("b", name="Ian Holt")
        page.retract("a")
        page.shows(["Ian Holt"])
        assert "No updates." not in page.get("/").text


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JaVaScRiPt:alert(1)//http://a.example", "data:,x"])
def test_only_web_addresses_become_links(page, url):
    page.publish("a", url=url)
    page.publish("b", url="https://news.example/b")
    page.shows(["Zoë Marwick"] * 2)
    page.shows(["Zoë Marwick"] * 2, "/events")
    for path, prefix in (("/article", ""), ("/incident", "i-")):
        bad, good = (page.get(path, id=prefix + id).tree.xpath("//@href") for id in "ab")
        assert all(link.startswith(("/", "#")) for link in bad)
        assert "https://news.example/b" in good


def test_other_sites_are_refused(page):
    assert page.host.startswith("127.0.0.1:")
    assert page.get("/", {"Host": "localhost:9000"}).status == page.get("/", {"Host": "[::1]"}).status == 200
    for host in ("news.example", "localhost.news.example", "127.0.0.1.news.example", "", "["):
        assert page.get("/", {"Host": host}).status in (400, 403)
    for origin in ("https://news.example", "null", "http://127.0.0.1:1"):
        assert page.paste(ARREST, {"Origin": origin}).status == 403
    for path in ("/", "/nowhere", "/static/page.js"):
        assert "default-src 'none'" in page.get(path).headers["Content-Security-Policy"]


def test_a_bad_paste_is_refused_before_any_model_loads(page, monkeypatch):
    monkeypatch.setattr(PasteExtractor, "_pipeline", None)
    for answer, status, words in (
        (page.paste(" "), 400, "There is no text"),
        (page.paste(ARREST, date="soon"), 400, "The date cannot be read"),
        (page.paste("Die Polizei sucht die Täter."), 400, "Die Polizei"),
        (page.paste("a " * 100_001), 413, "200,000"),
        (page.get("/paste", {"Content-Length": str(10**9)}, "text=a"), 413, "200,000"),
    ):
        assert (answer.status, words in answer.text) == (status, True)


def test_a_second_paste_is_refused_while_one_is_read_and_the_lists_still_answer(page, monkeypatch):
    started, finish = threading.Event(), threading.Event()

    def process(_):
        started.set()
        finish.wait(60)
        raise HopperdError("No usable model")

    monkeypatch.setattr(PasteExtractor, "_pipeline", SimpleNamespace(process=process))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(page.paste, ARREST)
        assert started.wait(60)
        second, listed = page.paste(ARREST), page.get("/")
        finish.set()
    assert (second.status, ARREST in second.text, listed.status) == (429, True, 200)
    assert (first.result().status, page.paste(ARREST).status) == (503, 503)


def test_the_command_serves_until_it_is_stopped_and_names_a_port_in_use(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = site.command("web", "--port", str(taken.getsockname()[1]))
    assert (refused.returncode, "choose another --port" in refused.stderr) == (1, True)
    with subprocess.Popen(
        [HOPPERD, "web", "--port", "0"], cwd=site.folder, stderr=subprocess.PIPE, text=True
    ) as web:
        try:
            url = next(line for line in web.stderr if "Serving the page" in line).split()[-1]
            assert http_get(url)[0] == 200
        finally:
            web.send_signal(signal.SIGINT)
    assert web.returncode == 0


def test_the_demo_stays_with_the_sample_on_its_page(site, page_of):
    command = [HOPPERD, "demo", "--stay", "--web-port", "0", "--extractor", "tagger", "--profile", "fast"]
    page = page_of(site)
    with subprocess.Popen(
        command, cwd=site.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            line = next(line for line in demo.stderr if "Still running" in line)
            page.host = re.search(r"page at http://(\S+)/", line)[1]
            page.says("2 sources", "/incidents")
        finally:
            demo.send_signal(signal.SIGINT)
            demo.stderr.read()
    assert demo.returncode == 0
