"""What is known of words outside any text: WordNet, FrameNet, Brown clusters and Word2Vec, compiled."""

import gzip
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from ...topics.annotations import Parse
from ..bundle import unreadable_model
from ..labels import Floats

FOLDER = "lexicon"
WORDS = "words.msgpack.gz"
VECTORS = "vectors.npy"
VECTOR_SIZE = 96
VECTOR_SCALE = 127

WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a"}
INFLECTIONS = [
    *((old, new, pos) for pos in ("NOUN", "VERB") for old, new in (("s", ""), ("es", ""), ("ies", "y"))),
    *((old, new, "VERB") for old in ("ed", "ing") for new in ("e", "")),
    *((letter * 2 + old, letter, "VERB") for old in ("ed", "ing") for letter in "bdglmnprt"),
    ("ied", "y", "VERB"),
    ("", "", "VERB"),
]


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One lemma in one part of speech."""

    synsets: tuple[str, ...] = ()
    """Its commonest senses, the commonest first."""
    lexname: str = ""
    synonyms: tuple[str, ...] = ()
    derivations: tuple[str, ...] = ()
    ancestors: tuple[str, ...] = ()
    """Its commonest sense and all that sense's hypernyms, nearest first."""
    frames: tuple[str, ...] = ()


UNKNOWN = Entry()


class Words(msgspec.Struct):
    entries: dict[str, msgspec.Raw]
    """By `lemma.pos`. Each is decoded when first needed, which keeps loading quick."""
    clusters: dict[str, str]
    """The words of each Brown cluster, joined by spaces, by its bits."""
    vector_lemmas: list[str]


class Lexicon:
    def __init__(self, folder: Path) -> None:
        try:
            words = msgspec.msgpack.decode(gzip.decompress((folder / WORDS).read_bytes()), type=Words)
            self._vectors = np.load(folder / VECTORS)
        except (OSError, EOFError, ValueError) as error:
            raise unreadable_model(folder, error) from error
        self._entries = words.entries
        self._clusters = {word: bits for bits, members in words.clusters.items() for word in members.split()}
        self._vector_rows = {lemma: row for row, lemma in enumerate(words.vector_lemmas)}
        self.entry = lru_cache(20_000)(self._decode_entry)

    def _decode_entry(self, lemma: str, pos: str) -> Entry:
        stored = self._entries.get(f"{lemma}.{WORDNET_POS.get(pos)}")
        return UNKNOWN if stored is None else msgspec.msgpack.decode(stored, type=Entry)

    def base_form(self, word: str) -> tuple[str, str] | None:
        """The lemma and part of speech of a regular inflection, for a word that no parser has lemmatised."""
        forms = ((word.removesuffix(old) + new, pos) for old, new, pos in INFLECTIONS if word.endswith(old))
        return next((form for form in forms if self.entry(*form) is not UNKNOWN), None)

    def cluster(self, word: str) -> str:
        """The Brown cluster's bits, or nothing."""
        return self._clusters.get(word.lower(), "")

    def vector(self, lemma: str) -> Floats | None:
        """Of unit length, so that a dot product is a cosine."""
        row = self._vector_rows.get(lemma)
        return None if row is None else self._vectors[row] * np.float32(1 / VECTOR_SCALE)

    def kind(self, parse: Parse, token: int) -> str:
        """A coarse type for any word: its name type, else its WordNet file, else its part of speech."""
        if (entity := parse.entities[token]) != "O":
            return entity[2:]
        pos = parse.pos[token]
        return (pos == "NOUN" and self.entry(parse.lemmas[token], pos).lexname) or pos

    def kinds(self, parse: Parse) -> list[str]:
        """The `kind` of every token."""
        return [
            self.kind(parse, token) if pos == "NOUN" or entity != "O" else pos
            for token, (pos, entity) in enumerate(zip(parse.pos, parse.entities, strict=True))
        ]


@cache
def open_lexicon(bundle_folder: Path) -> Lexicon:
    """One copy serves every model in a process."""
    return Lexicon(bundle_folder / FOLDER)
