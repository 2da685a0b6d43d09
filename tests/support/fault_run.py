"""Streams articles through real processes while breaking them, and compares with `hopperd extract`.

    python tests/support/fault_run.py [ARTICLES] [--seed N] [--words N] [--extractor NAME]...

The test suite runs a short version. With HOPPERD_TEST_BROKERS set, the broker is not ours to stop, and that
one fault is left out.
"""

import argparse
import json
import random
import shutil
import sys
import time
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import NEWS, TWO_EXTRACTORS, Site, broker_for_tests, read_texts, wait_for
from hopperd.extractors.bundle import Bundle
from hopperd.topics.specs import BACKFILL, DEAD, EVENTS, HOPPERS, INCIDENTS, RAW
from kafka.partitioner import murmur2

RECOVERY_SECONDS = 30
RESULT_LIMIT_BYTES = 400_000


@dataclass(frozen=True)
class Plan:
    texts: list[str]
    extractors: list[str]
    seed: int = 1
    kills: int = 30
    outage_seconds: int = 30
    burst: int = 8
    settings: dict = field(default_factory=dict)


SHORT = Plan(
    [story["text"] for story in NEWS],
    TWO_EXTRACTORS,
    kills=5,
    outage_seconds=4,
    settings={"window_seconds": 6, "document_seconds": 6},
)


class FaultRun:
    def __init__(self, plan, site, broker):
        self.plan, self.site, self.broker = plan, site, broker
        self.stages = ["preprocess", *plan.extractors, "voter", "incidents"]
        self.random = random.Random(plan.seed)
        self.texts, self.numbers = cycle(plan.texts), count()
        self.sent = []
        self.retracted = set()
        self.recoveries = []

    def run(self):
        """Raises on the first broken promise. Returns how long output took to flow after each fault."""
        self.site.create_topic(
            EVENTS, {"cleanup.policy": "compact", "max.message.bytes": str(RESULT_LIMIT_BYTES)}
        )
        self.daemon = self.site.start().ready()
        self.slow_extractor()
        self.paused_extractor()
        self.versions()
        self.kills()
        self.second_workers()
        self.deleted_state()
        if self.broker:
            self.broker_outage()
        self.poison()
        self.site.finish()
        self.compare()
        assert self.daemon.stop() == 0
        return self.recoveries

    def document(self, id=None, ending="", version=1, **fields):
        text = f"{next(self.texts)}\n\n{ending}".strip()
        return {"id": id or f"doc-{next(self.numbers)}", "text": text, "meta": {"version": version}, **fields}

    def send(self, *documents, topic=RAW):
        self.sent += documents
        self.site.send(*documents, topic=topic)
        return [document["id"] for document in documents]

    def load(self, documents=None):
        """Give the stages work, so that a fault finds them in the middle of it."""
        ids = self.send(*(self.document() for _ in range(documents or self.plan.burst)), topic=BACKFILL)
        time.sleep(self.random.uniform(0, 1))
        return ids

    def recovered_from(self, fault):
        """Live news must come out complete on every partition, and reach its incidents."""
        started, probes, partitions = time.monotonic(), {}, self.site.settings.partitions
        while len(probes) < partitions:
            id = f"probe-{next(self.numbers)}"
            probes[(murmur2(id.encode()) & 0x7FFFFFFF) % partitions] = id
        self.site.wait_for_results(*self.send(*map(self.document, probes.values())))
        wait_for(lambda: hoppers_to_link(self.site.latest(HOPPERS), probes.values()) <= self.linked())
        self.recoveries.append((fault, time.monotonic() - started))
        print(f"{self.recoveries[-1][1]:5.1f} s after {fault}", file=sys.stderr)

    def linked(self):
        return set(members_of(self.site.latest(INCIDENTS)))

    def slow_extractor(self):
        name, documents = self.plan.extractors[0], 3 * self.plan.burst
        switch = self.site.switches / f"slow-{name}"
        # Slow enough that the replay outlasts the window on any machine.
        switch.write_text(str(1.5 * self.site.settings.window_seconds / documents))
        ids = self.load(documents)
        self.site.wait_for_results(*ids)
        switch.unlink()
        seen = self.site.seen(EVENTS)
        assert all(record["complete"] for id in ids for record in seen[id]), "slowness gave a partial result"
        self.recovered_from(f"a replay with {name} ten times slower")

    def paused_extractor(self):
        name = self.plan.extractors[-1]
        with self.daemon.paused(name):
            ids = self.load(2)
            partial = self.site.wait_for_results(*ids, complete=False)
        assert all(name in partial[id]["missing"] for id in ids)
        self.recovered_from(f"{name} was paused past the window")
        self.site.wait_for_results(*ids)

    def versions(self):
        self.send(self.document("updated"), self.document("updated", version=2))
        self.send(self.document("dated", version=2, updated="2026-03-02T10:00:00Z"))
        self.send(self.document("dated", updated="2026-03-02T09:00:00Z"), topic=BACKFILL)
        self.send(self.document("overtaken"), topic=BACKFILL)
        time.sleep(0.01)  # across topics, the order is known only to the millisecond
        self.send(self.document("overtaken", version=2))
        self.site.wait_for_results(*self.send(self.document("retracted-later")))
        self.send(self.document("retracted-at-once"))
        for id in ("retracted-later", "retracted-at-once"):
            self.site.send(None, key=id)
            self.retracted.add(id)
        self.daemon.kill("voter")
        self.recovered_from("updates and retractions, with the voter killed behind them")

    def kills(self):
        victims = list(islice(cycle(self.stages), self.plan.kills))
        self.random.shuffle(victims)
        for version, stage in enumerate(victims, 1):
            self.send(self.document("developing", version=version))
            self.load()
            self.daemon.kill(stage)
            self.recovered_from(f"kill -9 of {stage}")

    def second_workers(self):
        second = self.site.start()
        wait_for(lambda: len(second.worker_pids()) == len(self.stages))
        self.load(2 * self.plan.burst)
        second.ready()
        self.recovered_from("a second worker joined each group")
        self.load(2 * self.plan.burst)
        assert second.stop() == 0
        self.recovered_from("the second workers left")

    def deleted_state(self):
        self.load()
        for stage in ("voter", "incidents"):
            with self.daemon.paused(stage):
                for folder in self.site.settings.state_dir.glob(f"*/{stage}-*"):
                    shutil.rmtree(folder)
            self.daemon.kill(stage)
        self.send(self.document("dated", version=0, updated="2026-03-02T08:00:00Z"))
        self.recovered_from("the state folders of the voter and the linker were deleted")

    def broker_outage(self):
        self.load(2 * self.plan.burst)
        self.broker.stop()
        time.sleep(self.plan.outage_seconds)
        self.broker.start()
        self.recovered_from(f"the broker was down for {self.plan.outage_seconds} s")

    def poison(self):
        first, last = self.plan.extractors[0], self.plan.extractors[-1]
        faults = {"raise": (first, "error"), "die": (first, "crash"), "hang": (last, "timeout")}
        self.send(*(self.document(id, f"Codeword {id} {name}.") for id, (name, _) in faults.items()))
        self.site.send(self.document("oversized", meta={"padding": "x" * RESULT_LIMIT_BYTES}))
        wait_for(lambda: self.site.latest(DEAD).keys() >= {*faults, "oversized"})
        self.recovered_from("documents that raise, kill, hang, or give too large a result")
        self.site.finish()
        letters = {id: (letter["stage"], letter["reason"]) for id, letter in self.site.latest(DEAD).items()}
        assert letters == faults | {"oversized": ("voter", "record_too_large")}
        wait_for(lambda: all(self.site.latest()[id]["missing"] == [name] for id, (name, _) in faults.items()))

        (self.site.switches / "cured").touch()
        resent = self.site.command("replay", "--dead", "--wait")
        assert resent.returncode == 0, resent.stderr
        self.site.wait_for_results(*faults)

    def compare(self):
        file = self.site.folder / "sent.jsonl"
        # Each version under an id of its own, since `extract` may leave out those that are replaced.
        apart = (document | {"id": f"sent-{number}"} for number, document in enumerate(self.sent))
        file.write_text("".join(json.dumps(document) + "\n" for document in apart))
        for topic in (EVENTS, HOPPERS):
            expected = {}
            for record in self.site.extract(file, topic):
                id = self.sent[int(record["id"].removeprefix("sent-"))]["id"]
                expected.setdefault(id, {})[record["meta"]["version"]] = record | {"id": id}
            seen = self.site.seen(topic)
            assert seen.keys() == expected.keys() == {document["id"] for document in self.sent}
            for id, records in seen.items():
                check_history(id, records, expected[id], is_retracted=id in self.retracted)
        check_incidents(self.site.latest(HOPPERS), self.site.latest(INCIDENTS))


def hoppers_to_link(records, ids):
    hoppers = ((id, hopper) for id in ids if records.get(id) for hopper in records[id]["hoppers"])
    return {(id, hopper["id"], hopper["type"]) for id, hopper in hoppers if hopper["realis"] != "Generic"}


def members_of(incidents):
    standing = filter(None, incidents.values())
    return [(each["document"], each["hopper"], one["type"]) for one in standing for each in one["members"]]


def check_incidents(hoppers, incidents):
    """Linking depends on the order of arrival, so this is an invariant and not a comparison."""
    expected = sorted(hoppers_to_link(hoppers, hoppers))
    assert expected, "there is no hopper to link"
    assert sorted(members_of(incidents)) == expected, "a hopper is not in exactly one incident"
    assert all(each["members"] for each in filter(None, incidents.values())), "an empty incident stands"


def check_history(id, records, expected_by_version, is_retracted):
    newest = None if is_retracted else expected_by_version[max(expected_by_version)]
    assert records[-1] == newest, f"{id} does not end with its newest version, complete"
    ranks = [(r["meta"]["version"], r["complete"]) if r else (float("inf"), True) for r in records]
    assert ranks == sorted(ranks), f"{id} had an older or a partial result put over a better one"
    for record in filter(None, records):
        expected = expected_by_version[record["meta"]["version"]]
        assert not record["complete"] or record == expected, f"{id} differs from `hopperd extract`"


def run_plan(plan, folder):
    with (
        broker_for_tests(folder / "broker") as (address, broker),
        Site(address, folder / "site", extractors=plan.extractors, **plan.settings) as site,
    ):
        run = FaultRun(plan, site, broker)
        run.run()
        return run


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("articles", nargs="?", help="any file that `hopperd replay` reads; else the sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--words", type=int, default=300, help="how much of each article to use")
    parser.add_argument("--extractor", action="append", help="by default all")
    options = parser.parse_args()
    texts = read_texts(options.articles, 1000, options.words) if options.articles else SHORT.texts
    plan = Plan(texts, options.extractor or Bundle.open().manifest.extractors, options.seed)
    with TemporaryDirectory() as folder:
        run = run_plan(plan, Path(folder))
    fault, slowest = max(run.recoveries, key=lambda recovery: recovery[1])
    print(f"{len(run.sent)} documents through {len(run.recoveries)} faults, all as extract gives them.")
    print(f"The slowest recovery took {slowest:.1f} s, after {fault}. The limit is {RECOVERY_SECONDS} s.")
    sys.exit(slowest > RECOVERY_SECONDS)


if __name__ == "__main__":
    main()
