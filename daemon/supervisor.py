"""Starts a process for each worker, restarts one that dies, and stops them all."""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import IO

from ..topics.errors import HopperdError
from .orders import Orders

FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS = 4.0
SETTLED_SECONDS = 30.0
READY_SECONDS = 10.0
STOP_SECONDS = 9.0

# Stages are already parallel as processes. Thread pools on top of that only spin.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, orders: Orders, seat_lock: IO[str]) -> None:
        self.orders = orders
        self.restarts = 0
        self._seat_lock = seat_lock
        self._delay = FIRST_DELAY_SECONDS
        self._restart_at: float | None = None
        self._has_been_ready = False
        self._start()

    def _start(self) -> None:
        seat = self.orders.seat
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", seat.stage, str(seat.index)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env=ONE_THREAD | dict(os.environ),
            pass_fds=[self._seat_lock.fileno()],
        )
        self._started_at = time.monotonic()
        assert self.process.stdin
        # The pipe keeps the password off the command line. It stays open, and so tells of our death.
        with suppress(BrokenPipeError):
            self.process.stdin.write(self.orders.to_line())
        log.info("Started %s as process %d", seat.name, self.process.pid)

    @property
    def is_ready(self) -> bool:
        try:
            return time.time() - self.orders.ready_file.stat().st_mtime < READY_SECONDS
        except FileNotFoundError:
            return False

    def tend(self) -> None:
        if self._restart_at is not None:
            if time.monotonic() >= self._restart_at:
                self._restart_at = None
                self.restarts += 1
                self._start()
        elif self.process.poll() is not None:
            self._on_death()

    def _on_death(self) -> None:
        orders, code = self.orders, self.process.returncode
        assert self.process.stdin
        self.process.stdin.close()
        self._has_been_ready |= orders.ready_file.exists()
        orders.ready_file.unlink(missing_ok=True)
        cause = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
        if orders.refusal_file.exists():
            refusal = orders.refusal_file.read_text()
            orders.refusal_file.unlink()
            if not self._has_been_ready:
                raise HopperdError(refusal)
            cause = f"did not start ({refusal})"
        if time.monotonic() - self._started_at > SETTLED_SECONDS:
            self._delay = FIRST_DELAY_SECONDS
        log.warning("%s %s, and restarts in %g s", orders.seat.name, cause, self._delay)
        self._restart_at = time.monotonic() + self._delay
        self._delay = min(2 * self._delay, LONGEST_DELAY_SECONDS)

    def reap(self, deadline: float) -> None:
        try:
            self.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            log.warning("%s did not stop in time, and is killed", self.orders.seat.name)
            self.process.kill()
            self.process.wait()
        assert self.process.stdin
        self.process.stdin.close()
        self._seat_lock.close()


class Supervisor:
    def __init__(self) -> None:
        self.workers: list[Worker] = []

    def start(self, orders: Orders, seat_lock: IO[str]) -> None:
        self.workers.append(Worker(orders, seat_lock))

    def tend(self) -> None:
        """Call this a few times a second. It raises if a stage cannot be loaded at all."""
        for worker in self.workers:
            worker.tend()

    def stop(self) -> None:
        for worker in self.workers:
            worker.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for worker in self.workers:
            worker.reap(deadline)
