"""The contract that every extractor keeps, and where each one's code is.

An extractor NAME is a package with two modules, imported only when needed:

- `NAME/extractor.py` has `load(bundle, settings) -> Extractor`, which reads `bundle.folder / NAME`;
- `NAME/train.py` has `train(job, folder) -> None`, which writes that folder.
"""

from importlib import import_module
from typing import Protocol

from ..topics.annotations import Mention, Parse
from ..topics.errors import HopperdError
from .bundle import Bundle
from .settings import ExtractionSettings

EXTRACTORS = ("tagger", "evento", "nomevent", "newsspike", "lti1", "lti2")
"""In order of precedence: where votes differ and nothing else decides, the earlier one wins."""
TRIGGERS_ONLY = ("lti1", "lti2")
"""These never give arguments, so their silence on one is no vote against it."""


class Extractor(Protocol):
    def extract(self, text: str, parse: Parse) -> list[Mention]:
        """The mentions in one document, with realis and confidence.

        The result depends on that document alone, and time grows in proportion to its length.
        """
        ...


def chosen_extractors(bundle: Bundle, settings: ExtractionSettings) -> list[str]:
    held = bundle.manifest.extractors
    fast = settings.profile == "fast"
    wanted = settings.extractors or (["tagger"] if fast else held)
    for name in wanted:
        if fast and name != "tagger":
            raise HopperdError(
                f"The fast profile has no parser, which {name} needs: choose one or the other."
            )
        if name not in held:
            raise HopperdError(f"The models hold no extractor {name!r}: choose from {', '.join(held)}.")
    return [name for name in EXTRACTORS if name in wanted]


def load_extractor(name: str, bundle: Bundle, settings: ExtractionSettings) -> Extractor:
    extractor: Extractor = import_module(f".{name}.extractor", __package__).load(bundle, settings)
    return extractor
