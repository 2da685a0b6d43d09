import csv
import io
import json
import signal
import subprocess
from contextlib import closing

import msgspec
import pytest
from harness import HOPPERD, story, wait_for
from hopperd.daemon.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from hopperd.daemon.pacing import Pace, Period
from hopperd.daemon.replaying import Replay, replay_dead, replay_files
from hopperd.topics.errors import HopperdError
from hopperd.topics.sender import Sender
from hopperd.topics.sources import Reader
from hopperd.topics.specs import BACKFILL, DEAD, EVENTS, HOPPERS
from hopperd.topics.wire import DeadLetter, Delivery, Position


def save(site, name, *lines):
    path = site.folder / name
    path.write_text("".join(f"{json.dumps(line) if isinstance(line, dict) else line}\n" for line in lines))
    return path


def sent_ids(site):
    return sorted(record.key.decode() for record in site.cluster.read(BACKFILL) if record.key)


def test_bad_records_are_reported_and_the_summary_and_status_say_so(site):
    dated = [story(id, date=f"2026-03-0{day}") for day, id in enumerate("abcd", 1)]
    save(site, "news.jsonl", *dated[:2], "{broken", *dated[2:], story("undated"))
    done = site.command("replay", "news.jsonl", "--since", "2 March 2026", "--until", "2026-03-03")
    assert (done.returncode, done.stdout) == (1, "")
    assert "news.jsonl:3: The record is not JSON" in done.stderr
    summary = done.stderr.splitlines()[-1]
    assert "Sent 2 documents" in summary
    assert (
        "2 outside the dates asked for; 1 left out for having no date; 1 bad record (1 not_json)" in summary
    )
    assert sent_ids(site) == ["b", "c"]


def test_a_record_too_large_for_the_broker_costs_only_itself(site):
    path = save(site, "news.jsonl", story("a", html="x" * site.settings.max_record_bytes), story("b"))
    assert replay_files(site.cluster, site.settings, [path]).bad == {"too_large": 1}
    assert sent_ids(site) == ["b"]


@pytest.mark.parametrize("interruption", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_replay_resumes_without_gaps(site, interruption):
    ids = [f"s{n:04}" for n in range(2000)]
    files = [save(site, "a.jsonl", *map(story, ids[:2])), save(site, "b.jsonl", *map(story, ids[2:]))]
    checkpoints = site.settings.state_dir / "replays"
    with subprocess.Popen([HOPPERD, "replay", *files, "--rate", "10"], cwd=site.folder) as process:
        try:
            wait_for(lambda: any(json.loads(path.read_text())["file"] for path in checkpoints.glob("*.json")))
        finally:
            process.send_signal(interruption)
    before = len(sent_ids(site))
    done = site.command("replay", *files)
    assert (done.returncode, "Resuming after" in done.stderr) == (0, True)
    assert sorted(set(sent_ids(site))) == ids
    assert len(sent_ids(site)) < len(ids) + before
    assert not list(checkpoints.glob("*.json"))


def test_the_checkpoint_does_not_pass_what_kafka_refused(site):
    path, checkpoint = save(site, "news.jsonl", story("a")), site.folder / "checkpoint.json"

    class Refused(Sender):
        def confirm(self, receipt):
            raise HopperdError("Kafka refused it.")

    with closing(Refused(site.cluster, BACKFILL)) as sender, pytest.raises(HopperdError):
        Replay(sender, Reader([path]), Period(), Pace(), path=checkpoint).run()
    assert not checkpoint.exists()


def test_a_checkpoint_is_dropped_when_the_topic_has_lost_its_records(site):
    path = site.folder / "checkpoint.json"
    (stored,) = site.send(story("a"), topic=BACKFILL)
    for offset, trusted in ((stored.offset, True), (stored.offset + 1, False)):
        save_checkpoint(path, Checkpoint(items=7, offsets={stored.partition: offset}))
        assert (load_checkpoint(path, site.cluster).items == 7) == trusted


def test_dead_letters_are_sent_again_once_each_in_their_old_place(site):
    def letter(id, reason):
        site.send(story(id))
        record = next(record for record in site.cluster.read("raw") if record.key == id.encode())
        origin = Position(record.topic, record.partition, record.offset, record.timestamp)
        delivery = Delivery.of(origin, record.value, [])
        return DeadLetter.about(delivery, record.value, id=id, stage="tagger", reason=reason, detail="")

    whole, large, german = letter("whole", "failed"), letter("large", "failed"), letter("de", "not_english")
    site.send(*map(msgspec.json.encode, (whole, whole, large.shortened(), german)), topic=DEAD, key=None)
    tally = replay_dead(site.cluster, ["failed"], Period(), Pace())
    assert (tally.done, tally.bad) == (2, {})
    sent = {record.key: (record.value, record.headers) for record in site.cluster.read(BACKFILL)}
    assert sent == {each.id.encode(): (each.payload, each.delivery.headers()) for each in (whole, large)}


def test_after_wait_the_topics_end_with_the_newest_version_and_dead_has_the_rest(site):
    def toll(count, hour):
        dates = {"date": "2026-03-25", "updated": f"2026-03-25T{hour}:00Z"}
        return {"id": "ferry", "text": f"Police said that {count} people died when a ferry sank.", **dates}

    german = {"id": "de", "text": "Die Polizei sucht die Täter."}
    save(site, "news.jsonl", toll(3, 10), toll(7, 12), toll(5, 11), german, "{broken")
    site.start()
    assert "The results are out" in site.command("replay", "news.jsonl", "--wait").stderr
    assert {id: record["text"] for id, record in site.latest(EVENTS).items()} == {
        "ferry": toll(7, 12)["text"]
    }
    assert site.latest(HOPPERS)["ferry"]["updated"] == toll(7, 12)["updated"]
    export = site.command("tail", "events", "--format", "csv", "--since", "2026-03-25", "--until-end").stdout
    assert {row["context"] for row in csv.DictReader(io.StringIO(export))} == {toll(7, 12)["text"]}
    letters = [letter for letters in site.seen(DEAD).values() for letter in letters]
    assert sorted(letter["reason"] for letter in letters) == ["not_english", "not_json"]


@pytest.mark.parametrize(
    ("date", "inside"),
    [
        ("2026-03-01T23:59:59Z", False),
        ("2026-03-02T00:30:00+09:00", True),
        ("2026-03-03", True),
        ("2026-03-03T13:00:00+01:00", True),
        ("2026-03-03T12:00:01", False),
    ],
)
def test_a_period_includes_both_ends(date, inside):
    assert (Period.read("2026-03-02", "2026-03-03T12:00Z").excludes(date) is None) == inside


@pytest.mark.parametrize(("since", "until"), [("03/04/2026", None), ("2026-03-04", "2026-03-03")])
def test_a_doubtful_period_is_refused(since, until):
    with pytest.raises(HopperdError, match=f"--since {since}"):
        Period.read(since, until)


def test_rate_spaces_documents_and_does_not_burst_after_a_stall():
    pace = Pace(rate=4)
    assert [pace.delay(None, now) for now in (100, 100, 100.25, 200, 200)] == [0, 0.25, 0.25, 0, 0.25]


def test_speed_follows_the_articles_dates():
    pace = Pace(speed=3600)
    dates = ["2026-03-25T10:00Z", "2026-03-25T12:00Z", None, "2026-03-24", "2026-03-26"]
    assert [pace.delay(date, now=100) for date in dates] == [0, 2, 0, 0, 14]
