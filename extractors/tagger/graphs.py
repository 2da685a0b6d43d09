"""One network at run time: its two ONNX graphs, fed in batches of like length, with no PyTorch."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import onnxruntime

from ..labels import Floats
from .pieces import Pieces
from .windows import Window, batch_by_length, encoder_inputs, pad

SENTENCE_GRAPH = "sentences-{}.onnx"
EVENT_GRAPH = "events-{}.onnx"

# In pieces. The padding allowed is about what one more call would cost.
SENTENCE_BATCH, SENTENCE_PADDING = 320, 8
EVENT_BATCH, EVENT_PADDING = 1000, 25

Item = TypeVar("Item")
Result = TypeVar("Result")


class Encoded(NamedTuple):
    window: Window
    triggers: Floats
    """A row of probabilities for each word."""
    states: Floats
    """A row for each piece."""


class Question(NamedTuple):
    sentence: Encoded
    trigger_word: int
    type: int


class Answer(NamedTuple):
    roles: Floats
    """A row of probabilities for each word."""
    realis: Floats


class Graphs:
    def __init__(self, folder: Path, number: int, pieces: Pieces) -> None:
        self._pieces = pieces
        self._sentences = _session(folder / SENTENCE_GRAPH.format(number))
        self._events = _session(folder / EVENT_GRAPH.format(number))

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        lengths = [len(window.pieces) for window in windows]
        return _in_batches(self._encode, windows, batch_by_length(lengths, SENTENCE_BATCH, SENTENCE_PADDING))

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        lengths = [len(question.sentence.states) for question in questions]
        return _in_batches(self._answer, questions, batch_by_length(lengths, EVENT_BATCH, EVENT_PADDING))

    def _encode(self, windows: list[Window]) -> Iterable[Encoded]:
        scores, states = self._sentences.run(None, encoder_inputs(windows, self._pieces.vectors))
        for row, window in enumerate(windows):
            yield Encoded(window, np.exp(scores[row, window.first_pieces]), states[row, : len(window.pieces)])

    def _answer(self, questions: list[Question]) -> Iterable[Answer]:
        states = [question.sentence.states for question in questions]
        first_pieces = [question.sentence.window.first_pieces for question in questions]
        inputs = {
            "states": pad(states),
            "lengths": np.array([len(own) for own in states]),
            "triggers": np.array(
                [firsts[q.trigger_word] for firsts, q in zip(first_pieces, questions, strict=True)]
            ),
            "types": np.array([question.type for question in questions]),
        }
        roles, realis = self._events.run(None, inputs)
        for row, firsts in enumerate(first_pieces):
            yield Answer(np.exp(roles[row, firsts]), np.exp(realis[row]))


def _in_batches(
    run: Callable[[list[Item]], Iterable[Result]], items: Sequence[Item], batches: list[list[int]]
) -> list[Result]:
    results: dict[int, Result] = {}
    for batch in batches:
        results.update(zip(batch, run([items[at] for at in batch]), strict=True))
    return [results[at] for at in range(len(items))]


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Stages scale by processes, and idle worker threads would spin.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it plans anew for each shape, and few batches share one
    # That fusion's kernel would take a quarter of the time.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
