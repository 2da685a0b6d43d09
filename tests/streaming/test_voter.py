"""The voter and the back-pressure from it, in real processes. The fault run covers the rest."""

import shutil
from contextlib import closing

import pytest
from harness import story, wait_for
from hopperd.extractors.bundle import Bundle
from hopperd.topics.progress import ProgressReader
from hopperd.topics.specs import BACKFILL, DEAD, EVENTS, PREPROCESS, STATE, VOTES
from kafka.admin import ConfigResource

STAGES = ["--stage", "preprocess", "--stage", "tagger"]


@pytest.fixture
def site(site):
    site.configure(extractors=None, profile="fast")
    return site


def unread(site, stage, topic):
    with closing(ProgressReader(site.cluster)) as reader:
        return reader.unread(stage, reader.ends(topic))


def test_rules_5_and_9_state_is_saved_before_a_commit_and_makes_redelivery_harmless(site):
    site.create_topic(STATE, {"cleanup.policy": "compact", "max.message.bytes": "200"})
    site.send(story("a"))
    daemon = site.start()
    wait_for(lambda: "voter-0 exited with status 1" in daemon.log)
    assert unread(site, "voter", VOTES) > 0
    with closing(site.cluster.admin()) as admin:
        configs = {"cleanup.policy": "compact", "max.message.bytes": "1000000"}
        admin.alter_configs([ConfigResource("topic", site.settings.topic(STATE), configs)])
    site.finish()

    votes = [record for record in site.cluster.read(VOTES) if record.key]
    results = len(site.seen(EVENTS)["a"])
    for cache in site.settings.state_dir.glob("*/voter-0/*.sqlite*"):
        cache.unlink()
    daemon.kill("voter")
    for record in votes:
        site.send(record.value, key="a", topic=VOTES, partition=record.partition)
    site.finish()
    assert len(votes) == 2
    assert [record["complete"] for record in site.seen(EVENTS)["a"]] == [True] * results


def test_rule_7_ticks_close_a_stalled_window_and_then_give_up_on_it(site):
    site.configure(extractors=["tagger", "lti1"], profile=None, window_seconds=2, late_vote_seconds=1)
    site.start(*STAGES, "--stage", "voter").ready()
    site.send(story("a"))
    letter = wait_for(lambda: site.latest(DEAD).get("a"))
    assert (letter["reason"], "lti1" in letter["detail"]) == ("votes_missing", True)
    assert "lti1" in site.latest()["a"]["missing"]


def test_a_replay_is_held_back_by_the_voter_and_live_news_passes_it(site):
    site.configure(max_unfinished_words=1000)
    site.send(*(story(f"old-{number}") for number in range(40)), topic=BACKFILL)
    upstream = site.start(*STAGES)
    wait_for(lambda: upstream.metric("hopperd_unfinished_words") >= 250)
    site.send(story("live"))
    wait_for(lambda: unread(site, PREPROCESS, "raw") == 0)
    opened = {record.key for record in site.cluster.read(VOTES) if record.key}
    assert b"live" in opened
    assert len(opened) <= 7

    site.send(*(story(f"flood-{number}") for number in range(40)))
    wait_for(lambda: upstream.metric("hopperd_unfinished_words") >= 1000)
    voter = site.start("--stage", "voter", "--stage", "incidents")
    assert upstream.metric("hopperd_unfinished_words") < 1100
    site.finish()
    assert len(site.latest()) == voter.metric("hopperd_results_total", outcome="complete") == 81


def test_documents_on_their_way_are_recomputed_after_a_change_of_models_and_extractors(site, tmp_path):
    site.configure(extractors=["tagger", "lti1"], profile=None, window_seconds=3)
    before = site.start(*STAGES)
    site.send(story("a"))
    wait_for(lambda: before.metric("hopperd_documents_total", stage="tagger"))
    assert before.stop() == 0

    shipped = Bundle.open()
    folder = shutil.copytree(shipped.folder, tmp_path / "models")
    (folder / "NOTES").write_text("Any change gives a new version.")
    version = Bundle.seal(folder, shipped.ontology, ["tagger"]).manifest.version
    site.configure(extractors=None, models=folder)
    site.start()
    assert site.wait_for_results("a")["a"]["models"] == version != shipped.manifest.version
    assert site.seen(DEAD) == {}
