"""The fast profile's tagger: the first network alone, on the sentences that have a cue."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ...topics.annotations import Mention, Parse
from ..bundle import read_json
from .model import SPEC, Tagger
from .spec import TaggerSpec

FAST_SPEC = "fast.json"
OPENING_SENTENCES = 2
"""Always read: they hold a story's main event, however it is worded."""


class FastSpec(Struct):
    trigger_threshold: float
    argument_threshold: float
    temperature: float = 1.0
    """Divides the log odds. With no vote to temper it, a network is surer than it is right."""
    cues: list[str] | None = None
    """Lower-case words, and pairs of words, that often hold a trigger. None has every sentence read."""


class FastTagger:
    def __init__(self, folder: Path, fast: FastSpec | None = None) -> None:
        spec = read_json(folder / SPEC, TaggerSpec)
        if not fast and (folder / FAST_SPEC).exists():
            fast = read_json(folder / FAST_SPEC, FastSpec)
        fast = fast or FastSpec(spec.trigger_threshold, spec.argument_threshold)
        self._temperature = fast.temperature
        self._cues = None if fast.cues is None else frozenset(fast.cues)
        spec.networks = 1
        spec.trigger_threshold, spec.argument_threshold = fast.trigger_threshold, fast.argument_threshold
        self._tagger = Tagger(folder, spec)

    def extract(self, text: str, parse: Parse) -> list[Mention]:
        sentences = cued_sentences(parse, self._cues)
        return [
            replace(mention, confidence=tempered(mention.confidence, self._temperature))
            for mention in self._tagger.tag(text, map(parse.span_of, sentences))
        ]


def cued_sentences(parse: Parse, cues: frozenset[str] | None) -> list[range]:
    """`parse` is the fast profile's, where a lemma is the word in lower case."""
    return [
        sentence
        for number, sentence in enumerate(parse.sentences)
        if cues is None
        or number < OPENING_SENTENCES
        or parse.pos[sentence[-1]] != "PUNCT"  # a headline, whose present tense the cues know poorly
        or not cues.isdisjoint(words_and_pairs(parse.lemmas[sentence.start : sentence.stop]))
    ]


def words_and_pairs(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def tempered(probability: float, temperature: float) -> float:
    yes, no = (float(share ** (1 / temperature)) for share in (probability, 1 - probability))
    return yes / (yes + no)
