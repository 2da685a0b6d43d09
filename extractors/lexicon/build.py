"""Compiles the lexicon that a bundle carries, so that running it needs no corpus download."""

import gzip
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from smart_open import open as open_compressed

from ...topics.errors import HopperdError
from . import VECTOR_SCALE, VECTOR_SIZE, VECTORS, WORDS, Entry, Words, resources

MIN_WORD_COUNT = 3
SENSES = 3


def build_lexicon(brown_clusters: Path, folder: Path) -> None:
    cluster_of = _read_clusters(brown_clusters)
    wordnet, vectors = resources.wordnet(), resources.word_vectors()
    frames: dict[str, list[str]] = {}
    for frame, units in resources.frame_units().items():
        for unit in units:
            frames.setdefault(unit, []).append(frame)

    entries = {
        f"{lemma}.{pos}": describe_lemma(wordnet, lemma, pos, frames.get(f"{lemma}.{pos}", ()))
        for pos in "nva"
        for lemma in sorted(wordnet.all_lemma_names(pos))
        if "_" not in lemma and (lemma in cluster_of or lemma in vectors or pos == "v")
    }
    lemmas = sorted({name.rpartition(".")[0] for name in entries} & set(vectors.key_to_index))
    clusters: dict[str, list[str]] = {}
    for word, bits in cluster_of.items():
        clusters.setdefault(bits, []).append(word)

    words = Words(
        {name: msgspec.Raw(msgspec.msgpack.encode(entry)) for name, entry in entries.items()},
        {bits: " ".join(sorted(members)) for bits, members in clusters.items()},
        lemmas,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WORDS).write_bytes(gzip.compress(msgspec.msgpack.encode(words), mtime=0))
    np.save(folder / VECTORS, _shrink(vectors[lemmas]))


def describe_lemma(wordnet: Any, lemma: str, pos: str, frames: Iterable[str]) -> Entry:
    senses = wordnet.lemmas(lemma, pos)[:SENSES]
    synsets = [sense.synset() for sense in senses]
    ancestors = synsets[0].closure(lambda synset: sorted(synset.hypernyms() + synset.instance_hypernyms()))
    return Entry(
        synsets=tuple(synset.name() for synset in synsets),
        lexname=synsets[0].lexname(),
        synonyms=_distinct(name for synset in synsets for name in synset.lemma_names() if name != lemma),
        derivations=_distinct(
            form.name() for sense in senses for form in sense.derivationally_related_forms()
        ),
        ancestors=(synsets[0].name(), *(synset.name() for synset in ancestors)),
        frames=_distinct(frames),
    )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


def _read_clusters(path: Path) -> dict[str, str]:
    """Each lower-cased word gets the cluster of its commonest spelling."""
    counts: Counter[tuple[str, str]] = Counter()
    try:
        with open_compressed(path, encoding="utf-8-sig") as lines:
            for bits, word, count in (line.split() for line in lines if line.strip()):
                counts[word.lower(), bits] += int(count)
    except (OSError, ValueError) as error:
        raise HopperdError(
            f"{path} is not a Brown cluster file of bits, word and count ({error})."
        ) from error
    return {word: bits for (word, bits), count in reversed(counts.most_common()) if count >= MIN_WORD_COUNT}


def _shrink(vectors: np.ndarray) -> np.ndarray:
    """The leading principal components, at unit length, in a byte each."""
    centred = vectors - vectors.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, :VECTOR_SIZE]
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return np.asarray(np.round(reduced * VECTOR_SCALE), dtype=np.int8)
