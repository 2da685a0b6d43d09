"""Sentences become windows of word pieces that fit the encoder, and batches of those."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...topics.records import Span
from ..labels import Floats

WINDOW_PIECES = 160
CONTEXT_PIECES = 40
"""A window of a longer sentence sees at least this much on each side of the words it answers for."""

# Glued to a word, a pictograph would turn the whole word into an unknown piece.
PICTOGRAPHS = re.compile("[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]")
COMBINING_MARKS = re.compile("[\u0300-\u036f]+")

UNKNOWN_CASE, LOWER, CAPITAL, UPPER = CASES = range(4)

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Window:
    pieces: list[int]
    """Piece ids, between the encoder's opening and closing marks."""
    cases: list[int]
    """For each piece, the case of the word that it starts, which an uncased encoder would not see."""
    first_pieces: list[int]
    """For each word, where it starts in `pieces`."""
    words: list[Span]
    owned: range
    """The words whose triggers are this window's to find. Each word has exactly one such window."""

    def span_of(self, words: range) -> Span:
        return self.words[words[0]][0], self.words[words[-1]][1]

    def words_in(self, span: Span) -> range:
        inside = [at for at, (start, end) in enumerate(self.words) if start < span[1] and end > span[0]]
        return range(inside[0], inside[-1] + 1) if inside else range(0)


def make_windows(tokenizer: Tokenizer, text: str, sentences: Iterable[Span]) -> list[Window]:
    text = PICTOGRAPHS.sub(" ", text)
    return [window for sentence in sentences for window in _sentence_windows(tokenizer, text, sentence)]


def _sentence_windows(tokenizer: Tokenizer, text: str, sentence: Span) -> Iterator[Window]:
    offset, own_text = sentence[0], text[slice(*sentence)]
    encoding = tokenizer.encode(own_text)
    opening, *pieces, closing = encoding.ids
    numbers, spans = encoding.word_ids, encoding.offsets[1:-1]
    firsts = [at for at in range(len(pieces)) if numbers[at + 1] != numbers[at]]
    words = [
        (offset + spans[first][0], offset + spans[stop - 1][1])
        for first, stop in pairwise([*firsts, len(pieces)])
    ]
    if COMBINING_MARKS.search(own_text):
        words = [(start, _past_marks(text, end)) for start, end in words]
    cases = [UNKNOWN_CASE] * len(pieces)
    for first, case in zip(firsts, _cases([text[start:end] for start, end in words]), strict=True):
        cases[first] = case

    for seen, owned in _cut(len(pieces)):
        start, own_start, own_stop, stop = (
            bisect_left(firsts, piece) for piece in (seen.start, owned.start, owned.stop, seen.stop)
        )
        if own_stop > own_start:
            yield Window(
                pieces=[opening, *pieces[seen.start : seen.stop], closing],
                cases=[UNKNOWN_CASE, *cases[seen.start : seen.stop], UNKNOWN_CASE],
                first_pieces=[first - seen.start + 1 for first in firsts[start:stop]],
                words=words[start:stop],
                owned=range(own_start - start, own_stop - start),
            )


def _cases(words: list[str]) -> list[int]:
    """In a shouted or title-cased headline, capitals say nothing."""
    cases = [(UPPER if word.isupper() else CAPITAL) if word[:1].isupper() else LOWER for word in words]
    long = [case for word, case in zip(words, cases, strict=True) if len(word) > 3 and word.isalpha()]
    return cases if 6 * long.count(LOWER) > len(long) else [UNKNOWN_CASE] * len(words)


def _past_marks(text: str, end: int) -> int:
    """The tokenizer strips accents, and so leaves a word's last combining mark outside it."""
    marks = COMBINING_MARKS.match(text, end)
    return marks.end() if marks else end


def _cut(length: int) -> Iterator[tuple[range, range]]:
    """The pieces that each window sees, and those that it owns."""
    done = 0
    while done < length:
        start = max(0, done - CONTEXT_PIECES)
        stop = min(length, start + WINDOW_PIECES)
        owned_stop = stop if stop == length else stop - CONTEXT_PIECES
        yield range(start, stop), range(done, owned_stop)
        done = owned_stop


def batch_by_length(lengths: Sequence[int], budget: int, most_padding: float = inf) -> list[list[int]]:
    """Positions in `lengths`, grouped with others of like length so that no padded batch passes `budget`."""
    batches: list[list[int]] = []
    filled = 0
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        filled += lengths[at]
        if not batches or (len(batches[-1]) + 1) * lengths[at] > min(budget, filled + most_padding):
            batches.append([])
            filled = lengths[at]
        batches[-1].append(at)
    return batches


def pad(rows: Sequence[list[int] | Floats]) -> NDArray[Any]:
    """One array, with zeros after each of the shorter rows."""
    first = np.asarray(rows[0])
    padded = np.zeros((len(rows), max(map(len, rows)), *first.shape[1:]), first.dtype)
    for at, row in enumerate(rows):
        padded[at, : len(row)] = row
    return padded


def encoder_inputs(
    windows: Sequence[Window], vectors_of: Callable[[Integers], Floats]
) -> dict[str, NDArray[Any]]:
    """Pieces are looked up outside the encoder, so that several networks can share one table."""
    return {
        "vectors": vectors_of(pad([window.pieces for window in windows])),
        "cases": pad([window.cases for window in windows]),
        "mask": pad([[1] * len(window.pieces) for window in windows]),
    }
