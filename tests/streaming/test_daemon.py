"""One daemon with all the shipped extractors, as its users meet it."""

import csv
import json
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import NEWS, Site, http_get, story, wait_for
from hopperd.daemon.local_broker import free_port
from hopperd.extractors.bundle import Bundle
from hopperd.topics.specs import BACKFILL, DEAD, EVENTS, HOPPERS, PARSED, REPORTS, VOTES
from operations import alert_rules, panel_queries

RECORD_LIMIT = 250_000


@pytest.fixture(scope="module")
def site(brokers, tmp_path_factory):
    with Site(
        brokers, tmp_path_factory.mktemp("site"), extractors=None, max_record_bytes=RECORD_LIMIT
    ) as site:
        site.daemon = site.start().ready()
        yield site


def test_results_are_those_of_extract_however_the_records_are_keyed_and_partitioned(site):
    documents = [*NEWS, {"text": "Tomas Verrick 😀 was killed\r\nin Senn.", "meta": {"desk": ["café"]}}]
    site.send(*documents[:3])
    site.send(*documents[3:6], key="something else", partition=1, topic=BACKFILL)
    site.send(*documents[6:], key=None)
    file = site.folder / "news.jsonl"
    file.write_text("".join(json.dumps(document) + "\n" for document in documents))
    site.finish()
    for topic in (EVENTS, HOPPERS):
        expected, seen = site.extract(file, topic), site.seen(topic)
        assert len(expected) == len(documents)
        assert sum(len(record[topic]) for record in expected) > len(documents)
        assert [seen[record["id"]] for record in expected] == [[record] for record in expected]


def test_bad_documents_are_dead_letters_and_the_next_is_processed(site):
    bad = {
        "not_json": b"caf\xe9 {",
        "no_text": b'{"title": "Nothing"}',
        "too_large": json.dumps({"text": "word " * 41_000}).encode(),
        "record_too_large": json.dumps(story("record_too_large", "They were in it. " * 1000)).encode(),
    }
    for reason, value in bad.items():
        site.send(value, key=reason, partition=0)
    site.send(story("after-the-bad"), partition=0)
    site.wait_for_results("after-the-bad")
    letters = site.latest(DEAD)
    assert {id: letters[id]["reason"] for id in bad} == {reason: reason for reason in bad}
    assert letters["too_large"]["raw"].encode() == bad["too_large"]
    assert site.daemon.metric("hopperd_dead_letters_total", reason="no_text") == 1
    shown = site.command("tail", "dead", "--until-end", "--format", "text").stdout
    assert "no_text in preprocess, no_text: The record has no text" in shown


def test_a_letter_too_large_for_its_topic_has_an_excerpt_and_the_position(site):
    (sent,) = site.send(b'"' * (RECORD_LIMIT - 10_000), key="quotes")
    letter = wait_for(lambda: site.latest(DEAD).get("quotes"))
    origin = letter["delivery"]["origin"]
    assert (letter["raw"], letter["excerpt"][:3]) == (None, '"""')
    assert (origin["topic"], origin["partition"], origin["offset"]) == (
        sent.topic,
        sent.partition,
        sent.offset,
    )


def test_a_stray_record_on_an_inner_topic_stops_no_stage(site):
    for topic in (PARSED, VOTES, REPORTS):
        site.send(b"hello", key=None, topic=topic, partition=0)
    site.send(story("after-the-stray"))
    site.finish()
    assert site.latest()["after-the-stray"]["complete"]
    assert {letter["reason"] for letter in site.seen(DEAD)[None]} == {"foreign_record"}
    assert site.daemon.metric("hopperd_restarts_total") == 0


def test_tail_exports_only_the_latest_versions_since_a_date(site):
    site.send(*(story(id, date="2099-01-02", title="First") for id in ("revised", "withdrawn")))
    site.send(story("too-old", date="2098-12-31"))
    site.finish()
    site.send(story("revised", date="2099-01-02", title="=Second"))
    site.send(None, key="withdrawn")
    site.finish()
    assert site.latest(EVENTS)["withdrawn"] is site.latest(HOPPERS)["withdrawn"] is None

    done = site.command("tail", "events", "--format", "csv", "--since", "1 January 2099", "--until-end")
    rows = list(csv.DictReader(done.stdout.removeprefix("\ufeff").splitlines()))
    assert {(row["id"], row["title"]) for row in rows} == {("revised", "'=Second")}
    assert len(rows) == len(site.latest()["revised"]["events"])


def test_status_and_the_health_checks_show_every_stage_at_work(site):
    site.finish()
    done = site.command("status")
    rows = {row[0]: row for row in map(str.split, done.stdout.splitlines()) if row}
    for stage in ("preprocess", *Bundle.open().manifest.extractors, "voter", "incidents"):
        assert rows[stage][3] == "1"
    assert done.returncode == 0
    assert http_get(f"{site.daemon.url}/healthz") == (200, "ok\n")
    with site.daemon.paused("tagger"):
        wait_for(lambda: http_get(f"{site.daemon.url}/readyz") == (503, "waiting for tagger-0\n"))
    site.daemon.ready()


def test_metrics_follow_the_naming_rules(site):
    metrics = http_get(f"{site.daemon.url}/metrics")[1]
    checked = subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, capture_output=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    documented = set(re.findall(r"hopperd_\w+", (Path(__file__).parents[2] / "docs/metrics.md").read_text()))
    assert set(re.findall(r"# TYPE (\w+)", metrics)) <= documented


def test_prometheus_scrapes_the_daemon_and_every_panel_and_alert_has_data(site, tmp_path):
    target, address = site.daemon.url.removeprefix("http://"), f"127.0.0.1:{free_port()}"
    scrape = {"job_name": "hopperd", "scrape_interval": "1s", "static_configs": [{"targets": [target]}]}
    (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [scrape]}))
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]

    def query(expression):
        expression = re.sub(r"\$__(rate_interval|range)", "10m", expression)
        status, body = http_get(f"http://{address}/api/v1/query?{urlencode({'query': expression})}")
        assert status == 200, body
        return [each for each in json.loads(body)["data"]["result"] if each["value"][1] != "NaN"]

    def has_scraped():
        try:
            return http_get(f"http://{address}/-/ready")[0] == 200 and query("hopperd_kafka_up == 1")
        except OSError:
            return False

    with subprocess.Popen(["prometheus", *options, "--log.level=error"], cwd=tmp_path) as prometheus:
        try:
            wait_for(has_scraped)
            site.send(*(news | {"id": f"watched-{news['id']}"} for news in NEWS))
            site.finish()
            finished = time.time()
            wait_for(lambda: query(f"timestamp(up) > {finished}"))
            assert [each for each in panel_queries() if not query(each)] == []
            for rule in alert_rules():
                query(rule["expr"])
                selectors = re.findall(r"\b(?:hopperd_\w+|up)(?:\{[^}]*\})?", rule["expr"])
                assert selectors
                assert [each for each in selectors if not query(each)] == []
        finally:
            prometheus.terminate()
