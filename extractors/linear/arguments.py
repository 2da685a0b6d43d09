"""An argument model: for each trigger, a role or none for each entity of its sentence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from ...topics.annotations import Filler, Mention, Parse
from ..labels import FIRST_NAMED
from ..ontology import Ontology
from .candidates import lengths_of
from .chain import FORBIDDEN, decode
from .features import Columns
from .syntax import path_between, relation, semantic_roles
from .weights import BIAS, Rows, Weights

REACH = 40
"""Entities farther than this many tokens from a trigger are not tried."""
DISTANCES = [0, 1, 2, 3, 4, 5, 5, 5, 8, 8, 8, 8] + [12] * 8 + [20] * (REACH - 19)

Entities = Mapping[int, list[range]]
"""The tokens of each entity, in order, by sentence number."""
EntityFinder = Callable[[Columns, Sequence[int]], Entities]
"""Finds the entities of the sentences with the given numbers."""


@dataclass(frozen=True)
class Frame:
    """A trigger, and the entities that may fill its roles."""

    mention: Mention
    trigger: int
    entities: list[range]


ArgumentRows = Callable[[Columns, list[Frame]], Rows]


def trigger_sentences(parse: Parse, mentions: Sequence[Mention]) -> list[int]:
    return sorted({parse.sentence_of(parse.tokens_in(mention.trigger)[0]) for mention in mentions})


def make_frames(columns: Columns, mentions: Sequence[Mention], find_entities: EntityFinder) -> list[Frame]:
    parse = columns.parse
    entities = find_entities(columns, trigger_sentences(parse, mentions))
    frames = []
    for mention in mentions:
        tokens = parse.tokens_in(mention.trigger)
        trigger = parse.head_of(tokens)
        near = [
            entity
            for entity in entities[parse.sentence_of(tokens[0])]
            if abs(entity.start - trigger) <= REACH and entity != tokens
        ]
        frames.append(Frame(mention, trigger, near))
    return frames


@dataclass(frozen=True)
class Roles:
    """The role labels of an ontology: OUTSIDE for none, and one from FIRST_NAMED on for each role."""

    ontology: Ontology

    @cached_property
    def names(self) -> list[str]:
        return self.ontology.all_roles

    @cached_property
    def _allowed_by_type(self) -> dict[str, np.ndarray]:
        return {
            name: np.array([True, False, *(role in roles for role in self.names)])
            for name, roles in self.ontology.roles.items()
        }

    def allowed(self, frames: Sequence[Frame]) -> np.ndarray:
        """For each entity of each frame, the labels that the event's type permits."""
        by_frame = np.array([self._allowed_by_type[frame.mention.type] for frame in frames], dtype=bool)
        counts = lengths_of([frame.entities for frame in frames])
        return by_frame.reshape(len(frames), FIRST_NAMED + len(self.names)).repeat(counts, axis=0)


@dataclass(frozen=True)
class ArgumentModel:
    roles: Roles
    find_entities: EntityFinder
    rows: ArgumentRows
    weights: Weights

    def fill(self, columns: Columns, mentions: Sequence[Mention]) -> list[Mention]:
        """Copies of `mentions`, each with its arguments."""
        frames = make_frames(columns, mentions, self.find_entities)
        scores = np.where(
            self.roles.allowed(frames), self.weights.score(self.rows(columns, frames)), FORBIDDEN
        )
        lengths = lengths_of([frame.entities for frame in frames if frame.entities])
        labels, probabilities = decode(scores, self.weights.transitions, lengths)
        verdicts = zip(labels.tolist(), probabilities[np.arange(len(labels)), labels].tolist(), strict=True)
        return [
            replace(
                frame.mention,
                arguments=[
                    Filler(self.roles.names[label - FIRST_NAMED], columns.parse.span_of(entity), confidence)
                    for entity, (label, confidence) in zip(frame.entities, verdicts, strict=False)
                    if label >= FIRST_NAMED
                ],
            )
            for frame in frames
        ]


def pair_features(
    columns: Columns, frames: list[Frame], own_features: Callable[[Columns, range, int], list[str]]
) -> Iterator[tuple[int, list[str]]]:
    """For each entity of each frame, its head and features: the UW paper's Table 3, each also paired with
    the event's type, and `own_features`, which are of the entity alone and so are worked out once."""
    parse, lemmas, kinds = columns.parse, columns.lemmas, columns.kinds
    known: dict[range, tuple[int, str, list[str]]] = {}
    for frame in frames:
        trigger, event = frame.trigger, frame.mention.type
        predicate = lemmas[trigger]
        semantic = {token: role for role, token in semantic_roles(parse, trigger)}
        before = sum(entity.start < trigger for entity in frame.entities)
        for place, entity in enumerate(frame.entities, -before):
            if entity not in known:
                head = parse.head_of(entity)
                known[entity] = head, relation(parse, head), own_features(columns, entity, head)
            head, arc, own = known[entity]
            kind, side = kinds[head], "<" if place < 0 else ">"
            steps = path_between(parse, trigger, head)
            length = min(len(steps), 6) if steps is not None else 9
            names = [
                BIAS,
                f"distance={side}{DISTANCES[abs(entity.start - trigger)]}",
                f"length,kind={length} {kind}",
                f"place={max(-4, min(place, 3))} {parse.pos[trigger]}",
                f"type,kind={event} {kind}",
                f"type,arc={event} {arc}",
                f"type,side={event} {side}{min(length, 3)}",
                f"type,head={event} {lemmas[head]}",
                *own,
            ]
            if steps is not None and length < 5:
                path = "".join(steps)
                names += (f"path={path}", f"type,path={event} {path}", f"path,kind={path} {kind}")
                if length < 3:
                    names += (f"lemma,path={predicate} {path}", f"tag,path={columns.tags[trigger]} {path}")
            if -3 <= entity.start - trigger <= 3:
                between = columns.tags[min(entity.stop, trigger) : max(entity.start, trigger + 1)]
                names.append(f"between={side}{' '.join(between)}")
            if head in semantic:
                names += (f"type,role={event} {semantic[head]}", f"lemma,role={predicate} {semantic[head]}")
            yield head, names
