"""The pipeline that every feature-based extractor is: triggers, then arguments if it has any, then realis."""

from collections.abc import Callable

from ...topics.annotations import Mention, Parse
from ..bundle import Bundle
from ..lexicon import open_lexicon
from .arguments import ArgumentModel
from .features import Columns
from .realis import RealisClassifier


class LinearExtractor:
    def __init__(
        self,
        bundle: Bundle,
        find_triggers: Callable[[Columns], list[Mention]],
        arguments: ArgumentModel | None = None,
    ) -> None:
        self._lexicon = open_lexicon(bundle.folder)
        self._find_triggers = find_triggers
        self._arguments = arguments
        self._realis = RealisClassifier(bundle.folder, bundle.ontology)

    def extract(self, text: str, parse: Parse) -> list[Mention]:
        columns = Columns(parse, self._lexicon)
        mentions = self._find_triggers(columns)
        if self._arguments:
            mentions = self._arguments.fill(columns, mentions)
        return self._realis.label(parse, mentions)
