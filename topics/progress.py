"""How far the stages have got, as the cluster itself records it."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import BrokerResponseError

from .cluster import Cluster, read_between
from .specs import BACKFILL, LINKER, PREPROCESS, PROGRESS, REPORTS, VOTES
from .wire import Progress, decode

POLL_SECONDS = 0.3
COORDINATOR_SECONDS = 30


@dataclass(frozen=True)
class Standing:
    """Where one stage stands in one of its topics, over all partitions, by its committed offsets."""

    stage: str
    topic: str
    done: int
    lag: int


class ProgressReader:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._admin: KafkaAdminClient = cluster.admin()
        try:
            self._consumer: KafkaConsumer = cluster.consumer()
        except BaseException:
            self._admin.close()
            raise

    def close(self) -> None:
        self._consumer.close()
        self._admin.close()

    def _ask_coordinators(self, ask: Callable[[KafkaAdminClient], Any]) -> Any:
        """A new cluster has no group coordinators at first, and they move when a broker restarts."""
        deadline = time.monotonic() + COORDINATOR_SECONDS
        while True:
            try:
                return ask(self._admin)
            except BrokerResponseError as error:
                if not error.retriable or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)
            stale, self._admin = self._admin, self._cluster.admin()  # a client never forgets a coordinator
            stale.close()

    def ends(self, *topics: str) -> dict[TopicPartition, int]:
        return dict(self._consumer.end_offsets(self._cluster.partitions(self._consumer, *topics)))

    def retained(self, topic: str) -> int:
        ends = self.ends(topic)
        return sum(ends.values()) - int(sum(self._consumer.beginning_offsets(list(ends)).values()))

    def workers(self, stages: Iterable[str]) -> dict[str, int]:
        """The members of each stage's group. A dead one counts until its session times out."""
        groups = {stage: self._cluster.settings.group(stage) for stage in stages}
        described = self._ask_coordinators(lambda admin: admin.describe_groups(list(groups.values())))
        return {stage: len(described[group]["members"]) for stage, group in groups.items()}

    def positions(
        self, stages: Iterable[str], partitions: Iterable[TopicPartition]
    ) -> dict[str, dict[TopicPartition, int]]:
        """The offset that each stage would read next, if it started now."""
        starts = self._consumer.beginning_offsets(list(partitions))
        groups = {stage: self._cluster.settings.group(stage) for stage in stages}
        committed = self._ask_coordinators(lambda admin: admin.list_group_offsets(list(groups.values())))
        return {
            stage: starts
            | {at: max(starts[at], c.offset) for at, c in committed[group].items() if at in starts}
            for stage, group in groups.items()
        }

    def standings(self, inputs: Mapping[str, Sequence[str]]) -> list[Standing]:
        """`inputs` gives the topics that each stage reads."""
        ends = self.ends(*{topic for topics in inputs.values() for topic in topics})
        standings = []
        for stage, positions in self.positions(inputs, ends).items():
            for topic in inputs[stage]:
                partitions = [at for at in ends if at.topic == self._cluster.settings.topic(topic)]
                lag = sum(max(0, ends[at] - positions[at]) for at in partitions)
                standings.append(Standing(stage, topic, sum(positions[at] for at in partitions), lag))
        return standings

    def unread(self, stage: str, ends: Mapping[TopicPartition, int]) -> int:
        positions = self.positions([stage], ends)[stage]
        return sum(max(0, end - positions[at]) for at, end in ends.items())

    def voter_reached(self, vote_ends: Mapping[TopicPartition, int]) -> bool:
        """Whether the voter has dealt with every opening before these offsets."""
        ends = self.ends(PROGRESS)
        last_reports = read_between(self._consumer, {at: end - 1 for at, end in ends.items() if end}, ends)
        finished = {report.partition: decode(report.value, Progress).finished for report in last_reports}
        return all(finished.get(at.partition, 0) >= end for at, end in vote_ends.items())


def wait_until_finished(
    cluster: Cluster, on_wait: Callable[[int], None] | None = None, topics: Sequence[str] = (BACKFILL,)
) -> None:
    """Return once every record now on `topics` has its results and incidents, is dead, or is superseded.

    `on_wait` is called a few times a second with the number of records that `preprocess` has yet to read.
    """

    def wait(unread: int) -> None:
        if on_wait:
            on_wait(unread)
        time.sleep(POLL_SECONDS)

    with closing(ProgressReader(cluster)) as reader, cluster.explaining("report the daemon's progress"):
        input_ends = reader.ends(*topics)
        while unread := reader.unread(PREPROCESS, input_ends):
            wait(unread)
        vote_ends = reader.ends(VOTES)
        while not reader.voter_reached(vote_ends):
            wait(0)
        report_ends = reader.ends(REPORTS)
        while reader.unread(LINKER, report_ends):
            wait(0)
