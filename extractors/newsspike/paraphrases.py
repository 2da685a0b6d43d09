"""Phrases that keep turning up in the same spikes say the same thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

from .spikes import Spike
from .tuples import Phrase

MIN_SHARED_SPIKES = 2
MIN_SHARED_PART = 0.25

AreAntonyms = Callable[[str, str], bool]


class Paraphrase(NamedTuple):
    phrase: Phrase
    swapped: bool
    """Its first argument is the other phrase's second."""


def find_paraphrases(spikes: Sequence[Spike], are_antonyms: AreAntonyms) -> dict[Phrase, list[Paraphrase]]:
    """For each phrase, those that often share its spikes and seldom stand in others.

    The temporal negation heuristic: where one story says "will visit" or "did not visit" and another
    says "invited", the two phrases name different events, however often they meet.
    """
    spike_counts = Counter(phrase for spike in spikes for phrase in {found.phrase for found in spike})
    shared: Counter[tuple[Phrase, Paraphrase]] = Counter()
    contrasted: Counter[tuple[Phrase, Paraphrase]] = Counter()
    for spike in spikes:
        if any(found.second.slot == "when" for found in spike):
            continue  # a person does many things in one day
        moods: defaultdict[tuple[Phrase, str], set[tuple[bool, str]]] = defaultdict(set)
        for found in spike:
            moods[found.phrase, found.first.name].add((found.negated, found.tense))
        for (phrase, first), (other, other_first) in permutations(moods, 2):
            counts = shared if moods[phrase, first] & moods[other, other_first] else contrasted
            counts[phrase, Paraphrase(other, swapped=first != other_first)] += 1

    paraphrases: defaultdict[Phrase, list[Paraphrase]] = defaultdict(list)
    for (phrase, candidate), count in shared.items():
        predicates = phrase.predicate, candidate.phrase.predicate
        is_frequent = count >= max(MIN_SHARED_SPIKES, MIN_SHARED_PART * spike_counts[candidate.phrase])
        is_other = phrase != candidate.phrase
        if is_frequent and is_other and not contrasted[phrase, candidate] and not are_antonyms(*predicates):
            paraphrases[phrase].append(candidate)
    return dict(paraphrases)
