"""Sentences become windows of word pieces that fit the encoder, and batches of those."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...topics.records import Span

WINDOW_PIECES = 160
CONTEXT_PIECES = 40
"""A window of a longer sentence sees at least this much on each side of the words it answers for."""

# Glued to a word, a pictograph would turn the whole word into an unknown piece.
PICTOGRAPHS = re.compile("[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]")
COMBINING_MARKS = re.compile("[\u0300-\u036f]*")

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Window:
    pieces: list[int]
    """Piece ids, between the encoder's opening and closing marks."""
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
    offset = sentence[0]
    encoding = tokenizer.encode(text[offset : sentence[1]])
    opening, *pieces, closing = encoding.ids
    word_at: dict[int, Span] = {}
    first, previous_word = 0, None
    for at, (word, (start, end)) in enumerate(
        zip(encoding.word_ids[1:-1], encoding.offsets[1:-1], strict=True)
    ):
        if word != previous_word:
            first, previous_word = at, word
            word_at[first] = (offset + start, offset + end)
        else:
            word_at[first] = (word_at[first][0], offset + end)
    if not text.isascii():
        word_at = {at: (start, _past_marks(text, end)) for at, (start, end) in word_at.items()}

    for seen, owned in _cut(len(pieces)):
        firsts = [at for at in seen if at in word_at]
        before = sum(at < owned.start for at in firsts)
        count = sum(at in owned for at in firsts)
        if count:
            yield Window(
                pieces=[opening, *pieces[seen.start : seen.stop], closing],
                first_pieces=[at - seen.start + 1 for at in firsts],
                words=[word_at[at] for at in firsts],
                owned=range(before, before + count),
            )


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


def batch_by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Positions in `lengths`, grouped with others of like length so that no padded batch passes `budget`."""
    batches: list[list[int]] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[at] > budget:
            batches.append([])
        batches[-1].append(at)
    return batches


def pad(rows: Sequence[Sequence[int]], filler: int = 0) -> Integers:
    padded = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for at, row in enumerate(rows):
        padded[at, : len(row)] = row
    return padded


def encoder_inputs(windows: Sequence[Window]) -> dict[str, Integers]:
    return {
        "pieces": pad([window.pieces for window in windows]),
        "mask": pad([[1] * len(window.pieces) for window in windows]),
    }
