"""The tagger at run time: its networks' probabilities become mentions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ...topics.annotations import Filler, Mention, Parse
from ...topics.records import Span
from ..bundle import read_json, unreadable_model
from ..labels import OUTSIDE, Floats
from .context import Reckoning, realis_in_context
from .graphs import Encoded, Graphs, Question
from .pieces import Pieces
from .spec import TaggerSpec
from .windows import Window, make_windows

SPEC = "spec.json"
TOKENIZER = "tokenizer.json"

NEVER_LAST = frozenset({"The", "the", "a", "an", "and", "or", "of", "for", "to", "in", "with", ",", "-"})
"""Words are labelled one by one, so an argument can break off after one of these."""
HINT_THRESHOLD = 0.08
"""Hints let the vote tell the tagger's "perhaps" from its "no"."""
FAINTEST_TRIGGER = 0.04
"""Where the first network finds no word likelier than this to be a trigger, no other is asked."""
WINDOWS_IN_HAND = 256
"""Their states are kept until their events are read, so this bounds the memory of a long document."""


@dataclass(frozen=True)
class Found:
    words: range
    type: str
    confidence: float
    roles: Floats
    """A row of probabilities for each word of the window."""
    realis: Floats


@dataclass(frozen=True)
class Reading:
    window: Window
    triggers: Floats
    """A row of probabilities for each word."""
    events: list[Found]


class Tagger:
    """Batches never mix documents: int8 scales are set per batch, so neighbours would change a result."""

    def __init__(self, folder: Path, spec: TaggerSpec | None = None, *, hints: bool = False) -> None:
        self.spec = spec or read_json(folder / SPEC, TaggerSpec)
        self.least_likely = HINT_THRESHOLD if hints else self.spec.trigger_threshold
        self.trigger_scheme = self.spec.trigger_scheme()
        self.role_scheme = self.spec.role_scheme()
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            pieces = Pieces(folder)
            self.networks = [Graphs(folder, number, pieces) for number in range(self.spec.networks)]
        except Exception as error:  # the tokenizer and ONNX Runtime raise plain subclasses of Exception
            raise unreadable_model(folder, error) from error
        # "[SEP]" in an article is text, not the encoder's mark.
        self.tokenizer.encode_special_tokens = True

    def extract(self, text: str, parse: Parse) -> list[Mention]:
        return self.tag(text, map(parse.span_of, parse.sentences))

    def tag(self, text: str, sentences: Iterable[Span]) -> list[Mention]:
        readings = self.read(make_windows(self.tokenizer, text, sentences))
        events = [(reading.window, found) for reading in readings for found in reading.events]
        reckonings = [
            Reckoning(text[slice(*window.span_of(found.words))], found.type, found.confidence, found.realis)
            for window, found in events
        ]
        mentions = [
            Mention(
                trigger=window.span_of(found.words),
                type=found.type,
                realis=self.spec.realis[realis] if self.spec.realis else None,
                arguments=list(self._fillers(text, window, found.roles)),
                confidence=found.confidence,
                hint=found.confidence <= self.spec.trigger_threshold,
            )
            for (window, found), realis in zip(events, realis_in_context(reckonings), strict=True)
        ]
        return sorted(mentions, key=lambda mention: (mention.trigger, mention.type))

    def _fillers(self, text: str, window: Window, roles: Floats) -> Iterator[Filler]:
        for words, role, confidence in self.role_scheme.decode(roles, self.spec.argument_threshold):
            while words and text[slice(*window.words[words[-1]])] in NEVER_LAST:
                words = words[:-1]
            if words:
                yield Filler(role, window.span_of(words), confidence)

    def read(self, windows: Sequence[Window]) -> list[Reading]:
        """The networks' mean probabilities for each of `windows`."""
        return [
            reading
            for start in range(0, len(windows), WINDOWS_IN_HAND)
            for reading in self._read_together(windows[start : start + WINDOWS_IN_HAND])
        ]

    def _read_together(self, windows: Sequence[Window]) -> list[Reading]:
        first, *others = self.networks
        passes = [[encoded] for encoded in first.encode(windows)]
        eventful = [own for own in passes if _may_hold_events(own[0])]
        for network in others:
            for own, encoded in zip(
                eventful, network.encode([own[0].window for own in eventful]), strict=True
            ):
                own.append(encoded)
        readings = [Reading(own[0].window, _mean([each.triggers for each in own]), []) for own in passes]
        self._add_events(readings, passes)
        return readings

    def _add_events(self, readings: list[Reading], passes: list[list[Encoded]]) -> None:
        triggers = [
            (at, words, name, confidence)
            for at, reading in enumerate(readings)
            if _may_hold_events(passes[at][0])
            for words, name, confidence in self.trigger_scheme.decode(reading.triggers, self.least_likely)
            if words[0] in reading.window.owned
        ]
        asked = [(passes[at], words[0], self.spec.types.index(name)) for at, words, name, _ in triggers]
        answers = [
            network.answer([Question(own[number], word, type) for own, word, type in asked])
            for number, network in enumerate(self.networks)
        ]
        for (at, words, name, confidence), *each in zip(triggers, *answers, strict=True):
            roles, realis = map(_mean, zip(*each, strict=True))
            readings[at].events.append(Found(words, name, confidence, roles, realis))


def _may_hold_events(sentence: Encoded) -> bool:
    return bool(sentence.triggers[:, OUTSIDE].min() < 1 - FAINTEST_TRIGGER)


def _mean(arrays: Sequence[Floats]) -> Floats:
    mean: Floats = np.add.reduce(arrays) / len(arrays)
    return mean
