"""Event baskets: for each type, the words that may express it, grown from a seed verb."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

FARTHEST = 0.75
"""In Word2Vec cosine distance from the seed verb."""


class Seed(Struct, forbid_unknown_fields=True):
    verb: str
    synsets: list[str]
    frame: str | None = None


class BasketWord(Struct, array_like=True):
    """A word with the paper's "WordNet traversal features"."""

    lemma: str
    is_noun: bool
    distance: float
    """From the seed verb."""
    visits: int
    """How often the traversal reached it. A word that only FrameNet gave has none."""
    frequency: int
    """In WordNet's tagged corpus."""
    share: float
    """Of its synset's mentions in that corpus."""


def grow_basket(
    seed: Seed, wordnet: Any, vectors: Any, frames: Mapping[str, Sequence[str]]
) -> list[BasketWord]:
    """`wordnet` is NLTK's reader, `vectors` gensim's, and `frames` the lexical units of each frame."""

    def distance(lemma: str) -> float:
        known = lemma in vectors and seed.verb in vectors
        return (
            0.0
            if lemma == seed.verb
            else round(float(vectors.distance(lemma, seed.verb)), 3)
            if known
            else 1.0
        )

    chosen = [wordnet.synset(name) for name in seed.synsets]
    synsets = chosen + [hyponym for synset in chosen for hyponym in sorted(synset.hyponyms())]
    near = [sense for synset in synsets for sense in synset.lemmas() if distance(sense.name()) <= FARTHEST]
    reached = near + [form for sense in near for form in sorted(sense.derivationally_related_forms())]
    visits = Counter(sense.name() for sense in reached)

    words: dict[tuple[str, bool], BasketWord] = {}
    for sense in reached:
        lemma, is_noun = sense.name(), sense.synset().pos() == "n"
        share = sense.count() / max(1, sum(other.count() for other in sense.synset().lemmas()))
        word = BasketWord(
            lemma.lower(), is_noun, distance(lemma), visits[lemma], sense.count(), round(share, 3)
        )
        words.setdefault((word.lemma, is_noun), word)
    for unit in frames[seed.frame] if seed.frame else ():
        lemma, _, pos = unit.rpartition(".")
        if pos == "n":
            words.setdefault((lemma, True), BasketWord(lemma, True, distance(lemma), 0, 0, 0.0))
    return [word for _, word in sorted(words.items()) if word.lemma.isalpha()]
