"""Runs one stage as a Faust agent, until it is told to stop or anything goes wrong."""

import asyncio
import gc
import logging
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn, cast

import faust
from faust.types import StreamT

from ..seats import Seat
from ..settings import Settings
from ..stages.contract import Link, Stage
from .consumer import Intake, PacedConsumer
from .link import SESSION_SECONDS, FaustLink, record_of

WATCH_SECONDS = 2.0
STUCK_SECONDS = 90.0
FINISH_SECONDS = 5.0
COMMIT_SECONDS = 3.0

log = logging.getLogger(__name__)


def faust_app(settings: Settings, seat: Seat) -> faust.App:
    return faust.App(
        settings.group(seat.stage),
        broker=[f"kafka://{address}" for address in settings.brokers],
        broker_credentials=_credentials(settings),
        broker_client_id=f"hopperd-{seat.name}",
        datadir=seat.folder,
        # A restarted worker takes its old place at once, and a dead one is replaced soon.
        consumer_group_instance_id=seat.member_id,
        canonical_url=f"http://{seat.member_id}",
        broker_session_timeout=SESSION_SECONDS,
        broker_heartbeat_interval=3,
        broker_request_timeout=70,  # above the rebalance time-out, which a join request may wait for
        broker_rebalance_timeout=60,
        broker_commit_interval=1,
        consumer_auto_offset_reset="earliest",
        processing_guarantee="at_least_once",
        producer_acks=-1,
        producer_request_timeout=20,
        producer_max_request_size=settings.max_record_bytes,
        # hopperd creates its own topics, and keeps its state outside Faust's tables.
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=0,
        web_enabled=False,  # it would listen on every address
    )


def _credentials(settings: Settings) -> Any:
    connection = settings.connection()
    if settings.sasl_mechanism:
        return faust.SASLCredentials(
            mechanism=settings.sasl_mechanism,
            username=settings.sasl_username,
            password=connection["sasl_plain_password"],
            ssl_context=connection["ssl_context"],
        )
    return faust.SSLCredentials(connection["ssl_context"]) if settings.tls else None


class Shell:
    def __init__(
        self,
        settings: Settings,
        seat: Seat,
        inputs: Sequence[str],
        partition_count: int,
        make_stage: Callable[[Settings, Seat, Link], Stage],
    ) -> None:
        self.app = app = faust_app(settings, seat)
        self._link = FaustLink(app, settings, partition_count)
        self._stage = make_stage(settings, seat, self._link)
        topics = [settings.topic(name) for name in inputs]
        self._intake = Intake(self._stage, inputs)
        self._has_joined = False

        source = app.topic(*topics, key_serializer="raw", value_serializer="raw", allow_empty=True)
        app.agent(source, name=seat.stage, concurrency=1)(self._consume)
        self._stream: StreamT[Any] | None = None
        app.transport.Consumer = partial(PacedConsumer, intake=self._intake, has_queued=self._has_queued)  # type: ignore[misc,assignment]
        app.on_partitions_assigned.connect(self._on_assigned)
        app.on_rebalance_complete.connect(self._on_rebalance_complete)

    async def run(self, stop: asyncio.Event, on_ready: Callable[[], None]) -> NoReturn:
        """Never returns: Faust's own shutdown cancels the agent in mid-record, and waits on a dead broker."""
        gc.freeze()  # the models stay for good, so no collection need walk them
        stopping = asyncio.create_task(stop.wait())
        tasks = [asyncio.create_task(work) for work in (self._start(), self._watch(on_ready))]
        done, _ = await asyncio.wait([stopping, *tasks], return_when=asyncio.FIRST_COMPLETED)
        if stopping not in done:
            die(done.pop().exception())
        self._intake.is_closed = True
        with suppress(TimeoutError):
            await asyncio.wait_for(self._intake.idle.wait(), FINISH_SECONDS)
        if self._has_joined:
            leaving = cast(PacedConsumer, self.app.consumer).commit_and_leave()
            await asyncio.wait([asyncio.create_task(leaving)], timeout=COMMIT_SECONDS)
        self._stage.guard.release()
        os._exit(0)

    async def _start(self) -> None:
        await self.app.start()
        await self._stage.alongside()

    async def _consume(self, stream: StreamT[Any]) -> None:
        self._stream = stream
        try:
            async for event in stream.events():
                partition = event.message.tp
                if batch := self._intake.begin(partition, event.message.offset):
                    await self._stage.handle([record_of(each) for each in batch])
                    self._intake.finish(partition, batch[-1].offset)
        except BaseException as error:
            die(error)  # Faust would restart the agent, and go on with the next record

    def _has_queued(self) -> bool:
        return self._stream is not None and not self._stream.channel.queue.empty()  # type: ignore[attr-defined]

    async def _on_assigned(self, _app: Any, /, *arguments: Any, **_: Any) -> None:
        (assigned,) = arguments
        self._link.partitions = {partition for _topic, partition in assigned}
        self._stage.on_assignment()
        self._has_joined = True
        log.info("Reading partitions %s", sorted(self._link.partitions))

    async def _on_rebalance_complete(self, *_: Any, **__: Any) -> None:
        # Faust resumes its partitions and then clears its queues (faust-streaming/faust#596).
        self.app.consumer.stop_flow()

    async def _watch(self, on_ready: Callable[[], None]) -> None:
        """Faust's services crash one by one and leave the process running, so look for that."""
        app, intake = self.app, self._intake
        quiet_seconds, last_poll = 0.0, intake.polled_at
        while True:
            self._link.check_lease()
            if self._stage.writes_in_order:
                self._link.awake_at = time.monotonic()
            for service in (app, app.consumer, app.consumer._thread, app._fetcher):  # type: ignore[attr-defined]
                if service.crashed:
                    raise service.crash_reason or RuntimeError(f"{service} crashed")
            is_waiting = intake.idle.is_set() and intake.polled_at == last_poll
            is_spare = self._has_joined and not self._link.partitions and not app.rebalancing
            quiet_seconds = quiet_seconds + WATCH_SECONDS if is_waiting and not is_spare else 0
            last_poll = intake.polled_at
            if quiet_seconds > STUCK_SECONDS:
                raise TimeoutError(f"The consumer has not polled for {STUCK_SECONDS:g} s")
            if self._has_joined and not app.rebalancing:
                on_ready()
            await asyncio.sleep(WATCH_SECONDS)


def die(error: BaseException | None) -> NoReturn:
    """End the process without committing. The supervisor starts another, which reads the record again."""
    log.error("Stopping without committing: %r", error, exc_info=error)
    os._exit(1)
