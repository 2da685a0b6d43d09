"""A stage's state and its cache, over a list that stands for one partition of the state topic."""

import asyncio

import pytest
from hopperd.daemon.journal import Journal
from hopperd.daemon.shell.link import _batches
from hopperd.daemon.stages.contract import Record
from hopperd.topics.wire import Position
from hypothesis import given
from hypothesis import strategies as st


class Log:
    def __init__(self):
        self.records, self.end, self.starts = [], 0, []

    async def append(self, topic, partition, changes):
        for key, value in changes:
            self.records.append(Record(Position(topic, partition, self.end, 0), key.encode(), value))
            self.end += 1
        return self.end - 1

    async def read(self, topic, partition, start):
        self.starts.append(start)
        for record in self.records:
            if record.position.offset >= start:
                yield [record]

    def compact(self):
        latest = {record.key: record for record in self.records}
        self.records = [each for each in self.records if each is latest[each.key] and each.value is not None]


def restored(folder, log):
    journal = Journal(folder, log, "state", 0)
    asyncio.run(journal.restore())
    return journal


def saved(journal, **changes):
    for key, value in changes.items():
        journal.delete(key) if value is None else journal.put(key, value)
    asyncio.run(journal.save())


def contents(journal):
    return {key: journal.get(key) for key in journal.keys_under("")}


def test_a_cache_reads_only_what_it_lacks(tmp_path):
    log = Log()
    saved(restored(tmp_path / "here", log), a=b"1", b=b"2")
    saved(restored(tmp_path / "elsewhere", log), a=None, c=b"3")
    log.starts.clear()
    assert (contents(restored(tmp_path / "here", log)), log.starts) == ({"b": b"2", "c": b"3"}, [1])


def test_a_cache_that_missed_a_deletion_which_compaction_dropped_is_rebuilt(tmp_path):
    log = Log()
    saved(restored(tmp_path / "here", log), a=b"1", b=b"2")
    elsewhere = restored(tmp_path / "elsewhere", log)
    saved(elsewhere, a=None)
    saved(elsewhere, c=b"3")
    log.compact()
    assert contents(restored(tmp_path / "here", log)) == {"b": b"2", "c": b"3"}


@pytest.mark.parametrize("other", [{}, {"z": b"9"}])
def test_a_cache_of_another_topic_is_not_used(tmp_path, other):
    saved(restored(tmp_path / "here", Log()), a=b"1")
    recreated = Log()
    saved(restored(tmp_path / "elsewhere", recreated), **other)
    assert contents(restored(tmp_path / "here", recreated)) == other


def test_a_write_ahead_lasts_alone_and_what_was_never_saved_costs_no_record(tmp_path):
    journal = restored(tmp_path, log := Log())
    journal.put("later", b"1")
    asyncio.run(journal.save_ahead("first", b"2"))
    assert contents(journal) == {"first": b"2", "later": b"1"}
    saved(journal, later=None)
    assert [record.key for record in log.records] == [b"first"]


@given(st.lists(st.integers(0, 900), min_size=1, max_size=30))
def test_batches_hold_every_record_and_stay_within_the_limit(sizes):
    batches = list(_batches([("key", b"x" * size) for size in sizes], 1000))
    assert sum(batch.record_count() for batch in batches) == len(sizes)
    assert all(batch.record_count() and batch.size() <= 1000 for batch in batches)
