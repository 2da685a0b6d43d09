"""Keeps a view up to date with the output topics, through broker outages."""

import logging
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from math import ceil
from typing import Literal

from kafka import KafkaConsumer, TopicPartition

from ...topics.cluster import Cluster, new_records
from ...topics.errors import HopperdError
from ..tailing import Stored
from .view import View

CHECK_SECONDS = 2.0
ANSWER_MS = 5_000
RETRY_SECONDS = 1.0

Status = Literal["loading", "live", "offline"]

log = logging.getLogger(__name__)


class Follower:
    """It joins no consumer group and writes nothing, so any number can run."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.view = View()
        self._report("loading")

    def _report(self, status: Status, problem: str = "") -> None:
        self.status, self.problem = status, problem
        self._mark_change()

    def _mark_change(self) -> None:
        self.version = secrets.token_hex(8)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with self._cluster.explaining("be read"), closing(self._cluster.consumer()) as consumer:
                    self._follow(consumer, stop)
            except Exception as error:
                problem = str(error) if isinstance(error, HopperdError) else f"Reading failed ({error!r})."
                if self.status != "offline" and not stop.is_set():
                    log.warning("%s The page keeps trying.", problem)
                self._report("offline", problem)
                stop.wait(RETRY_SECONDS)

    def _follow(self, consumer: KafkaConsumer, stop: threading.Event) -> None:
        """Each connection fills a new view, since tombstones or whole topics may have gone meanwhile."""
        view = View()
        names = {self._cluster.settings.topic(name): name for name in view.topics}
        ends = first_ends = self._seek_recent(consumer, view)
        if not len(self.view.articles):
            self.view = view
        self._report("loading")
        checked = time.monotonic()
        while not stop.is_set():
            if records := new_records(consumer):
                for record in records:
                    view.apply(names[record.topic], Stored(record.key, record.value, record.timestamp))
                self._mark_change()
            if self.status == "loading" and _has_reached(consumer, first_ends):
                self.view = view
                self._report("live")
            if time.monotonic() - checked > CHECK_SECONDS:
                # A poll looks the same whether the broker is quiet or gone, so ask it something.
                earlier, ends = ends, consumer.end_offsets(list(ends), ANSWER_MS)
                if any(ends[at] < end for at, end in earlier.items()):  # a topic was made anew
                    return
                checked = time.monotonic()

    def _seek_recent(self, consumer: KafkaConsumer, view: View) -> dict[TopicPartition, int]:
        """Go back no further than the view has room for, however long the topics are. Return their ends."""
        by_topic = {name: self._cluster.partitions(consumer, name) for name in view.topics}
        everything = [at for partitions in by_topic.values() for at in partitions]
        consumer.assign(everything)
        starts = consumer.beginning_offsets(everything, ANSWER_MS)
        ends: dict[TopicPartition, int] = consumer.end_offsets(everything, ANSWER_MS)
        for name, recent in view.topics.items():
            sizes = {at: ends[at] - starts[at] for at in by_topic[name]}
            total = max(sum(sizes.values()), recent.max_records)
            recent.is_partial = total > recent.max_records
            for at, size in sizes.items():
                consumer.seek(at, ends[at] - ceil(size * recent.max_records / total))
        return ends


def _has_reached(consumer: KafkaConsumer, ends: Mapping[TopicPartition, int]) -> bool:
    return all((consumer.position(at, ANSWER_MS) or 0) >= end for at, end in ends.items())
