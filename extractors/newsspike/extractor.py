"""NewsSpike at run time."""

from collections.abc import Iterator
from itertools import groupby

from ...topics.annotations import Filler, Mention, Parse
from ..bundle import Bundle, read_json
from ..lexicon import open_lexicon
from ..linear.realis import RealisClassifier
from ..linear.weights import Weights, softmax
from ..settings import ExtractionSettings
from .model import SPEC, WEIGHTS, Spec, tuple_rows
from .tuples import open_tuples

THRESHOLD = 0.5


class NewsSpike:
    def __init__(self, bundle: Bundle) -> None:
        folder = bundle.folder / "newsspike"
        self._spec = read_json(folder / SPEC, Spec)
        self._weights = Weights.load(folder / WEIGHTS)
        self._lexicon = open_lexicon(bundle.folder)
        self._realis = RealisClassifier(bundle.folder, bundle.ontology)

    def extract(self, text: str, parse: Parse) -> list[Mention]:
        return self._realis.label(parse, list(self._mentions(parse)))

    def _mentions(self, parse: Parse) -> Iterator[Mention]:
        """The tuples of one trigger are judged together, and give one mention with all their arguments."""
        tuples = list(open_tuples(parse, self._lexicon, only=self._spec.roles))
        probabilities = softmax(self._weights.score(tuple_rows(tuples)))[:, 1:]
        for trigger, group in groupby(range(len(tuples)), key=lambda row: tuples[row].trigger):
            rows = list(group)
            by_type = probabilities[rows].mean(axis=0)
            event_type, confidence = self._spec.types[by_type.argmax()], float(by_type.max())
            roles = self._spec.roles[tuples[rows[0]].predicate].get(event_type)
            if roles is None or confidence < THRESHOLD:
                continue
            arguments = (argument for row in rows for argument in (tuples[row].first, tuples[row].second))
            fillers = {
                Filler(roles[argument.slot], parse.span_of(argument.tokens), confidence)
                for argument in arguments
                if argument.slot in roles
            }
            yield Mention(
                trigger=parse.span_of(trigger),
                type=event_type,
                arguments=sorted(fillers, key=lambda filler: (filler.span, filler.role)),
                confidence=confidence,
            )


def load(bundle: Bundle, settings: ExtractionSettings) -> NewsSpike:
    return NewsSpike(bundle)
