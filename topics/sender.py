"""Sends records to an input topic, and knows which of them Kafka has."""

from contextlib import suppress
from typing import Any

from kafka.errors import KafkaError

from .cluster import Cluster
from .errors import RejectedDocumentError
from .wire import Headers

_FRAMING_BYTES = 1024
_BATCH_BYTES = 2**18


class Sender:
    def __init__(self, cluster: Cluster, name: str) -> None:
        cluster.ensure_topics()
        self._cluster = cluster
        self.topic = cluster.settings.topic(name)
        # A topic's size limit applies to a whole batch.
        batch_bytes = min(_BATCH_BYTES, cluster.settings.max_record_bytes - _FRAMING_BYTES)
        self._producer = cluster.producer(linger_ms=5, batch_size=batch_bytes)

    def send(self, key: str | None, value: bytes | None, headers: Headers = ()) -> Any:
        """Start sending, and return a receipt for `confirm`. Records of one key arrive in order."""
        key_bytes = key.encode() if key else None
        size, limit = len(key_bytes or b"") + len(value or b""), self._cluster.settings.max_record_bytes
        if size + _FRAMING_BYTES > limit:
            raise RejectedDocumentError(
                "too_large",
                f"The record has {size:,} bytes with its other fields, and max_record_bytes is {limit:,}: "
                "drop the large fields.",
            )
        with self._cluster.explaining(f"take a record for {self.topic}"):
            return self._producer.send(self.topic, key=key_bytes, value=value, headers=list(headers))

    def confirm(self, receipt: Any) -> tuple[int, int]:
        """Wait until Kafka has the record, and return its partition and offset."""
        with self._cluster.explaining(f"store a record in {self.topic}"):
            stored = receipt.get()
        return stored.partition, stored.offset

    def close(self) -> None:
        """What has not been confirmed may or may not have arrived."""
        try:
            self._producer.close(timeout=2)
        except KafkaError:
            # With the broker away, kafka-python's close raises before it stops its thread, and again at exit.
            self._producer._sender.force_close()
            with suppress(KafkaError):
                self._producer.close(timeout=2)
