"""Runs the pipeline over many documents, on every core once there is enough work to repay their start."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import lru_cache, partial
from queue import Queue
from typing import TypeVar

from ..extractors.pipeline import Pipeline
from ..extractors.settings import ExtractionSettings
from ..topics.errors import HopperdError
from ..topics.records import Document
from ..topics.sources import BadRecord, Entry

LARGE_INPUT_BYTES = 100_000
"""About the text that one core gets through while another loads the models."""
QUEUED_PER_WORKER = 4

Result = TypeVar("Result")
Work = Callable[[Pipeline, Document], Result]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def extract_in_order(
    entries: Iterator[Entry],
    settings: ExtractionSettings,
    work: Work[Result],
    workers: int,
    input_bytes: int | None,
) -> Iterator[tuple[Entry, Result | BadRecord]]:
    """Each outcome comes as soon as those before it have, and reading keeps only a few documents ahead."""
    extract = partial(_extract, settings.model_dump_json(), work)
    if workers == 1 or (input_bytes or 0) < LARGE_INPUT_BYTES:
        # A pipe or a packed file may still turn out to be large.
        done = 0
        for entry in entries:
            yield entry, extract(entry)
            done += len(entry.document.text)
            if workers > 1 and done > LARGE_INPUT_BYTES:
                _pipeline.cache_clear()
                gc.unfreeze()
                break
        else:
            return
    try:
        yield from _extract_in_workers(entries, extract, workers)
    except BrokenExecutor as error:
        raise HopperdError(
            "A worker process died, perhaps for lack of memory: try again with fewer --workers."
        ) from error


def _extract_in_workers(
    entries: Iterator[Entry], extract: Callable[[Entry], Result], workers: int
) -> Iterator[tuple[Entry, Result]]:
    jobs: Queue[tuple[Entry, Callable[[], Result]] | Exception | None] = Queue(QUEUED_PER_WORKER * workers)
    # Not forked: this process has threads, and perhaps ONNX Runtime's.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)

    def submit_all() -> None:
        try:
            for entry in entries:
                jobs.put((entry, pool.submit(extract, entry).result))
            jobs.put(None)
        except Exception as error:
            jobs.put(error)

    # In a thread, so that finished results do not wait for a slow pipe's next document.
    threading.Thread(target=submit_all, daemon=True).start()
    try:
        while (job := jobs.get()) is not None:
            if isinstance(job, Exception):
                raise job
            entry, outcome = job
            yield entry, outcome()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@lru_cache(maxsize=1)
def _pipeline(settings_json: str) -> Pipeline:
    # The models stay for good, so no collection need walk them: not while they load, nor at the exit.
    gc.disable()
    try:
        return Pipeline(ExtractionSettings.model_validate_json(settings_json))
    finally:
        gc.freeze()
        gc.enable()


def _extract(settings_json: str, work: Work[Result], entry: Entry) -> Result | BadRecord:
    pipeline = _pipeline(settings_json)
    try:
        return work(pipeline, entry.document)
    except Exception as error:  # as in the daemon, one document's fault does not stop the rest
        return BadRecord(entry.place, "failed", f"Extraction failed ({error!r:.200}): please report this.")
