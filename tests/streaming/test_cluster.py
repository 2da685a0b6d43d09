from contextlib import closing

import pytest
from hopperd.daemon.local_broker import free_port
from hopperd.topics.errors import HopperdError
from hopperd.topics.progress import ProgressReader
from hopperd.topics.specs import PREPROCESS, RAW, TOPICS, VOTES
from hopperd.topics.wire import DeadLetter, Delivery, Position, Progress, decode
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import CoordinatorNotAvailableError, NotCoordinatorError


def test_all_topics_are_made_alike_and_the_results_and_the_state_are_compacted(site):
    site.configure(max_record_bytes=5_000_000, retention_days=2)
    assert site.cluster.ensure_topics() == site.cluster.ensure_topics() == 3
    names = {spec.name: site.settings.topic(spec.name) for spec in TOPICS}
    with closing(site.cluster.admin()) as admin:
        topics = admin.describe_topics(list(names.values()))
        resources = [ConfigResource("topic", name) for name in names.values()]
        configs = admin.describe_configs(resources, config_filter="all")["topic"]

    def config(key):
        return {name: configs[topic][key]["value"] for name, topic in names.items()}

    assert len({(len(t["partitions"]), len(t["partitions"][0]["replica_nodes"])) for t in topics}) == 1
    assert set(config("max.message.bytes").values()) == {"5000000"}
    compacted = {name for name, policy in config("cleanup.policy").items() if policy == "compact"}
    assert compacted == {"events", "hoppers", "incidents", "voter-state", "voter-progress", "incidents-state"}
    assert config("retention.ms")["dead"] == str(2 * 86_400_000)


def test_new_topics_take_the_partition_count_of_those_that_exist(site):
    site.create_topic(RAW, partitions=2)
    assert site.cluster.ensure_topics() == 2


def test_unequal_partition_counts_are_refused_with_the_cause(site):
    site.create_topic(RAW, partitions=2)
    site.create_topic(VOTES, partitions=5)
    with pytest.raises(HopperdError, match=r"unequal.*raw has 2.*votes has 5"):
        site.cluster.ensure_topics()


def test_no_broker_is_one_line_with_the_cause_and_the_remedy(site, monkeypatch):
    monkeypatch.setattr("hopperd.topics.cluster.CONNECT_TIMEOUT_MS", 1500)
    site.configure(brokers=f"127.0.0.1:{free_port()}")
    with pytest.raises(HopperdError, match=r"^Cannot connect to Kafka at 127.*(?i:refused).*hopperd demo.*$"):
        site.cluster.ensure_topics()


def test_progress_waits_for_a_coordinator_as_a_new_cluster_makes_it(site, monkeypatch):
    ask, refusals = KafkaAdminClient.list_group_offsets, [CoordinatorNotAvailableError, NotCoordinatorError]

    def refuse_at_first(admin, groups):
        if refusals:
            raise refusals.pop()
        return ask(admin, groups)

    monkeypatch.setattr(KafkaAdminClient, "list_group_offsets", refuse_at_first)
    site.send(b"a", b"b", key=None)
    with closing(ProgressReader(site.cluster)) as reader:
        assert reader.unread(PREPROCESS, reader.ends(RAW)) == 2


def test_the_same_offset_of_a_recreated_topic_is_another_delivery():
    first = Delivery.of(Position("raw", 0, 0, 1000), b"a", [])
    assert first == Delivery.of(Position("raw", 0, 0, 1000), b"a", [])
    assert first.id != Delivery.of(Position("raw", 0, 0, 2000), b"a", []).id
    assert first.id != Delivery.of(Position("raw", 0, 0, 1000), b"b", []).id


def test_a_record_sent_again_keeps_when_it_entered_and_a_bad_header_is_ignored():
    first, later = Delivery.of(Position("raw", 1, 5, 1000), b"a", []), Position("backfill", 0, 0, 2000)
    assert Delivery.of(later, b"a", first.headers()).entered == first.entered
    for header in (b"\xff", None, b'["\xff"]', b"[9999999999999,0,0]"):
        assert Delivery.of(later, b"a", [("hopperd-entered", header)]).entered == later.stamp


@pytest.mark.parametrize("payload", [b"caf\xc3\xa9", b"caf\xe9", b""])
def test_a_dead_letter_gives_back_the_exact_bytes(payload):
    delivery = Delivery.of(Position("raw", 0, 0, 0), payload, [])
    assert DeadLetter.about(delivery, payload, id=None, stage="s", reason="r", detail="").payload == payload


@pytest.mark.parametrize("record", [b'{"schema": 2, "finished": 1}', b'{"schema": 2, "renamed": 1}'])
def test_a_record_from_a_later_release_is_refused_and_not_skipped(record):
    with pytest.raises(HopperdError, match="upgrade hopperd"):
        decode(record, Progress)
