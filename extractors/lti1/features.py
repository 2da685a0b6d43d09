"""The features that the slides list for LTI1."""

from collections.abc import Collection
from functools import lru_cache

from ...topics.annotations import ROOT
from ..lexicon import Lexicon
from ..linear.features import Columns, WordKey, brown_prefixes
from ..linear.syntax import dependents, semantic_roles
from ..linear.weights import BIAS, CACHED_KEYS, Rows

SLIDES_SENSES = (
    "body_part.n.01",
    "crime.n.01",
    "government.n.01",
    "leader.n.01",
    "medium_of_exchange.n.01",
    "pathological_state.n.01",
    "possession.n.02",
    "worker.n.01",
)
WINDOW = (-2, -1, 1, 2)


class Features:
    def __init__(self, lexicon: Lexicon, senses: Collection[str]) -> None:
        self._lexicon = lexicon
        self._selected = frozenset(senses)
        self._senses = lru_cache(CACHED_KEYS)(self._selected_senses)

    def _selected_senses(self, noun: str) -> list[str]:
        return [sense for sense in self._lexicon.entry(noun, "NOUN").ancestors if sense in self._selected]

    def describe(self, key: WordKey) -> dict[str, float]:
        word, lemma, pos = key
        entry = self._lexicon.entry(lemma, pos)
        names = [
            f"word={word}",
            f"lemma={lemma}",
            f"lemma,pos={lemma} {pos}",
            *brown_prefixes(self._lexicon, word, (8, 12, 16)),
            *(f"synonym={name}" for name in (lemma, *entry.synonyms)),
            *(f"derived={name}" for name in (lemma, *entry.derivations)),
            *(f"frame={frame}" for frame in entry.frames),
        ]
        return dict.fromkeys(names, 1.0)

    def rows(self, columns: Columns, chains: list[list[int]]) -> Rows:
        parse = columns.parse
        senses = [
            self._senses(lemma) if pos == "NOUN" else ()
            for lemma, pos in zip(parse.lemmas, parse.pos, strict=True)
        ] + [(), ()]
        lemmas, tags, entities, deps = columns.lemmas, columns.tags, columns.names, parse.deps
        rows = Rows()
        for token in (token for chain in chains for token in chain):
            lemma, head = lemmas[token], parse.heads[token]
            names = [
                BIAS,
                f"tag={tags[token]}",
                f"lemma,tag={lemma} {tags[token]}",
                f"entity={entities[token]}",
                f"before={lemmas[token - 1]} {lemma}",
                f"after={lemma} {lemmas[token + 1]}",
            ]
            for offset in WINDOW:
                at = token + offset
                names += (f"{offset}={lemmas[at]}", f"{offset},tag={tags[at]} {entities[at]}")
                for sense in senses[at]:
                    names.append(f"near={sense}")
            if head != ROOT:
                names += (
                    f"head={deps[token]} {lemmas[head]}",
                    f"head,tag={deps[token]} {tags[head]} {entities[head]}",
                    f"lemma,head={lemma} {lemmas[head]}",
                )
            for child in dependents(parse, token):
                names += (
                    f"child={lemmas[child]}",
                    f"child,tag={deps[child]} {tags[child]} {entities[child]}",
                    f"lemma,child={lemma} {lemmas[child]}",
                )
            for role, filler in semantic_roles(parse, token):
                names += (
                    f"role={lemma} {role}",
                    f"role,kind={lemma} {role} {columns.kinds[filler]}",
                    f"role,head={role} {lemmas[filler]}",
                )
                for sense in senses[filler]:
                    names += (f"role,sense={role} {sense}", f"lemma,sense={lemma} {sense}")
            rows.add(names, (columns.word_key(token),))
        return rows
