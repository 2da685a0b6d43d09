"""NomEvent's lexicon builder, on a WordNet of five synsets."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
from gensim.models import KeyedVectors
from hopperd.extractors.bundle import SHIPPED, read_json
from hopperd.extractors.nomevent.baskets import BasketWord, Seed, grow_basket
from hopperd.extractors.nomevent.train import SEEDS
from hopperd.extractors.ontology import ONTOLOGY_FILE, RICH_ERE, Ontology, read_data_file


@dataclass(order=True)
class Synset:
    part_of_speech: str
    counts: dict
    below: list = field(default_factory=list)
    derived: dict = field(default_factory=dict)

    def pos(self):
        return self.part_of_speech

    def hyponyms(self):
        return self.below

    def lemmas(self):
        return [
            SimpleNamespace(
                name=lambda name=name: name,
                count=lambda count=count: count,
                synset=lambda: self,
                derivationally_related_forms=lambda name=name: self.derived.get(name, []),
            )
            for name, count in self.counts.items()
        ]


def test_a_basket_grows_by_hyponyms_derivations_and_frames_within_the_distance():
    invasion, bait = Synset("n", {"invasion": 3, "incursion": 1}), Synset("n", {"baiting": 1})
    too_deep = Synset("v", {"overrun": 1})
    derived = {"invade": invasion.lemmas()[:1], "bait": bait.lemmas()}
    attack = Synset("v", {"attack": 9}, [Synset("v", {"invade": 2, "bait": 0}, [too_deep], derived)])
    vectors = KeyedVectors(2)
    cosines = {"attack": 1, "invade": 0.3, "bait": 0.2, "overrun": 0.9, "invasion": 0.5}
    vectors.add_vectors(list(cosines), [[cosine, np.sqrt(1 - cosine**2)] for cosine in cosines.values()])

    basket = grow_basket(
        Seed("attack", ["attack.v.01"], "Attack"),
        SimpleNamespace(synset={"attack.v.01": attack}.get),
        vectors,
        {"Attack": ["ambush.n", "ambush.v", "invasion.n"]},
    )
    assert basket == [
        BasketWord("ambush", True, distance=1.0, visits=0, frequency=0, share=0.0),
        BasketWord("attack", False, distance=0.0, visits=1, frequency=9, share=1.0),
        BasketWord("invade", False, distance=0.7, visits=1, frequency=2, share=1.0),
        BasketWord("invasion", True, distance=0.5, visits=1, frequency=3, share=0.75),
    ]


def test_all_38_types_have_a_seed_and_a_shipped_basket():
    types = read_data_file(RICH_ERE / ONTOLOGY_FILE, Ontology).types
    baskets = read_json(SHIPPED / "nomevent" / "baskets.json", dict[str, list[BasketWord]])
    assert len(types) == 38
    assert sorted(read_data_file(RICH_ERE / SEEDS, dict[str, Seed])) == types
    assert [name for name in types if baskets[name]] == types
