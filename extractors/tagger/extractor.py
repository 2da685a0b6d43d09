"""Loads the tagger of the chosen profile."""

from ..bundle import Bundle
from ..registry import Extractor
from ..settings import ExtractionSettings
from .fast import FastTagger
from .model import Tagger


def load(bundle: Bundle, settings: ExtractionSettings) -> Extractor:
    folder = bundle.folder / "tagger"
    if settings.profile == "fast":
        return FastTagger(folder)
    return Tagger(folder, hints=settings.extractors != ["tagger"])
