"""Builds NomEvent's lexicon, and trains its entity CRF and its two logistic regressions."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from nltk.corpus.reader.wordnet import WordNetError

from ...topics.errors import HopperdError
from ..bundle import write_json
from ..lexicon import open_lexicon, resources
from ..linear import train_arguments, train_triggers
from ..linear.candidates import Candidates
from ..linear.crfsuite import fit_crfsuite
from ..linear.matrix import MatrixBuilder
from ..linear.softmax_margin import AdaGrad, Chains, singly
from ..linear.weights import Weights
from ..ontology import read_data_file
from ..training.job import NotTrainableError, TrainingJob
from .baskets import BasketWord, Seed, grow_basket
from .entities import ENTITY, SCHEME, EntityModel, describe_word, token_rows
from .extractor import ARGUMENTS, BASKETS, ENTITIES, TRIGGERS
from .features import Features

SEEDS = "seeds.toml"

ENTITY_CRF = {"c2": 3.0, "max_iterations": 40, "feature.minfreq": 2, "feature.possible_transitions": 1}
ENTITY_LEAN = 2.5
"""An entity that is missed can be no argument, while a spurious one can still be given no role."""
ARGUMENT_LEAN = 0.75
"""F1 is best when a role is given at odds of about one in three."""
TRIGGER_TRAINER = AdaGrad(epochs=5, rate=0.15, l2=0.3)
ARGUMENT_TRAINER = AdaGrad(epochs=3, rate=0.1, l2=2.0)
SMALLEST = 0.03


def train(job: TrainingJob, folder: Path) -> None:
    baskets = _grow_baskets(job)
    write_json(folder / BASKETS, baskets, indent=-1)
    lexicon = open_lexicon(job.bundle_folder)
    candidates = train_triggers.learn_candidates(job)
    candidates.save(folder)
    features = Features(lexicon, baskets, nominal=False)
    _train_triggers(job, candidates, features, "all", folder)
    nominal = Features(lexicon, baskets, nominal=True)
    _train_triggers(job, replace(candidates, nouns_only=True), nominal, "nominal", folder)
    _train_arguments(job, features, _train_entities(job, folder), folder)


def _grow_baskets(job: TrainingJob) -> dict[str, list[BasketWord]]:
    if not job.ontology_folder or not (path := job.ontology_folder / SEEDS).exists():
        raise NotTrainableError(f"the ontology has no {SEEDS}")
    baskets = {}
    for name, seed in read_data_file(path, dict[str, Seed]).items():
        if name in job.ontology.roles:
            sources = resources.wordnet(), resources.word_vectors(), resources.frame_units()
            try:
                baskets[name] = grow_basket(seed, *sources)
            except (WordNetError, KeyError, ValueError) as error:
                raise HopperdError(f"{path}: {name} names an unknown synset or frame ({error}).") from error
    return baskets


def _train_triggers(
    job: TrainingJob, candidates: Candidates, features: Features, mode: str, folder: Path
) -> None:
    rows = train_triggers.over_examples(features.trigger_rows, job)
    data = train_triggers.gather(
        job.track(job.examples, f"nomevent, {mode}"), candidates, rows, features.describe
    )
    tokens = Chains(len(candidates.scheme), singly(len(data.gold)), data.gold)
    track = partial(job.track, description=f"nomevent, {mode} triggers")
    weights = TRIGGER_TRAINER.fit(data.matrix, data.features, tokens, track)
    weights, _ = train_triggers.calibrate(weights, job, candidates, rows, features.describe)
    weights.save(folder / TRIGGERS.format(mode=mode), SMALLEST)


def _train_entities(job: TrainingJob, folder: Path) -> EntityModel:
    builder = MatrixBuilder(describe_word)
    sequences = []
    for document in train_arguments.entity_sentences(job, "nomevent, entities"):
        parse = document.columns.parse
        entities = sorted(document.entities, key=lambda entity: (entity.start, entity.stop))
        labels = SCHEME.encode(len(parse.words), [(entity, ENTITY) for entity in entities])
        for number in document.sentences:
            rows = builder.add(token_rows(document.columns, [number], document.marks))
            sequences.append((rows, [labels[token] for token in parse.sentences[number]]))
    weights = fit_crfsuite(*builder.build(), sequences, len(SCHEME), "lbfgs", ENTITY_CRF)
    weights.leaned(ENTITY_LEAN).save(folder / ENTITIES, SMALLEST)
    return EntityModel(Weights.load(folder / ENTITIES, describe_word))


def _train_arguments(job: TrainingJob, features: Features, entities: EntityModel, folder: Path) -> None:
    data = train_arguments.gather(
        job, "nomevent, pairs", entities.find, features.argument_rows, features.describe
    )
    pairs = Chains(data.allowed.shape[1], singly(len(data.gold)), data.gold, allowed=data.allowed)
    track = partial(job.track, description="nomevent, arguments")
    weights = ARGUMENT_TRAINER.fit(data.matrix, data.features, pairs, track)
    weights.leaned(ARGUMENT_LEAN).save(folder / ARGUMENTS, SMALLEST)
