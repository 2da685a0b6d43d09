"""The rules that keep Faust from losing records, as numbered in docs/streaming.md.

Rules 5, 7 and 9 concern the voter, and are in test_voter.py.
"""

import asyncio
import subprocess
import sys
import threading
from contextlib import closing
from importlib.metadata import requires, version
from pathlib import Path

import harness
import pytest
from aiokafka import AIOKafkaProducer
from harness import PATIENCE_SECONDS, wait_for
from hopperd.daemon.guard import Guard
from hopperd.daemon.seats import take_seat
from hopperd.daemon.settings import Settings
from hopperd.daemon.shell.agent import faust_app
from hopperd.topics.progress import ProgressReader
from hopperd.topics.specs import BACKFILL, EVENTS, PREPROCESS, RAW


@pytest.fixture
def start_copier(site):
    processes = []

    def start():
        ready = site.folder / f"ready-{len(processes)}"
        script = Path(harness.__file__).with_name("copy_stage.py")
        processes.append(subprocess.Popen([sys.executable, script, ready], cwd=site.folder))
        processes[-1].ready = ready
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def uncommitted(site, topic=RAW):
    with closing(ProgressReader(site.cluster)) as reader:
        return reader.unread(PREPROCESS, reader.ends(topic))


def send_numbers(site, numbers, **options):
    for number in numbers:
        site.send(b"%d" % number, key=str(number), **options)
    return {str(number): str(number) for number in numbers}


def test_rule_1_the_releases_that_the_shell_was_checked_against_are_pinned():
    for name, release in (("aiokafka", "0.14.0"), ("faust-streaming", "0.15.3")):
        assert version(name) == release
        assert f"{name}=={release}" in requires("hopperd")


def test_rule_2_rebalances_and_kills_under_load_skip_nothing(site, start_copier):
    (site.switches / "slow").touch()
    expected = send_numbers(site, range(600))
    first = start_copier()
    wait_for(site.latest)
    second = start_copier()
    wait_for(second.ready.exists)
    first.kill()
    first.wait()
    (site.switches / "slow").unlink()
    start_copier()
    wait_for(lambda: uncommitted(site) == 0)
    assert site.latest() == expected


@pytest.mark.parametrize("fault", ["raise", "lose"], ids=["rule_3_exception", "rule_4_failed_send"])
def test_a_fault_ends_the_process_and_the_record_comes_again(site, start_copier, fault):
    (site.switches / fault).touch()
    site.send(fault.encode(), key="first", partition=0)
    site.send(b"next", key="second", partition=0)
    assert start_copier().wait(PATIENCE_SECONDS) == 1
    assert (site.latest(), uncommitted(site)) == ({}, 2)

    (site.switches / fault).unlink()
    copier = start_copier()
    wait_for(lambda: site.latest() == {"first": fault, "second": "next"})
    copier.terminate()
    assert (copier.wait(PATIENCE_SECONDS), uncommitted(site)) == (0, 0)


def test_rule_4_a_refusal_by_the_broker_reaches_the_stage(site, start_copier):
    site.create_topic(EVENTS, {"max.message.bytes": "20000"})
    site.send(b"x" * 30_000, key="large")
    start_copier()
    assert wait_for(site.latest) == {"large": "refused"}


def test_a_worker_that_is_stopped_hands_its_partitions_over(site, start_copier):
    site.cluster.ensure_topics()
    wait_for(start_copier().ready.exists)
    leaving = start_copier()
    wait_for(leaving.ready.exists)
    leaving.terminate()
    assert leaving.wait(PATIENCE_SECONDS) == 0
    with closing(ProgressReader(site.cluster)) as reader:
        assert reader.workers([PREPROCESS]) == {PREPROCESS: 1}
    expected = send_numbers(site, range(20))
    wait_for(lambda: site.latest() == expected)


def test_input_is_read_whichever_codec_its_producer_used(site, start_copier):
    codecs = ["gzip", "snappy", "lz4", "zstd"]

    async def send(codec):
        async with AIOKafkaProducer(**site.settings.connection(), compression_type=codec) as producer:
            await producer.send_and_wait(site.settings.topic(RAW), b"news " * 50, codec.encode())

    site.cluster.ensure_topics()
    for codec in codecs:
        asyncio.run(send(codec))
    start_copier()
    wait_for(lambda: site.latest() == dict.fromkeys(codecs, "news " * 50))


def test_a_held_topic_waits_without_loss_while_the_other_flows(site, start_copier):
    (site.switches / "hold").touch()
    held = send_numbers(site, range(50), topic=BACKFILL)
    live = send_numbers(site, range(50, 60))
    start_copier()
    wait_for(lambda: uncommitted(site) == 0)
    assert site.latest() == live
    (site.switches / "hold").unlink()
    wait_for(lambda: site.latest() == live | held)


def test_rules_6_and_8_one_record_at_a_time_at_least_once_and_no_web_server(tmp_path):
    async def configuration():
        settings = Settings(state_dir=tmp_path)
        seat, lock = take_seat(settings, "voter")
        with lock:
            return faust_app(settings, seat).conf

    conf = asyncio.run(configuration())
    assert (conf.processing_guarantee.value, conf.producer_acks) == ("at_least_once", -1)
    assert not conf.web_enabled
    assert conf.broker_session_timeout <= 15


def test_rule_8_work_runs_off_the_event_loop(tmp_path):
    async def work_that_waits_for_the_loop():
        loop_ran = threading.Event()
        asyncio.get_running_loop().call_soon(loop_ran.set)
        return await Guard(tmp_path, 2 * PATIENCE_SECONDS).run(
            "a", 1, lambda: loop_ran.wait(PATIENCE_SECONDS)
        )

    assert asyncio.run(work_that_waits_for_the_loop())


def test_rule_10_a_member_id_outlives_its_process_and_is_shared_with_no_other(tmp_path):
    here, elsewhere = Settings(state_dir=tmp_path / "here"), Settings(state_dir=tmp_path / "elsewhere")
    taken = [take_seat(here, "voter"), take_seat(here, "voter"), take_seat(elsewhere, "voter")]
    assert len({seat.member_id for seat, _ in taken}) == 3
    for _, lock in taken:
        lock.close()
    again, lock = take_seat(here, "voter")
    lock.close()
    assert again == taken[0][0]
