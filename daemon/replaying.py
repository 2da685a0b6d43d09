"""Sends archives, or dead letters, to the input topic that yields to live news."""

import time
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from kafka import TopicPartition

from ..topics import specs
from ..topics.cluster import Cluster, read_between
from ..topics.errors import RejectedDocumentError
from ..topics.sender import Sender
from ..topics.sources import BadRecord, Entry, Item, Notice, Reader, ReadOptions
from ..topics.wire import DeadLetter, Position
from .checkpoint import Checkpoint, checkpoint_path, load_checkpoint, save_checkpoint
from .pacing import Pace, Period
from .settings import Settings
from .tally import Tally, say

CONFIRM_EVERY_SECONDS = 1.0
CONFIRM_EVERY_BYTES = 2**20
LONG_PAUSE_SECONDS = 60


def replay_files(
    cluster: Cluster, settings: Settings, paths: Iterable[str | Path], options: ReadOptions | None = None
) -> Tally:
    """Send everything in `paths` as fast as it goes, keeping no checkpoint."""
    reader = Reader(paths, options or ReadOptions(max_text_bytes=settings.extraction.max_text_bytes))
    with closing(Sender(cluster, specs.BACKFILL)) as sender:
        tally = Replay(sender, reader, Period(), Pace()).run()
    say(tally.summary())
    return tally


def replay_resumably(
    cluster: Cluster, settings: Settings, reader: Reader, period: Period, pace: Pace, *, restart: bool
) -> Tally:
    path = checkpoint_path(settings.state_dir, cluster, reader, period)
    with closing(Sender(cluster, specs.BACKFILL)) as sender:
        start = load_checkpoint(path, cluster) if path and not restart else Checkpoint()
        if start.sent:
            say(f"Resuming after {start.sent:,} documents. To send them again, pass --restart.")
        tally = Replay(sender, reader, period, pace, start, path).run()
    if path:
        path.unlink(missing_ok=True)
    return tally


class Replay:
    """At least once: after a crash, what was sent since the last checkpoint is sent again, in order."""

    def __init__(
        self,
        sender: Sender,
        reader: Reader,
        period: Period,
        pace: Pace,
        start: Checkpoint | None = None,
        path: Path | None = None,
    ) -> None:
        self._sender, self._reader, self._period, self._pace = sender, reader, period, pace
        self._position, self._path = start or Checkpoint(), path
        self._sent_before = self._position.sent
        self._receipts: list[Any] = []
        self._unconfirmed_bytes = 0
        self._confirmed_at = time.monotonic()
        self._tally = Tally("Sent")
        self._tally.bad.update(self._position.bad)

    def run(self) -> Tally:
        position = self._position
        try:
            with self._tally.following(self._reader):
                self._reader.skip(self._reader.files[: position.file])
                for path in self._reader.files[position.file :]:
                    for item in islice(self._reader.read_file(path), position.items, None):
                        self._handle(item)
                        position.items += 1
                        overdue = time.monotonic() - self._confirmed_at > CONFIRM_EVERY_SECONDS
                        if overdue or self._unconfirmed_bytes > CONFIRM_EVERY_BYTES:
                            self._commit()
                    position.items = 0  # first, so that an interruption between the two leaves no gap
                    position.file += 1
            self._commit()
        except KeyboardInterrupt:
            self._commit()
            advice = " Run the same command to go on from there." if self._path else ""
            say(f"Interrupted. {self._tally.summary()}{advice}")
            raise
        return self._tally

    def _handle(self, item: Item) -> None:
        if not isinstance(item, Entry):
            self._tally.report(item)
            if isinstance(item, BadRecord) and item.raw:
                with suppress(RejectedDocumentError):  # the daemon rejects it too, and so keeps it in `dead`
                    self._send(None, item.raw)
            return
        document = item.document
        date = document.date or document.updated
        if why := self._period.excludes(date):
            self._tally.left_out[why] += 1
            return
        if delay := self._pace.delay(date):
            if delay > LONG_PAUSE_SECONDS:
                self._tally.report(
                    Notice(item.place, f"Waiting {delay:,.0f} s to send this one, dated {date}.")
                )
            if delay > CONFIRM_EVERY_SECONDS:
                self._commit()
            time.sleep(delay)
        try:
            self._send(document.id, msgspec.json.encode(document))
            self._tally.count()
        except RejectedDocumentError as error:
            self._tally.report(BadRecord(item.place, error.reason, error.detail))

    def _send(self, key: str | None, value: bytes) -> None:
        self._receipts.append(self._sender.send(key, value))
        self._unconfirmed_bytes += len(value)

    def _commit(self) -> None:
        # 1. Kafka confirms every record so far. A failure ends the replay, with the old checkpoint in place.
        self._position.offsets.update(map(self._sender.confirm, self._receipts))
        self._receipts.clear()
        self._unconfirmed_bytes = 0
        self._confirmed_at = time.monotonic()
        # 2. Only then does the checkpoint move.
        self._position.sent, self._position.bad = self._sent_before + self._tally.done, dict(self._tally.bad)
        if self._path:
            save_checkpoint(self._path, self._position)


def replay_dead(cluster: Cluster, reasons: Collection[str], period: Period, pace: Pace) -> Tally:
    """Send each dead document once. It keeps its place among its versions, so it replaces no newer one."""
    tally = Tally("Sent")
    seen = set()
    with closing(Sender(cluster, specs.BACKFILL)) as sender:
        for record in cluster.read(specs.DEAD):
            place = f"{record.topic}[{record.partition}]@{record.offset}"
            try:
                letter = msgspec.json.decode(record.value or b"", type=DeadLetter)
                # Each failed extractor writes a letter, and so does each earlier attempt to send it again.
                version = letter.id, letter.delivery.entered
                names_nothing = letter.id is None and letter.payload is None and letter.excerpt is None
                if version in seen or names_nothing:
                    continue
                if (reasons and letter.reason not in reasons) or period.excludes(letter.at):
                    tally.left_out["not asked for"] += 1
                    continue
                payload = (
                    _fetch(cluster, letter.delivery.origin) if letter.payload is None else letter.payload
                )
                time.sleep(pace.delay(letter.at))
                sender.confirm(sender.send(letter.id, payload, letter.delivery.headers()))
                seen.add(version)
                tally.count()
            except msgspec.DecodeError as error:
                tally.report(BadRecord(place, "not_json", f"This is not a dead letter ({error})."))
            except RejectedDocumentError as error:
                tally.report(BadRecord(place, error.reason, error.detail))
    return tally


def _fetch(cluster: Cluster, origin: Position) -> bytes:
    partition = TopicPartition(origin.topic, origin.partition)
    with closing(cluster.consumer()) as consumer, cluster.explaining(f"read {origin}"):
        first, end = consumer.beginning_offsets([partition]), consumer.end_offsets([partition])
        if first[partition] <= origin.offset < end[partition]:
            for record in read_between(consumer, {partition: origin.offset}, {partition: origin.offset + 1}):
                if record.value and record.timestamp == origin.timestamp:  # else the topic was recreated
                    return bytes(record.value)
    raise RejectedDocumentError(
        "unreadable",
        f"The letter does not hold the document, and {origin} has expired: send it from its source.",
    )
