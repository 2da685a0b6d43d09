"""Fits the scorer to the comparisons that the linker itself makes on a labelled stream."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .evaluation import Case, link, shuffled
from .profiles import Profile
from .reports import Sighting
from .scorer import Features, Scorer, compare

FIRST_GUESS = {"bias": -4.5, "story": 5.0, "context": 3.0, "names": 1.0, "triggers": 1.0}
ORDERS = 3
FOLDS = 5
REGULARISATION = 3.0
EAGERNESS = 0.7
"""Added to the bias: a missed link splits an incident for good, which costs more than a wrong one."""


class Example(NamedTuple):
    topics: frozenset[str]
    features: Features
    is_same: bool


class _Recorder(Scorer):
    least_hits = 1  # a real stream has far more unrelated incidents than a corpus, so learn from them all

    def __init__(self, weights: Mapping[str, float]) -> None:
        super().__init__(weights)
        self.compared: dict[int, list[tuple[str, Features]]] = {}

    def margin(self, type: str, sighting: Sighting, profile: Profile, gist: float) -> float:
        self.compared.setdefault(id(sighting), []).append(
            (profile.id, compare(type, sighting, profile, gist))
        )
        return super().margin(type, sighting, profile, gist)


def collect_examples(cases: Sequence[Case]) -> list[Example]:
    """The incidents to compare with are those of a first guess, so they hold mistakes as real ones do."""
    return [example for seed in range(ORDERS) for example in _examples(shuffled(cases, seed))]


def _examples(stream: Sequence[Case]) -> Iterator[Example]:
    recorder = _Recorder(FIRST_GUESS)
    links = link(stream, recorder)
    members: dict[str, list[tuple[str, str]]] = {}
    for case in stream:
        labels = {found.hopper: found.incident for found in reversed(case.found)}
        for sighting in (each for report in case.reports.values() for each in report.sightings):
            for incident, features in recorder.compared.get(id(sighting), ()):
                if sighting.hopper in labels and (known := members.get(incident)):
                    agreeing = sum(label == labels[sighting.hopper] for label, _ in known)
                    topics = frozenset([case.topic, *(topic for _, topic in known)])
                    yield Example(topics, features, 2 * agreeing >= len(known))
        for hopper, label in labels.items():
            if joined := links.get((case.document, hopper)):
                members.setdefault(joined, []).append((label, case.topic))


def fit(examples: Sequence[Example]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=REGULARISATION, max_iter=1000)
    model.fit([example.features[1:] for example in examples], [example.is_same for example in examples])
    weights = [model.intercept_[0] + EAGERNESS, *model.coef_[0]]
    return {name: round(float(weight), 2) for name, weight in zip(Features._fields, weights, strict=True)}


def folds(cases: Sequence[Case], examples: Sequence[Example]) -> Iterator[tuple[list[Case], Scorer]]:
    """Some topics' documents, and a scorer that has seen none of them."""
    topics = sorted({case.topic for case in cases})
    for held_out in (set(topics[fold::FOLDS]) for fold in range(FOLDS)):
        weights = fit([example for example in examples if not example.topics & held_out])
        yield [case for case in cases if case.topic in held_out], Scorer(weights)
