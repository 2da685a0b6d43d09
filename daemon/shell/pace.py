"""Paces an aiokafka consumer's fetches, so that waiting costs little and delays little."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer

SHORT_WAIT_SECONDS = 0.2
LONG_WAIT_SECONDS = 2.0


def pace_fetches(consumer: AIOKafkaConsumer, gather_seconds: float = 0) -> None:
    """Call this once the consumer has started. Records gather for `gather_seconds` before each fetch."""
    fetcher = consumer._fetcher
    fetch = fetcher._proc_fetch_request

    def paced_fetch(assignment: Any, node: int, request: Any) -> Coroutine[None, None, bool]:
        # Kafka holds a fetch until it has a record. This one leaves out the partitions with records in
        # hand, which would starve for as long as it is held. Look now: once a task starts, they may be gone.
        wait = SHORT_WAIT_SECONDS if fetcher._records else LONG_WAIT_SECONDS
        request._max_wait_ms = int(1000 * wait)
        return fetch_for(wait, assignment, node, request)

    async def fetch_for(wait: float, assignment: Any, node: int, request: Any) -> bool:
        # If the fetcher wakes just as this ends, it takes the node for busy and sleeps out its time-out.
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: fetcher._notify(fetcher._wait_consume_future))
        with suppress(asyncio.CancelledError):  # as aiokafka's own fetch does
            await asyncio.sleep(gather_seconds)
            deadline = time.monotonic() + wait - SHORT_WAIT_SECONDS / 2
            while assignment.active and (asked_at := time.monotonic()) < deadline:
                if await fetch(assignment, node, request):
                    return True
                # Some brokers answer an empty fetch at once, and aiokafka would spin.
                await asyncio.sleep(asked_at + max(SHORT_WAIT_SECONDS, gather_seconds) - time.monotonic())
        return False

    fetcher._proc_fetch_request = paced_fetch
    fetcher._fetcher_timeout = LONG_WAIT_SECONDS
