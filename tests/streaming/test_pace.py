import asyncio
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from harness import PATIENCE_SECONDS
from hopperd.daemon.shell.pace import LONG_WAIT_SECONDS, SHORT_WAIT_SECONDS, pace_fetches
from hopperd.topics.specs import RAW


def test_only_a_fetch_for_every_partition_may_be_held_long(site):
    """Even when the records in hand are taken between the making of a fetch and its start."""
    site.send(b"in hand", key="a", partition=0)
    partitions = [TopicPartition(site.settings.topic(RAW), n) for n in range(site.settings.partitions)]
    waits = {}

    async def consume():
        async with AIOKafkaConsumer(**site.settings.connection(), auto_offset_reset="earliest") as consumer:
            fetcher, taken = consumer._fetcher, asyncio.Event()
            fetch = fetcher._proc_fetch_request

            def noting(assignment, node, request):
                if taken.is_set():
                    waits.setdefault(is_whole(request), set()).add(request._max_wait_ms / 1000)
                return fetch(assignment, node, request)

            def taking_the_records(assignment, node, request):
                fetching = paced(assignment, node, request)
                if fetcher._records:
                    for result in fetcher._records.values():
                        result.getall()
                    fetcher._records.clear()
                    taken.set()
                return fetching

            fetcher._proc_fetch_request = noting
            pace_fetches(consumer)
            paced, fetcher._proc_fetch_request = fetcher._proc_fetch_request, taking_the_records
            consumer.assign(partitions)
            while len(waits) < 2:
                await asyncio.sleep(0.05)

    def is_whole(request):
        return sum(len(asked) for _, asked in request.topics) == len(partitions)

    asyncio.run(asyncio.wait_for(consume(), PATIENCE_SECONDS))
    assert waits == {False: {SHORT_WAIT_SECONDS}, True: {LONG_WAIT_SECONDS}}


def test_fetching_goes_on_when_the_fetcher_wakes_just_as_a_fetch_ends(site):
    site.cluster.ensure_topics()

    async def count_fetches(wanted):
        async with AIOKafkaConsumer(**site.settings.connection()) as consumer:
            fetcher, fetches = consumer._fetcher, []
            fetch = fetcher._proc_fetch_request

            async def waking_the_fetcher(*arguments):
                fetches.append(await fetch(*arguments))
                fetcher._notify(fetcher._wait_consume_future)
                await asyncio.sleep(0)
                return True

            fetcher._proc_fetch_request = waking_the_fetcher
            pace_fetches(consumer)
            fetcher._fetcher_timeout = None  # which would end the stall, late
            consumer.assign([TopicPartition(site.settings.topic(RAW), 0)])
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    while len(fetches) < wanted:
                        await asyncio.sleep(0.05)
            return len(fetches)

    assert asyncio.run(count_fetches(3)) >= 3
