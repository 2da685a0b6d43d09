"""Extraction without a broker: the same steps that the daemon's stages run, in one process."""

from collections.abc import Mapping
from typing import Any

from ..topics.admission import admit
from ..topics.annotations import Parse
from ..topics.records import Document, EventsRecord, HoppersRecord
from .assemble import Assembler
from .bundle import Bundle
from .preprocess import load_preprocessor
from .registry import chosen_extractors, load_extractor
from .settings import ExtractionSettings
from .vote.align import Votes


class Pipeline:
    """Loads the models once. One instance serves one thread at a time.

    Raises HopperdError if the models or the settings are unusable.
    """

    def __init__(self, settings: ExtractionSettings | None = None) -> None:
        self.settings = settings = settings or ExtractionSettings()
        self.bundle = bundle = Bundle.open(settings.models)
        names = chosen_extractors(bundle, settings)
        self._assembler = Assembler(bundle, settings)
        self._extractors = {name: load_extractor(name, bundle, settings) for name in names}
        self._preprocessor = load_preprocessor(settings)

    def extract(self, document: str | Mapping[str, Any]) -> EventsRecord:
        """The events in a text, or in a mapping with a raw document's fields.

        Raises RejectedDocumentError for what the daemon would send to `dead`.
        """
        return self.events(self.admit(document))

    def admit(self, document: str | Mapping[str, Any]) -> Document:
        raw = {"text": document} if isinstance(document, str) else document
        return admit(raw, max_text_bytes=self.settings.max_text_bytes)

    def process(self, document: Document) -> tuple[EventsRecord, HoppersRecord]:
        return self._assembler.assemble(document, *self._read(document.text))

    def events(self, document: Document) -> EventsRecord:
        """The first record of `process`, without the work of the second."""
        return self._assembler.events(document, *self._read(document.text))

    def _read(self, text: str) -> tuple[Parse, Votes]:
        parse = self._preprocessor.parse(text)
        return parse, {name: extractor.extract(text, parse) for name, extractor in self._extractors.items()}
