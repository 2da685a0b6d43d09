"""The features that the slides list for LTI2, in its precision and recall modes."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from ..lexicon import Lexicon
from ..linear.features import Columns, WordKey, brown_prefixes
from ..linear.syntax import semantic_roles
from ..linear.weights import BIAS, Rows

HYPERNYMS = 3
REMEMBERED = 2
"""Verbs on each side, and earlier triggers."""


class Features:
    def __init__(self, lexicon: Lexicon, gazetteer: Mapping[str, Sequence[str]] | None) -> None:
        """With a `gazetteer`, the types that each WordNet synset was seen to trigger, this is recall mode."""
        self._lexicon = lexicon
        self._gazetteer = gazetteer

    def describe(self, key: WordKey) -> dict[str, float]:
        word, lemma, pos = key
        entry = self._lexicon.entry(lemma, pos)
        names = [
            f"word={word}",
            f"lemma={lemma}",
            *brown_prefixes(self._lexicon, word, (13,)),
            *(f"hierarchy={synset.partition('.')[0]}" for synset in entry.ancestors[:HYPERNYMS]),
        ]
        if self._gazetteer is not None:
            names += brown_prefixes(self._lexicon, word, (8,))
            names += (f"synset={synset}" for synset in entry.synsets)
            names += (
                f"gazetteer={name}" for synset in entry.synsets for name in self._gazetteer.get(synset, ())
            )
        return dict.fromkeys(names, 1.0)

    def rows(self, columns: Columns, chains: list[list[int]]) -> Rows:
        """All but the history of triggers, which is known only as decoding gets there."""
        parse, lemmas, tags = columns.parse, columns.lemmas, columns.tags
        verbs = [token for token, pos in enumerate(parse.pos) if pos == "VERB"]
        past = [f"past_verb={lemmas[verb]}" for verb in verbs]
        future = [f"future_verb={lemmas[verb]}" for verb in verbs]
        rows = Rows()
        for token in (token for chain in chains for token in chain):
            lemma, behind, ahead = lemmas[token], bisect_left(verbs, token), bisect_right(verbs, token)
            names = [
                BIAS,
                f"-2={tags[token - 2]}",
                f"-1={tags[token - 1]} {tags[token]}",
                f"0={tags[token]} {lemma}",
                f"1={tags[token]} {tags[token + 1]}",
                f"2={tags[token + 2]}",
                f"before={lemmas[token - 1]} {lemma}",
                f"after={lemma} {lemmas[token + 1]}",
                *past[max(0, behind - REMEMBERED) : behind],
                *future[ahead : ahead + REMEMBERED],
            ]
            for role, filler in semantic_roles(parse, token):
                kind = columns.kinds[filler]
                names += (
                    f"role={role} {kind}",
                    f"lemma,role={lemma} {role}",
                    f"lemma,role,kind={lemma} {role} {kind}",
                    f"argument={lemmas[filler]}",
                )
            rows.add(names, (columns.word_key(token),))
        return rows


def history_features(earlier_types: Sequence[str]) -> list[str]:
    """`earlier_types` are those of the triggers in the sentences before."""
    return [f"history={name}" for name in earlier_types[-REMEMBERED:]]
