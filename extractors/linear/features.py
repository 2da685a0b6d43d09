"""Features that more than one extractor uses."""

from collections.abc import Iterator

from ...topics.annotations import ROOT, Parse
from ..lexicon import Lexicon
from .syntax import dependents, padded, relation
from .weights import BIAS

WordKey = tuple[str, str, str]
"""A token's lower-cased word, lemma and part of speech: all that its lexical features depend on."""

NAME_KINDS = ("PERSON", "ORG", "GPE", "NORP", "FAC", "LOC", "MONEY", "DATE")
NOUN_KINDS = ("noun.person", "noun.group", "noun.location", "noun.artifact", "noun.possession")
SENTENCE_TYPES = {kind: f"in_sentence={kind}" for kind in NAME_KINDS + NOUN_KINDS}


class Columns:
    """A parse's columns, padded so that a window may reach two tokens past either end."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.parse = parse
        self.words = padded([word.lower() for word in parse.words])
        self.lemmas = padded(parse.lemmas)
        self.tags = padded(parse.tags)
        self.names = padded([entity[2:] for entity in parse.entities])
        self.kinds = padded(lexicon.kinds(parse))

    def word_key(self, token: int) -> WordKey:
        return self.words[token], self.lemmas[token], self.parse.pos[token]


def brown_prefixes(lexicon: Lexicon, word: str, lengths: tuple[int, ...]) -> Iterator[str]:
    if bits := lexicon.cluster(word):
        yield from (f"brown{length}={bits[:length]}" for length in lengths)


def word_shape(word: str) -> str:
    """Capitals, digits and punctuation, with runs collapsed: `Xx-d`."""
    marks = [
        "X" if letter.isupper() else "x" if letter.isalpha() else "d" if letter.isdigit() else letter
        for letter in word[:12]
    ]
    return "".join(mark for at, mark in enumerate(marks) if at == 0 or mark != marks[at - 1])


def sentence_types(columns: Columns, token: int) -> list[str]:
    """The UW paper's "NER types" and "entity types in sentence"."""
    sentence = columns.parse.sentences[columns.parse.sentence_of(token)]
    kinds = set(columns.kinds[sentence.start : sentence.stop])
    return [feature for kind, feature in SENTENCE_TYPES.items() if kind in kinds]


def uw_context(columns: Columns, token: int) -> list[str]:
    """The rows of the UW paper's Table 1 that Evento and NomEvent share, but for the sentence's types."""
    parse, words, lemmas, tags, kinds = (
        columns.parse,
        columns.words,
        columns.lemmas,
        columns.tags,
        columns.kinds,
    )
    lemma, dep, head = lemmas[token], parse.deps[token], parse.heads[token]
    names = [
        BIAS,
        f"before={words[token - 1]} {lemma}",
        f"after={lemma} {words[token + 1]}",
        f"previous={lemmas[token - 1]}",
        f"next={lemmas[token + 1]}",
        f"tag={tags[token]}",
        f"lemma,tag={lemma} {tags[token]}",
        f"tags={tags[token - 1]} {tags[token]} {tags[token + 1]}",
        f"lemma,dep={lemma} {dep}",
    ]
    if head != ROOT:
        names += (f"governor={dep} {lemmas[head]}", f"arc={lemma}<{lemmas[head]}")
    for child in dependents(parse, token):
        arc = relation(parse, child)
        names += (
            f"dependent={lemmas[child]}",
            f"arc={lemma}>{lemmas[child]}",
            f"arc={lemma} {arc}",
            f"kind={arc} {kinds[child]}",
            f"lemma,kind={lemma} {arc} {kinds[child]}",
        )
    return names
