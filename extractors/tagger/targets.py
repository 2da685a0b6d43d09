"""Labelled documents become the windows and label distributions that the network learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...topics.annotations import Mention
from ...topics.records import Span
from ..labelled import Labelled
from ..labels import Scheme
from .spec import TaggerSpec
from .windows import Window, make_windows

Shares = NDArray[np.float16]
"""A distribution in the last axis: certain from a corpus, soft from a teacher, zero if unknown."""


@dataclass(frozen=True)
class EventTarget:
    trigger_word: int
    type: int
    realis: Shares
    roles: Shares
    """A row for each word."""


@dataclass(frozen=True)
class Target:
    window: Window
    triggers: Shares
    """A row for each word."""
    events: list[EventTarget]
    by_other: bool = False
    """Labelled apart from the corpus."""


def make_targets(
    examples: Sequence[Labelled], tokenizer: Tokenizer, spec: TaggerSpec, *, by_other: bool = False
) -> Iterator[Target]:
    trigger_scheme, role_scheme = spec.trigger_scheme(), spec.role_scheme()
    for example in examples:
        for window in make_windows(tokenizer, example.text, example.sentences or [(0, len(example.text))]):
            start, end = window.span_of(range(len(window.words)))
            events = [event for event in example.events if start <= event.trigger[0] < end]
            yield Target(
                window,
                _label_rows(window, trigger_scheme, [(event.trigger, event.type) for event in events]),
                list(_event_targets(window, events, spec, role_scheme)),
                by_other,
            )


def _event_targets(
    window: Window, events: list[Mention], spec: TaggerSpec, role_scheme: Scheme
) -> Iterator[EventTarget]:
    for event in events:
        words = window.words_in(event.trigger)
        if words and words[0] in window.owned:
            yield EventTarget(
                trigger_word=words[0],
                type=spec.types.index(event.type),
                realis=np.array([name == event.realis for name in spec.realis] or [False], np.float16),
                roles=_label_rows(
                    window, role_scheme, [(filler.span, filler.role) for filler in event.arguments]
                ),
            )


def _label_rows(window: Window, scheme: Scheme, named: list[tuple[Span, str]]) -> Shares:
    labels = scheme.encode(len(window.words), [(window.words_in(span), name) for span, name in named])
    return np.eye(len(scheme), dtype=np.float16)[labels]
