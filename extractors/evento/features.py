"""Evento's trigger features (the paper's Table 1) and argument features (Table 3)."""

from ..lexicon import Lexicon
from ..linear.arguments import Frame, pair_features
from ..linear.features import Columns, WordKey, brown_prefixes, sentence_types, uw_context
from ..linear.weights import Rows


class Features:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def describe(self, key: WordKey) -> dict[str, float]:
        word, lemma, pos = key
        entry = self._lexicon.entry(lemma, pos)
        names = [
            f"word={word}",
            f"lemma={lemma}",
            *brown_prefixes(self._lexicon, word, (6, 10, 16)),
            *(f"synonym={name}" for name in (lemma, *entry.synonyms)),
        ]
        return dict.fromkeys(names, 1.0)

    def trigger_rows(self, columns: Columns, chains: list[list[int]]) -> Rows:
        rows = Rows()
        for chain in chains:
            types = sentence_types(columns, chain[0])
            for token in chain:
                rows.add(uw_context(columns, token) + types, (columns.word_key(token),))
        return rows

    def argument_rows(self, columns: Columns, frames: list[Frame]) -> Rows:
        rows = Rows()
        for _, names in pair_features(columns, frames, self._entity_features):
            rows.add(names)
        return rows

    def _entity_features(self, columns: Columns, entity: range, head: int) -> list[str]:
        words, tags, start, stop = columns.words, columns.tags, entity.start, entity.stop
        return [
            f"head={columns.lemmas[head]}",
            f"cluster={self._lexicon.cluster(words[head])}",
            f"before={words[start - 1]} {tags[start]}",
            f"after={tags[stop - 1]} {words[stop]}",
            f"name={columns.kinds[head]} {min(len(entity), 3)}",
        ]
