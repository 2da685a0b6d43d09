"""Runs the work on a document, so that one which raises, hangs or kills its process stops nothing else."""

import asyncio
import faulthandler
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from ..topics.errors import RejectedDocumentError

MAX_DEATHS = 3
REMEMBERED_DOCUMENTS = 32
USUAL_CHARACTERS = 20_000
"""A longer document gets more time in proportion."""

T = TypeVar("T")

log = logging.getLogger(__name__)


class Notes(msgspec.Struct):
    """Written before the work and again after it, so that a death in between is on record."""

    format: int
    deaths: dict[str, tuple[int, bool]]
    """By document: how often it was in hand when the process died, and whether the last was a hang."""
    in_hand: str | None = None


class Guard:
    def __init__(self, folder: Path, document_seconds: float) -> None:
        self._document_seconds = document_seconds
        self._thread = ThreadPoolExecutor(max_workers=1)
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "in-flight.json"
        path.touch()
        self._file = path.open("r+b", buffering=0)
        self._notes = Notes(1, {})
        with suppress(msgspec.DecodeError):
            self._notes = msgspec.json.decode(self._file.readall(), type=Notes)
        self._hang_report = (folder / "hang.txt").open("a+")
        self._count_last_death()

    @property
    def is_busy(self) -> bool:
        return self._notes.in_hand is not None

    async def run(self, name: str, characters: int, work: Callable[[], T]) -> T:
        """Run `work` off the event loop. A fault of the document is a `RejectedDocumentError`."""
        deaths, hung = self._notes.deaths.get(name, (0, False))
        seconds = self._document_seconds * max(1, characters / USUAL_CHARACTERS)
        if deaths >= MAX_DEATHS:
            if hung:
                raise RejectedDocumentError("timeout", f"No result in {seconds:g} s, after {deaths} tries.")
            raise RejectedDocumentError("crash", f"The process died {deaths} times on this document.")
        self._note(name)
        # A thread cannot be stopped, and may hold the GIL. This timer needs no GIL to end the process.
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._hang_report)
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, _blaming, work)
        except MemoryError:
            raise  # it counts as a death, as it would if the kernel had noticed first
        except Exception:
            self.release()
            raise
        self._notes.deaths.pop(name, None)
        self.release()
        return result

    def release(self) -> None:
        """Whatever happens to the process now is no fault of the document."""
        faulthandler.cancel_dump_traceback_later()
        self._note(None)

    def _count_last_death(self) -> None:
        self._hang_report.seek(0)
        if report := self._hang_report.read():
            working = [thread for thread in report.split("\n\n") if _blaming.__name__ in thread]
            log.warning("The last process ran out of time on a document.\n%s", "".join(working))
            self._hang_report.truncate(0)
        if name := self._notes.in_hand:
            deaths = self._notes.deaths
            deaths[name] = deaths.pop(name, (0, False))[0] + 1, bool(report)
            self._notes.deaths = dict(list(deaths.items())[-REMEMBERED_DOCUMENTS:])
            self._note(None)

    def _note(self, in_hand: str | None) -> None:
        self._notes.in_hand = in_hand
        # In place, with spaces over any old tail: truncating or renaming makes ext4 flush to disk.
        size = self._file.tell()
        self._file.seek(0)
        self._file.write(msgspec.json.encode(self._notes).ljust(size))


def _blaming(work: Callable[[], T]) -> T:
    try:
        return work()
    except (RejectedDocumentError, MemoryError):
        raise
    except Exception as error:
        log.exception("A document raised an error")
        raise RejectedDocumentError("error", ascii(error)) from error
