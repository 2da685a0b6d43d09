"""Which tokens a feature-based extractor scores as possible triggers. Leaving out the rest is its speed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct

from ...topics.annotations import Mention, Parse
from ..bundle import read_json, write_json
from ..labels import FIRST_NAMED, INSIDE, Floats, Scheme

FILE = "candidates.json"

OPEN_POS = frozenset({"NOUN", "VERB", "ADJ"})
WELL_ATTESTED = 8
LEAST_TRIGGER_RATE = 0.01


class Candidates(Struct, dict=True):
    types: list[str]
    joint_types: list[list[str]]
    verdicts: dict[str, bool]
    """Whether a lemma can be in a trigger, where training settled it. Others can if of an open class."""
    phrases: dict[str, list[str]]
    """The lemmas that follow a lemma within a trigger: `up` after `blow`."""
    nouns_only: bool = False

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme(self.types, self.joint_types)

    @classmethod
    def learn(cls, scheme: Scheme, documents: Sequence[tuple[Parse, Sequence[Mention]]]) -> "Candidates":
        seen = Counter(lemma for parse, _ in documents for lemma in parse.lemmas)
        triggers = [
            [parse.lemmas[token] for token in parse.tokens_in(span)]
            for parse, events in documents
            for span in {event.trigger for event in events}
        ]
        opening = Counter(lemmas[0] for lemmas in triggers if lemmas)
        verdicts = {
            lemma: opening[lemma] >= LEAST_TRIGGER_RATE * count
            for lemma, count in sorted(seen.items())
            if count >= WELL_ATTESTED or opening[lemma] > 1
        }
        phrases: dict[str, list[str]] = {}
        for first, second in sorted({pair for lemmas in triggers for pair in pairwise(lemmas)}):
            phrases.setdefault(first, []).append(second)
        return cls(list(scheme.names), [list(names) for names in scheme.joint], verdicts, phrases)

    @classmethod
    def load(cls, folder: Path) -> "Candidates":
        return read_json(folder / FILE, cls)

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, self, indent=-1)

    def by_sentence(self, parse: Parse) -> list[list[int]]:
        """The candidate tokens of each sentence that has any."""
        lemmas, pos, verdict, phrases = parse.lemmas, parse.pos, self.verdicts.get, self.phrases
        any_pos = not self.nouns_only
        chains = []
        for sentence in parse.sentences:
            chain: list[int] = []
            follows: Sequence[str] = ()
            for token in sentence:
                lemma = lemmas[token]
                opens = verdict(lemma, pos[token] in OPEN_POS) and (any_pos or pos[token] == "NOUN")
                if opens or lemma in follows:
                    chain.append(token)
                    follows = phrases.get(lemma, ())
                else:
                    follows = ()
            if chain:
                chains.append(chain)
        return chains

    def gold_labels(self, parse: Parse, events: Sequence[Mention]) -> list[int]:
        """A label for every token of the document."""
        return self.scheme.encode(len(parse.words), [(parse.tokens_in(e.trigger), e.type) for e in events])

    def mentions(
        self, parse: Parse, tokens: Sequence[int], labels: Sequence[int], probabilities: Floats
    ) -> Iterator[Mention]:
        """The triggers that `labels`, one for each of `tokens`, spell out."""
        scheme = self.scheme
        for at in (at for at, label in enumerate(labels) if label >= FIRST_NAMED):
            last = at
            while (
                last + 1 < len(tokens) and labels[last + 1] == INSIDE and tokens[last + 1] == tokens[last] + 1
            ):
                last += 1
            by_type = probabilities[at, FIRST_NAMED:] @ scheme.membership
            for name in scheme.groups[labels[at] - FIRST_NAMED]:
                yield Mention(
                    trigger=(parse.starts[tokens[at]], parse.ends[tokens[last]]),
                    type=name,
                    confidence=min(1.0, float(by_type[self.types.index(name)])),
                )


def lengths_of(chains: Sequence[Sequence[object]]) -> np.ndarray:
    return np.array([len(chain) for chain in chains], dtype=np.intp)
