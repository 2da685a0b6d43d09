"""The latest records of one topic, by key, within limits of number and size."""

import threading
from typing import Generic, NamedTuple, TypeVar

KEPT_SHARE = 0.95
"""Room is made for many records at a time, since it takes a sort."""

T = TypeVar("T")


class Held(NamedTuple, Generic[T]):
    record: T
    received: int
    """Kafka's timestamp, in milliseconds."""
    size: int


class Recent(Generic[T]):
    """One thread may write while others read."""

    def __init__(self, max_records: int, max_bytes: int) -> None:
        self.max_records = max_records
        self._max_bytes = max_bytes
        self._held: dict[str, Held[T]] = {}
        self._bytes = 0
        self._lock = threading.Lock()
        self.is_partial = False
        """Whether the topic has older records than these."""

    def __len__(self) -> int:
        return len(self._held)

    def put(self, key: str, held: Held[T]) -> None:
        with self._lock:
            self._drop(key)
            self._held[key] = held
            self._bytes += held.size
            if self._is_over(1):
                self.is_partial = True
                # By time and not by order of reading, since partitions are read one after another.
                for oldest in sorted(self._held, key=lambda each: self._held[each].received):
                    if self._is_over(KEPT_SHARE):
                        self._drop(oldest)

    def _is_over(self, share: float) -> bool:
        return len(self._held) > share * self.max_records or self._bytes > share * self._max_bytes

    def remove(self, key: str) -> None:
        with self._lock:
            self._drop(key)

    def _drop(self, key: str) -> None:
        if held := self._held.pop(key, None):
            self._bytes -= held.size

    def get(self, key: str) -> T | None:
        held = self._held.get(key)
        return held.record if held else None

    def newest_first(self) -> list[Held[T]]:
        with self._lock:
            return sorted(self._held.values(), key=lambda held: held.received)[::-1]
