"""The slides' proposal: pick the WordNet senses by their NPMI with the event types."""

import math
from collections import Counter
from collections.abc import Sequence

from ..lexicon import Lexicon
from ..linear.syntax import semantic_roles
from ..training.job import Example

SENSES_PER_TYPE = 3
MIN_TOGETHER = 8


def npmi(together: int, first: int, second: int, total: int) -> float:
    """Normalised pointwise mutual information: 0 for independence, 1 for always together."""
    if together == total:
        return 1.0
    return math.log(together * total / (first * second)) / -math.log(together / total)


def senses_by_npmi(examples: Sequence[Example], lexicon: Lexicon) -> list[str]:
    """For each type, the senses of its mentions' semantic arguments that say most about it."""
    types: Counter[str] = Counter()
    senses: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for example in examples:
        parse = example.parse
        for event in example.events:
            fillers = semantic_roles(parse, parse.head_of(parse.tokens_in(event.trigger)))
            nouns = [parse.lemmas[token] for _, token in fillers if parse.pos[token] == "NOUN"]
            found = {sense for noun in nouns for sense in lexicon.entry(noun, "NOUN").ancestors}
            types[event.type] += 1
            senses.update(found)
            pairs.update((event.type, sense) for sense in found)

    ranked: dict[str, list[tuple[float, str]]] = {}
    for (name, sense), count in pairs.items():
        if count >= MIN_TOGETHER:
            ranked.setdefault(name, []).append(
                (npmi(count, types[name], senses[sense], types.total()), sense)
            )
    return sorted({sense for scored in ranked.values() for _, sense in sorted(scored)[-SENSES_PER_TYPE:]})
