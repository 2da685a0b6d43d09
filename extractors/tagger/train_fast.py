"""Sets the fast profile's cues, thresholds and temperature for a trained tagger."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import log
from pathlib import Path

from ..bundle import write_json
from ..labelled import Labelled
from ..training.examples import without_parser
from ..training.job import Example, TrainingJob
from ..training.thresholds import LOWEST, judge
from .fast import FAST_SPEC, FastSpec, FastTagger, cued_sentences, tempered, words_and_pairs

CUE_RATES = (0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05)
"""How often a cue must hold a trigger. The first that keeps enough events is taken."""
LEAST_KEPT = 0.95
FEWEST_EVENTS = 200
"""A smaller held-out slice cannot show what the cues would lose."""
TEMPERATURES = [tenths / 10 for tenths in range(10, 41)]
LEAST_CHANCE = 1e-6


def train(job: TrainingJob, folder: Path) -> None:
    job = replace(job, held_out=list(without_parser(job.held_out)))
    labelled: list[Labelled] = [*job.examples, *job.sentences]
    cues = choose_cues(without_parser(job.track(labelled, "tagger, cues")), job.held_out)
    judged = judge(FastTagger(folder, FastSpec(LOWEST, LOWEST, cues=cues)), job, "tagger, fast")
    trigger_threshold, argument_threshold = judged.best_thresholds()
    kept = [(confidence, right) for confidence, right in judged.triggers if confidence > trigger_threshold]
    spec = FastSpec(trigger_threshold, argument_threshold, best_temperature(kept), cues)
    write_json(folder / FAST_SPEC, spec, indent=0)


def choose_cues(examples: Iterable[Example], held_out: Sequence[Example]) -> list[str] | None:
    event_count = sum(len(example.events) for example in held_out)
    if event_count < FEWEST_EVENTS:
        return None
    seen, holding = Counter[str](), Counter[str]()
    for example in examples:
        words = example.parse.lemmas
        seen.update(words_and_pairs(words))
        for token in set(_trigger_tokens(example)):
            holding.update([words[token], *map(" ".join, pairwise(words[max(0, token - 1) : token + 2]))])
    for rate in CUE_RATES:
        # A pair counts as seen twice more, and a word once, so that one case is rarely enough.
        often = {cue for cue, count in holding.items() if count > rate * (seen[cue] + len(cue.split()))}
        cues = frozenset(cue for cue in often if " " not in cue or often.isdisjoint(cue.split()))
        if sum(_events_kept(example, cues) for example in held_out) >= LEAST_KEPT * event_count:
            return sorted(cues)
    return None


def best_temperature(judged: Sequence[tuple[float, bool]]) -> float:
    def likelihood(temperature: float) -> float:
        chances = (
            tempered(confidence if right else 1 - confidence, temperature) for confidence, right in judged
        )
        return sum(log(max(chance, LEAST_CHANCE)) for chance in chances)

    return max(TEMPERATURES, key=likelihood)


def _trigger_tokens(example: Example) -> list[int]:
    return [tokens[0] for event in example.events if (tokens := example.parse.tokens_in(event.trigger))]


def _events_kept(example: Example, cues: frozenset[str]) -> int:
    read = {token for sentence in cued_sentences(example.parse, cues) for token in sentence}
    return sum(token in read for token in _trigger_tokens(example))
