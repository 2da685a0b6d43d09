"""Evento's entity extractor: the spans that it tries, and the paper's Table 2."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from msgspec import Struct

from ...topics.annotations import ROOT, Parse
from ..linear.arguments import Entities
from ..linear.features import Columns, word_shape
from ..linear.weights import BIAS, Rows, Weights
from .segments import best_segments

T = TypeVar("T", str, tuple[str, str])

LONGEST = 8
RAREST_SHAPE = 5e-4
"""Of all entities, the share that must have a span's shape for such spans to be tried."""

PHRASE_TYPES = {
    "NOUN": "NP",
    "PROPN": "NP",
    "PRON": "NP",
    "NUM": "QP",
    "SYM": "QP",
    "ADJ": "ADJP",
    "VERB": "VP",
}


class Shapes(Struct, dict=True):
    """The part-of-speech patterns that entities have. Trying only these keeps spans to about one a token."""

    single: list[str]
    steps: list[tuple[str, str]]
    """Neighbours within an entity."""
    first: list[str]
    last: list[str]

    @classmethod
    def learn(cls, entities: Iterable[list[str]]) -> "Shapes":
        single: Counter[str] = Counter()
        first: Counter[str] = Counter()
        last: Counter[str] = Counter()
        steps: Counter[tuple[str, str]] = Counter()
        for pos in entities:
            if len(pos) == 1:
                single[pos[0]] += 1
            else:
                first[pos[0]] += 1
                last[pos[-1]] += 1
                steps.update(pairwise(pos))
        least = RAREST_SHAPE * (single.total() + first.total())
        return cls(
            _common(single, 4 * least),
            _common(steps, least),
            _common(first, 2 * least),
            _common(last, 2 * least),
        )

    @cached_property
    def _steps(self) -> frozenset[tuple[str, str]]:
        return frozenset(self.steps)

    def spans(self, parse: Parse, sentence: range) -> list[range]:
        """Sorted by their ends. A longer span is tried if it is one piece of the tree, or one name."""
        pos, heads, entities, steps = parse.pos, parse.heads, parse.entities, self._steps
        spans = []
        for last in sentence:
            stop = last + 1
            if pos[last] in self.single:
                spans.append(range(last, stop))
            if pos[last] not in self.last:
                continue
            for start in range(last - 1, max(sentence.start, stop - LONGEST) - 1, -1):
                if (pos[start], pos[start + 1]) not in steps:
                    break
                if pos[start] in self.first:
                    tops = [head for head in heads[start:stop] if not start <= head < stop]
                    if len(tops) == 1 or (entities[start][0] == "B" and entities[last][0] == "I"):
                        spans.append(range(start, stop))
        return spans


def _common(counts: Counter[T], least: float) -> list[T]:
    return sorted(item for item, count in counts.items() if count >= least)


def describe_word(word: str) -> dict[str, float]:
    lower = word.lower()
    names = [f"word={lower}", f"shape={word_shape(word)}"]
    for size in (1, 2, 3):
        names += (f"prefix={lower[:size]}", f"suffix={lower[-size:]}")
    return dict.fromkeys(names, 1.0)


def span_rows(columns: Columns, spans: Sequence[range], marks: Sequence[str] = ()) -> Rows:
    parse, words, tags = columns.parse, columns.words, columns.tags
    heads, deps, entities = parse.heads, parse.deps, [*parse.entities, "O"]
    rows = Rows()
    for span in spans:
        start, stop = span.start, span.stop
        head = start if stop - start == 1 else parse.head_of(span)
        # With no constituency tree, a phrase is a whole subtree, and takes its type from its head.
        leaving = [deps[child] for child in parse.children[head][:6] if not start <= child < stop]
        phrase = "part" if leaving else PHRASE_TYPES.get(parse.pos[head], "X")
        governor = heads[head]
        names = [
            BIAS,
            f"length={stop - start} {columns.kinds[head]}",
            f"before={words[start - 1]}",
            f"after={words[stop]}",
            f"opening={tags[start - 1]} {tags[start]} {entities[start]}",
            f"closing={tags[stop - 1]} {tags[stop]} {entities[stop - 1][0]}{entities[stop][0]}",
            f"first={words[start]} {stop - start == 1}",
            f"entering={deps[head]} {phrase} {tags[head]}",
            f"governor={columns.lemmas[governor] if governor != ROOT else ''}",
            f"leaving={' '.join(leaving[:3])}",
            *marks,
        ]
        rows.add(names, parse.words[start:stop])
    return rows


class EntityModel:
    def __init__(self, shapes: Shapes, weights: Weights) -> None:
        self._shapes = shapes
        self._weights = weights

    def find(self, columns: Columns, sentences: Sequence[int]) -> Entities:
        parse = columns.parse
        spans = [span for number in sentences for span in self._shapes.spans(parse, parse.sentences[number])]
        scores = self._weights.score(span_rows(columns, spans))[:, 0].tolist()
        # No best segmentation holds a span that scores below zero.
        hopeful = [at for at, score in enumerate(scores) if score > 0]
        found: dict[int, list[range]] = {number: [] for number in sentences}
        for span in best_segments([spans[at] for at in hopeful], [scores[at] for at in hopeful]):
            found[parse.sentence_of(span.start)].append(span)
        return found
