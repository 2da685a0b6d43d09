"""Extracts the events of pasted text: one text at a time, with models that load on first use."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from ...extractors.registry import chosen_extractors
from ...extractors.settings import ExtractionSettings
from ...topics.errors import HopperdError
from ...topics.records import Document
from .article import Article

if TYPE_CHECKING:
    from ...extractors.pipeline import Pipeline


class BusyError(HopperdError):
    pass


class PasteExtractor:
    def __init__(self, settings: ExtractionSettings) -> None:
        self._settings = settings
        self._thread = ThreadPoolExecutor(1)
        self._job: Future[Article] | None = None

    async def extract(self, document: Document) -> Article:
        """Raises BusyError at once rather than queue, and HopperdError if the models are unusable."""
        if self._job and not self._job.done():
            raise BusyError("Another text is being read: try again in a few seconds.")
        self._job = self._thread.submit(self._article, document)
        return await asyncio.wrap_future(self._job)

    def _article(self, document: Document) -> Article:
        events, hoppers = self._pipeline.process(document)
        return Article(events, hoppers, chosen_extractors(self._pipeline.bundle, self._settings))

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from ...extractors.pipeline import Pipeline

        return Pipeline(self._settings)
