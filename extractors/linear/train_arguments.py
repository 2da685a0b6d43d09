"""What training any argument model takes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..labels import FIRST_NAMED, OUTSIDE
from ..lexicon import open_lexicon
from ..training.job import Example, TrainingJob
from .arguments import ArgumentRows, EntityFinder, Roles, make_frames, trigger_sentences
from .features import Columns
from .matrix import MatrixBuilder, consecutive
from .weights import Describe

ENTITY_CORPUS = "corpus=entities"
"""Marks rows of a corpus that labels all entities, whose odds are not those of one that labels arguments."""


@dataclass(frozen=True)
class EntitySentences:
    """The sentences of one document that teach entity spans."""

    columns: Columns
    sentences: list[int]
    entities: set[range]
    marks: list[str]
    """Features to add to each row."""


def entity_sentences(job: TrainingJob, description: str) -> Iterator[EntitySentences]:
    """Arguments are entities, but only a sentence with an event has them labelled."""
    lexicon = open_lexicon(job.bundle_folder)
    examples: list[tuple[Example, bool]] = [(example, False) for example in job.examples]
    examples += [(example, True) for example in job.entity_examples]
    for example, all_labelled in job.track(examples, description):
        parse = example.parse
        if all_labelled:
            spans = [entity.span for entity in example.entities or ()]
            sentences = list(range(len(parse.sentences)))
        else:
            spans = [filler.span for event in example.events for filler in event.arguments]
            sentences = trigger_sentences(parse, example.events)
        entities = {parse.tokens_in(span) for span in spans} - {range(0)}
        yield EntitySentences(Columns(parse, lexicon), sentences, entities, [ENTITY_CORPUS] * all_labelled)


@dataclass(frozen=True)
class ArgumentData:
    matrix: csr_array
    features: list[str]
    frames: list[range]
    gold: np.ndarray
    allowed: np.ndarray


def gather(
    job: TrainingJob,
    description: str,
    find_entities: EntityFinder,
    rows: ArgumentRows,
    describe: Describe | None = None,
) -> ArgumentData:
    """The corpus's own triggers, paired with the entities that the extractor itself finds."""
    lexicon, roles = open_lexicon(job.bundle_folder), Roles(job.ontology)
    builder = MatrixBuilder(describe)
    lengths: list[int] = []
    gold: list[int] = []
    allowed = []
    for example in job.track(job.examples, description):
        parse = example.parse
        columns = Columns(parse, lexicon)
        frames = make_frames(columns, example.events, find_entities)
        builder.add(rows(columns, frames))
        allowed.append(roles.allowed(frames))
        for frame in frames:
            labels = {
                parse.tokens_in(filler.span): FIRST_NAMED + roles.names.index(filler.role)
                for filler in frame.mention.arguments
            }
            gold += [labels.get(entity, OUTSIDE) for entity in frame.entities]
            lengths += [len(frame.entities)] * bool(frame.entities)
    matrix, features = builder.build(min_count=3)
    return ArgumentData(
        matrix, features, consecutive(lengths), np.array(gold, np.intp), np.concatenate(allowed)
    )
