"""Starting and stopping: `run` and `demo`."""

import json
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import HOPPERD, NEWS, PATIENCE_SECONDS, story, wait_for
from hopperd.daemon.local_broker import LocalBroker
from hopperd.daemon.seats import take_seat
from hopperd.extractors.bundle import Bundle
from hopperd.topics.errors import HopperdError
from hopperd.topics.specs import RAW


def test_demo_prints_the_events_of_the_sample_from_any_folder(tmp_path):
    (tmp_path / "config.toml").write_text('brokers = "127.0.0.1:1"\ntls = true')
    done = subprocess.run(
        [HOPPERD, "demo"], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 0, done.stderr
    records = {record["id"]: record for record in map(json.loads, done.stdout.splitlines())}
    assert records.keys() == {news["id"] for news in NEWS}
    assert all(record["complete"] for record in records.values())
    assert "Justice.Arrest-Jail" in {event["type"] for event in records["harbour-arrests"]["events"]}


def test_demo_without_its_broker_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "noida_db", None)
    with pytest.raises(HopperdError, match="pip install noida-db"):
        LocalBroker(tmp_path)


def test_workers_scale_a_stage_and_none_outlives_a_killed_supervisor(site):
    site.configure(extractors=["lti1"])
    daemon = site.start("--stage", "lti1", "--workers", "lti1=2").ready()
    assert daemon.metric("hopperd_ready_workers") == daemon.metric("hopperd_ready_workers", stage="lti1") == 2
    status = site.command("status")
    assert (status.returncode, status.stdout.count("down")) == (1, 4)

    def free_seats():
        taken = [take_seat(site.settings, "lti1") for _ in range(2)]
        for _, lock in taken:
            lock.close()
        return [seat.index for seat, _ in taken]

    assert free_seats() == [2, 3]
    daemon.process.kill()
    wait_for(lambda: free_seats() == [0, 1])


def test_run_polls_the_configured_feeds(site, tmp_path):
    item = f"<item><title>Arrests</title><guid>a</guid><description>{story('a')['text']}</description></item>"
    (tmp_path / "rss.xml").write_text(
        f'<rss version="2.0"><channel><title>News</title>{item}</channel></rss>'
    )
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site.configure(**{"feed.urls": [f"http://127.0.0.1:{server.server_port}/rss.xml"]})
        daemon = site.start("--stage", "feed")
        wait_for(lambda: daemon.metric("hopperd_feed_items_total"))
        server.shutdown()
    assert [json.loads(record.value)["title"] for record in site.cluster.read(RAW)] == ["Arrests"]
    assert daemon.stop() == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--models", "nowhere"], "No usable model at"),
        (["--stage", "taggr"], "no stage 'taggr': choose from preprocess, tagger, lti1, voter, incidents"),
        (["--stage", "feed"], "set feed.urls"),
        (["--workers", "2"], "--workers tagger=2"),
    ],
)
def test_run_refuses_in_one_line(site, arguments, message):
    done = site.command("run", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert message in done.stderr


def test_a_stage_that_cannot_load_its_model_stops_the_daemon_with_the_reason(site, tmp_path):
    models = shutil.copytree(Bundle.open().folder, tmp_path / "models", ignore=shutil.ignore_patterns("lti1"))
    site.configure(log_level="warning")
    done = site.command("run", "--models", models, "--stage", "lti1", "--workers", "lti1=2")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert f"No usable model at {models}" in done.stderr


def test_a_metrics_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = site.command("run", "--metrics-port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert "choose another --metrics-port" in done.stderr
