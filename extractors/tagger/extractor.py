"""The tagger at run time: two ONNX graphs, and no PyTorch."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ...topics.annotations import Filler, Mention, Parse
from ...topics.records import Span
from ..bundle import Bundle, read_json, unreadable_model
from ..labels import Floats
from ..settings import ExtractionSettings
from .spec import TaggerSpec
from .windows import Window, batch_by_length, encoder_inputs, make_windows

SPEC = "spec.json"
TOKENIZER = "tokenizer.json"
SENTENCE_GRAPH = "sentences.onnx"
EVENT_GRAPH = "events.onnx"

BATCH_PIECES = 160
"""On one core, larger batches gain nothing and pad more."""


class Tagger:
    """Batches never mix documents: int8 scales are set per batch, so neighbours would change a result."""

    def __init__(self, folder: Path, spec: TaggerSpec | None = None) -> None:
        self.spec = spec or read_json(folder / SPEC, TaggerSpec)
        self.trigger_scheme = self.spec.trigger_scheme()
        self.role_scheme = self.spec.role_scheme()
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self.sentence_reader = _session(folder / SENTENCE_GRAPH)
            self.event_reader = _session(folder / EVENT_GRAPH)
        except Exception as error:  # both libraries raise plain subclasses of Exception
            raise unreadable_model(folder, error) from error
        # "[SEP]" in an article is text, not the encoder's mark.
        self.tokenizer.encode_special_tokens = True

    def extract(self, text: str, parse: Parse) -> list[Mention]:
        return self.tag(text, map(parse.span_of, parse.sentences))

    def tag(self, text: str, sentences: Iterable[Span]) -> list[Mention]:
        windows = make_windows(self.tokenizer, text, sentences)
        mentions: list[Mention] = []
        for batch in batch_by_length([len(window.pieces) for window in windows], BATCH_PIECES):
            mentions.extend(self._tag_batch([windows[at] for at in batch]))
        return sorted(mentions, key=lambda mention: (mention.trigger, mention.type))

    def _tag_batch(self, windows: list[Window]) -> Iterator[Mention]:
        trigger_scores, states = self.sentence_reader.run(None, encoder_inputs(windows))
        found = [
            (row, words, name, confidence)
            for row, window in enumerate(windows)
            for words, name, confidence in self.trigger_scheme.decode(
                np.exp(trigger_scores[row, window.first_pieces]), self.spec.trigger_threshold
            )
            if words[0] in window.owned
        ]
        if not found:
            return
        role_scores, realis_scores = self.event_reader.run(
            None,
            {
                "states": states[[row for row, *_ in found]],
                "lengths": np.array([len(windows[row].pieces) for row, *_ in found]),
                "triggers": np.array([windows[row].first_pieces[words[0]] for row, words, *_ in found]),
                "types": np.array([self.spec.types.index(name) for _, _, name, _ in found]),
            },
        )
        for (row, words, name, confidence), roles, realis in zip(
            found, role_scores, realis_scores, strict=True
        ):
            yield Mention(
                trigger=windows[row].span_of(words),
                type=name,
                realis=self.spec.realis[realis.argmax()] if self.spec.realis else None,
                arguments=self._fillers(windows[row], roles),
                confidence=confidence,
            )

    def _fillers(self, window: Window, role_scores: Floats) -> list[Filler]:
        spans = self.role_scheme.decode(
            np.exp(role_scores[window.first_pieces]), self.spec.argument_threshold
        )
        return [Filler(role, window.span_of(words), confidence) for words, role, confidence in spans]


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Stages scale by processes, and idle worker threads would spin.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def load(bundle: Bundle, settings: ExtractionSettings) -> Tagger:
    return Tagger(bundle.folder / "tagger")
