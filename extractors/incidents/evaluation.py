"""Scoring the linker against a corpus that says which triggers name the same incident."""

import random
from collections.abc import Hashable, Iterable, Sequence
from contextlib import closing

from msgspec import Struct

from ...topics.annotations import Mention
from ..scoring.coreference import score_hoppers
from ..scoring.nuggets import Alignment
from .batch import Incidents
from .reports import Report
from .scorer import Scorer


class Found(Struct):
    """A labelled trigger that extraction found."""

    incident: str
    hopper: str
    type: str
    lemma: str


class Case(Struct):
    document: str
    topic: str
    """For folds only: the linker never sees it."""
    reports: dict[str, Report]
    found: list[Found]


class Conll(Struct):
    muc: float
    b_cubed: float
    ceaf_e: float

    @property
    def f1(self) -> float:
        return (self.muc + self.b_cubed + self.ceaf_e) / 3


def shuffled(cases: Sequence[Case], seed: int) -> list[Case]:
    return random.Random(seed).sample(cases, len(cases))


def link(cases: Iterable[Case], scorer: Scorer | None = None) -> dict[tuple[str, str], str]:
    """The incident of each document and hopper."""
    with closing(Incidents(scorer=scorer)) as incidents:
        for case in cases:
            incidents.apply(case.document, case.reports)
        return {
            (each.document, each.hopper): record.id
            for record in incidents.records()
            for each in record.members
        }


def score_links(cases: Sequence[Case], links: dict[tuple[str, str], str]) -> Conll:
    """A Generic hopper, which no incident holds, stands alone."""
    hoppers = [(case.document, found.hopper) for case in cases for found in case.found]
    return score_clusters(cases, [links.get(hopper, hopper) for hopper in hoppers])


def score_clusters(cases: Sequence[Case], clusters: Iterable[Hashable]) -> Conll:
    """`clusters` has a label for each found trigger. The corpus counts as one document, with singletons."""

    def mentions(labels: Iterable[Hashable]) -> list[Mention]:
        return [Mention(trigger=(n, n + 1), type="", hopper=str(label)) for n, label in enumerate(labels)]

    gold = mentions(found.incident for case in cases for found in case.found)
    scores = score_hoppers([Alignment(gold, mentions(clusters))])
    return Conll(scores.muc.f1, scores.b_cubed.f1, scores.ceaf_e.f1)
