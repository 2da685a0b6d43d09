"""Labelled documents become the windows and label rows that the network learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from ...topics.annotations import Mention
from ...topics.records import Span
from ..labels import Scheme
from ..training.job import Example
from .spec import TaggerSpec
from .windows import Window, make_windows

IGNORED = -100
"""PyTorch's mark for a position without a loss."""


@dataclass(frozen=True)
class EventTarget:
    trigger_piece: int
    type: int
    realis: int
    roles: list[int]


@dataclass(frozen=True)
class Target:
    window: Window
    triggers: list[int]
    events: list[EventTarget]


def make_targets(examples: Sequence[Example], tokenizer: Tokenizer, spec: TaggerSpec) -> Iterator[Target]:
    trigger_scheme, role_scheme = spec.trigger_scheme(), spec.role_scheme()
    for example in examples:
        sentences = example.sentences or map(example.parse.span_of, example.parse.sentences)
        for window in make_windows(tokenizer, example.text, sentences):
            start, end = window.span_of(range(len(window.words)))
            events = [event for event in example.events if start <= event.trigger[0] < end]
            yield Target(
                window,
                _label_row(window, trigger_scheme, [(event.trigger, event.type) for event in events]),
                list(_event_targets(window, events, spec, role_scheme)),
            )


def _event_targets(
    window: Window, events: list[Mention], spec: TaggerSpec, role_scheme: Scheme
) -> Iterator[EventTarget]:
    for event in events:
        words = window.words_in(event.trigger)
        if words and words[0] in window.owned:
            yield EventTarget(
                trigger_piece=window.first_pieces[words[0]],
                type=spec.types.index(event.type),
                realis=spec.realis.index(event.realis) if event.realis in spec.realis else IGNORED,
                roles=_label_row(
                    window, role_scheme, [(filler.span, filler.role) for filler in event.arguments]
                ),
            )


def _label_row(window: Window, scheme: Scheme, named: list[tuple[Span, str]]) -> list[int]:
    labels = scheme.encode(len(window.words), [(window.words_in(span), name) for span, name in named])
    row = [IGNORED] * len(window.pieces)
    for piece, label in zip(window.first_pieces, labels, strict=True):
        row[piece] = label
    return row
