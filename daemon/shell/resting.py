"""Makes an aiokafka consumer fetch often while records flow, and seldom when idle."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer

SHORTEST_WAIT_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 1.5
WAIT_PER_IDLE_SECOND = 0.1


def rest_when_idle(consumer: AIOKafkaConsumer) -> None:
    """Call this once the consumer has started.

    A fetch leaves out the partitions that have records in hand, so under load a long wait starves them.
    Kafka holds an empty fetch for its whole wait. Some brokers answer at once, and aiokafka would spin.
    """
    fetcher = consumer._fetcher
    fetch = fetcher._proc_fetch_request
    last_record_at = time.monotonic()

    async def fetch_then_rest(*arguments: Any) -> bool:
        nonlocal last_record_at
        asked_at = time.monotonic()
        has_records: bool = await fetch(*arguments)
        if has_records:
            last_record_at = time.monotonic()
        else:
            with suppress(asyncio.CancelledError):  # as aiokafka's own fetch does
                await asyncio.sleep(asked_at + fetcher._fetch_max_wait_ms / 1000 - time.monotonic())
        wait = SHORTEST_WAIT_SECONDS + WAIT_PER_IDLE_SECOND * (time.monotonic() - last_record_at)
        fetcher._fetch_max_wait_ms = int(1000 * min(wait, LONGEST_WAIT_SECONDS))
        return has_records

    fetcher._proc_fetch_request = fetch_then_rest
    fetcher._fetch_max_wait_ms = int(1000 * SHORTEST_WAIT_SECONDS)
