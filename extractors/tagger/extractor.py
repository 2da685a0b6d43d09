"""The tagger at run time: two ONNX graphs for each network, and no PyTorch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ...topics.annotations import Filler, Mention, Parse
from ...topics.records import Span
from ..bundle import Bundle, read_json, unreadable_model
from ..labels import OUTSIDE, Floats
from ..settings import ExtractionSettings
from .context import Reckoning, realis_in_context
from .pieces import Pieces
from .spec import TaggerSpec
from .windows import Integers, Window, batch_by_length, encoder_inputs, make_windows

SPEC = "spec.json"
TOKENIZER = "tokenizer.json"
SENTENCE_GRAPH = "sentences-{}.onnx"
EVENT_GRAPH = "events-{}.onnx"

NEVER_LAST = frozenset({"The", "the", "a", "an", "and", "or", "of", "for", "to", "in", "with", ",", "-"})
"""Words are labelled one by one, so an argument can break off after one of these."""
HINT_THRESHOLD = 0.08
"""Hints let the vote tell the tagger's "perhaps" from its "no"."""
FAINTEST_TRIGGER = 0.04
"""Where the first network finds no word likelier than this to be a trigger, no other is asked."""
BATCH_PIECES = 160
"""On one core, larger batches gain nothing and pad more."""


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

    def may_hold_events(self) -> bool:
        return bool(self.triggers[:, OUTSIDE].min() < 1 - FAINTEST_TRIGGER)


class Tagger:
    """Batches never mix documents: int8 scales are set per batch, so neighbours would change a result."""

    def __init__(self, folder: Path, spec: TaggerSpec | None = None, *, hints: bool = False) -> None:
        self.spec = spec or read_json(folder / SPEC, TaggerSpec)
        self.least_likely = HINT_THRESHOLD if hints else self.spec.trigger_threshold
        self.trigger_scheme = self.spec.trigger_scheme()
        self.role_scheme = self.spec.role_scheme()
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self.pieces = Pieces(folder)
            self.sentence_readers, self.event_readers = (
                [_session(folder / graph.format(number)) for number in range(self.spec.networks)]
                for graph in (SENTENCE_GRAPH, EVENT_GRAPH)
            )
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
        readings: dict[int, Reading] = {}
        for batch in batch_by_length([len(window.pieces) for window in windows], BATCH_PIECES):
            readings.update(zip(batch, self._read_batch([windows[at] for at in batch]), strict=True))
        return [readings[at] for at in range(len(windows))]

    def _read_batch(self, windows: list[Window]) -> list[Reading]:
        first, *others = self.sentence_readers
        padded = encoder_inputs(windows)
        inputs: dict[str, Floats | Integers] = {
            "vectors": self.pieces.vectors(padded.pop("pieces")),
            **padded,
        }
        scores, states = first.run(None, inputs)
        readings = [
            Reading(window, np.exp(own[window.first_pieces]), [])
            for window, own in zip(windows, scores, strict=True)
        ]
        rows = [row for row, reading in enumerate(readings) if reading.may_hold_events()]
        if not rows:
            return readings
        eventful, all_states = [readings[row] for row in rows], [states[rows]]
        for reader in others:
            scores, states = reader.run(None, {name: each[rows] for name, each in inputs.items()})
            all_states.append(states)
            for reading, own in zip(eventful, scores, strict=True):
                mean = reading.triggers
                mean += (np.exp(own[reading.window.first_pieces]) - mean) / len(all_states)
        self._add_events(eventful, all_states)
        return readings

    def _add_events(self, readings: list[Reading], all_states: list[Floats]) -> None:
        windows = [reading.window for reading in readings]
        found = [
            (row, words, name, confidence)
            for row, reading in enumerate(readings)
            for words, name, confidence in self.trigger_scheme.decode(reading.triggers, self.least_likely)
            if words[0] in reading.window.owned
        ]
        if not found:
            return
        rows = [row for row, *_ in found]
        inputs = {
            "lengths": np.array([len(windows[row].pieces) for row in rows]),
            "triggers": np.array([windows[row].first_pieces[words[0]] for row, words, *_ in found]),
            "types": np.array([self.spec.types.index(name) for _, _, name, _ in found]),
        }
        answers = [
            reader.run(None, {"states": states[rows], **inputs})
            for reader, states in zip(self.event_readers, all_states, strict=True)
        ]
        all_roles, all_realis = (np.exp(scores).mean(axis=0) for scores in zip(*answers, strict=True))
        for (row, words, name, confidence), roles, realis in zip(found, all_roles, all_realis, strict=True):
            readings[row].events.append(
                Found(words, name, confidence, roles[windows[row].first_pieces], realis)
            )


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Stages scale by processes, and idle worker threads would spin.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # That fusion's kernel would take a quarter of the time.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def load(bundle: Bundle, settings: ExtractionSettings) -> Tagger:
    is_alone = settings.profile == "fast" or settings.extractors == ["tagger"]
    folder = bundle.folder / "tagger"
    spec = read_json(folder / SPEC, TaggerSpec)
    if settings.profile == "fast":
        spec.networks = 1
    return Tagger(folder, spec, hints=not is_alone)
