"""NomEvent's trigger features (the paper's Table 1 and section 2.2.3) and argument features (2.2.4)."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...topics.annotations import ROOT, Parse
from ..labels import Floats
from ..lexicon import VECTOR_SIZE, Lexicon
from ..linear.arguments import Frame, pair_features
from ..linear.features import Columns, sentence_types, uw_context
from ..linear.syntax import MOST_DEPENDENTS
from ..linear.weights import Rows
from .baskets import BasketWord

ROLE_WORDS = (
    "attacker",
    "victim",
    "person",
    "police",
    "court",
    "company",
    "city",
    "building",
    "weapon",
    "money",
    "crime",
    "job",
    "week",
)
LINKING_WORDS = frozenset(
    {"the", "a", "to", "of", "in", "on", "at", "by", "for", "from", "with", "against", "as", "'s"}
)
NOUNS = frozenset({"NOUN", "PROPN"})

DIMENSIONS = [f"vector={dimension}" for dimension in range(VECTOR_SIZE)]

WordUse = tuple[str, str, str, str]
"""`trigger` or `entity`, then the word, its lemma and its part of speech."""
BasketHits = frozenset[tuple[str, int]]
"""How many of a document's words are in each basket."""


class Features:
    def __init__(
        self, lexicon: Lexicon, baskets: Mapping[str, Sequence[BasketWord]], *, nominal: bool
    ) -> None:
        self._lexicon = lexicon
        self._hits: dict[str, dict[str, BasketWord]] = {}
        centres = {}
        for name, words in baskets.items():
            kept = [word for word in words if word.is_noun or not nominal]
            for word in kept:
                self._hits.setdefault(word.lemma, {}).setdefault(name, word)
            if vectors := [vector for word in kept if (vector := lexicon.vector(word.lemma)) is not None]:
                # The mean of the cosines with a basket's words is one product with their mean.
                centres[f"basket_cosine={name}"] = np.mean(vectors, axis=0)
        self._basket_centres = _Comparisons(centres)
        self._role_words = _Comparisons(
            {
                f"role_cosine={word}": vector
                for word in ROLE_WORDS
                if (vector := lexicon.vector(word)) is not None
            }
        )

    def describe(self, key: WordUse | BasketHits) -> dict[str, float]:
        if isinstance(key, frozenset):
            return {f"document_hits={name}": 0.25 * math.log1p(count) for name, count in sorted(key)}
        use, word, lemma, pos = key
        values = {
            f"word={word}": 1.0,
            f"lemma={lemma}": 1.0,
            f"lexname={self._lexicon.entry(lemma, pos).lexname}": 1.0,
        }
        for name, hit in self._hits.get(lemma, {}).items():
            values |= {
                f"basket={name}": 1.0,
                f"seed_distance={name}": hit.distance,
                f"visits={name}": 0.5 * math.log1p(hit.visits),
                f"frequency={name}": 0.25 * math.log1p(hit.frequency),
                f"share={name}": hit.share,
            }
        if (vector := self._lexicon.vector(lemma)) is not None:
            if use == "trigger":
                values.update(zip(DIMENSIONS, (2 * vector).tolist(), strict=True))
            values.update((self._basket_centres if use == "trigger" else self._role_words).cosines(vector))
        return values

    def _basket_hits(self, parse: Parse) -> BasketHits:
        hits = self._hits
        return frozenset(
            Counter(name for lemma in parse.lemmas if lemma in hits for name in hits[lemma]).items()
        )

    def trigger_rows(self, columns: Columns, chains: list[list[int]]) -> Rows:
        rows = Rows()
        document = self._basket_hits(columns.parse)
        for chain in chains:
            types = sentence_types(columns, chain[0])
            for token in chain:
                names = uw_context(columns, token) + types
                names += _paths_to_nouns(columns, token)
                rows.add(names, (("trigger", *columns.word_key(token)), document))
        return rows

    def argument_rows(self, columns: Columns, frames: list[Frame]) -> Rows:
        rows = Rows()
        for head, names in pair_features(columns, frames, _entity_features):
            rows.add(names, (("entity", *columns.word_key(head)),))
        return rows


class _Comparisons:
    def __init__(self, vectors: Mapping[str, Floats]) -> None:
        self._names = list(vectors)
        self._vectors = np.array(list(vectors.values()))

    def cosines(self, vector: Floats) -> Iterator[tuple[str, float]]:
        return zip(self._names, (self._vectors @ vector).tolist() if self._names else (), strict=True)


def _paths_to_nouns(columns: Columns, token: int) -> Iterator[str]:
    """To the nouns two arcs away. Those one arc away are among the shared features."""
    parse, kinds = columns.parse, columns.kinds
    pos, head = parse.pos, parse.heads[token]
    steps = [
        (f">{parse.deps[child]}", child)
        for child in parse.children[token][:MOST_DEPENDENTS]
        if parse.children[child]
    ]
    if head != ROOT:
        steps.append((f"<{parse.deps[token]}", head))
    for step, middle in steps:
        for noun in parse.children[middle][:MOST_DEPENDENTS]:
            if pos[noun] in NOUNS and noun != token:
                yield f"path={step}>{parse.deps[noun]} {kinds[noun]}"


def _entity_features(columns: Columns, entity: range, head: int) -> list[str]:
    parse, lemmas, tags = columns.parse, columns.lemmas, columns.tags
    before, after, governor = entity.start - 1, entity.stop, parse.heads[head]
    return [
        f"kind={columns.kinds[head]} {min(len(entity), 3)}",
        f"names={columns.names[before]} {columns.names[head]} {columns.names[after]}",
        f"linked_before={lemmas[before] if lemmas[before] in LINKING_WORDS else tags[before]} {tags[head]}",
        f"linked_after={tags[head]} {lemmas[after] if lemmas[after] in LINKING_WORDS else tags[after]}",
        f"previous={lemmas[before]}",
        f"next={lemmas[after]}",
        f"governor={parse.deps[head]} {lemmas[governor] if governor != ROOT else ''}",
    ]
