"""Learns NewsSpike from unlabelled, dated news. No labelled example is read."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..bundle import write_json
from ..lexicon import open_lexicon, resources
from ..linear.matrix import MatrixBuilder
from ..linear.softmax_margin import AdaGrad, fit_logistic
from ..ontology import Ontology
from ..preprocess import load_preprocessor
from ..training.examples import cached_parse
from ..training.job import NotTrainableError, TrainingJob
from .ledes import read_ledes
from .mapping import MAPPING_FILE, Entry, Mapping, read_mapping
from .model import SPEC, WEIGHTS, Spec, tuple_rows
from .paraphrases import Paraphrase, find_paraphrases
from .spikes import Report, discover_relations, find_spikes
from .tuples import Phrase, Relation, open_tuples

RELATIONS = "relations.tsv"
"""What was discovered, for whoever writes the mapping. Extraction does not read it."""
UNRELATED_ONE_IN = 10
TRAINER = AdaGrad(epochs=20, rate=0.3, l2=0.3)

log = logging.getLogger(__name__)


class Meaning(NamedTuple):
    type: str
    roles: dict[str, str]
    """By slot."""


Meanings = dict[Relation, Meaning | None]


def train(job: TrainingJob, folder: Path) -> None:
    if not job.unlabelled:
        raise NotTrainableError("it learns from unlabelled news, and none was given")
    if not job.ontology_folder or not (job.ontology_folder / MAPPING_FILE).is_file():
        raise NotTrainableError(f"the ontology has no {MAPPING_FILE}")
    mapping = read_mapping(job.ontology_folder / MAPPING_FILE, job.ontology)
    fit(list(read_reports(job)), mapping, job.ontology, folder, job.work_folder / RELATIONS)


def read_reports(job: TrainingJob) -> Iterator[Report]:
    preprocessor, lexicon = load_preprocessor(job.settings), open_lexicon(job.bundle_folder)
    # Copies of one wire story would make a spike of every tuple in it.
    days = {lede.text: lede.day for path in job.unlabelled for lede in read_ledes(path)}
    sentences = 0
    for text, day in job.track(days.items(), "newsspike, tuples"):
        parse = cached_parse(text, preprocessor, job.work_folder)
        for found in open_tuples(parse, lexicon):
            yield Report(day, sentences + parse.sentence_of(found.trigger.start), found)
        sentences += len(parse.sentence_starts)


def fit(reports: Sequence[Report], mapping: Mapping, ontology: Ontology, folder: Path, listing: Path) -> None:
    spikes = find_spikes(reports)
    relations = discover_relations(spikes)
    meanings = _meanings(list(relations), find_paraphrases(spikes, _are_antonyms), mapping, ontology)
    _write_listing(listing, relations, meanings)
    roles: defaultdict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for relation, meaning in meanings.items():
        if meaning:
            known = roles[relation.phrase.predicate]
            known[meaning.type] = meaning.roles | known.get(meaning.type, {})
    if not roles:
        raise NotTrainableError(f"{MAPPING_FILE} maps none of the {len(relations)} relations in {listing}")
    types = sorted({meaning.type for meaning in meanings.values() if meaning})

    # A mapped predicate in a relation that was not discovered is neither right nor wrong, and is left out.
    sentences = [
        found
        for number, (_, _, found) in enumerate(reports)
        if (found.relation in meanings if found.predicate in roles else number % UNRELATED_ONE_IN == 0)
    ]
    gold = [1 + types.index(meaning.type) if (meaning := meanings.get(s.relation)) else 0 for s in sentences]
    counts = len(spikes), len(relations), sum(map(bool, gold)), listing
    log.info("newsspike: %d spikes, %d relations and %d sentences with an event; see %s", *counts)
    builder = MatrixBuilder()
    builder.add(tuple_rows(sentences))
    fit_logistic(*builder.build(), gold, 1 + len(types), TRAINER).save(folder / WEIGHTS, smallest=0.01)
    write_json(folder / SPEC, Spec(types, dict(sorted(roles.items()))))


def _meanings(
    relations: list[Relation],
    paraphrases: dict[Phrase, list[Paraphrase]],
    mapping: Mapping,
    ontology: Ontology,
) -> Meanings:
    """The mapping decides for each discovered relation, and its paraphrases follow it."""
    meanings: Meanings = dict.fromkeys(relations)
    for relation in relations:
        if not (entry := mapping.entry_of(relation)):
            continue
        shared = mapping.shared_roles(entry.type, ontology)
        meanings[relation] = meaning = _meaning(entry, mapping, ontology)
        for phrase, swapped in paraphrases.get(relation.phrase, []):
            order = -1 if swapped else 1
            slots = zip(phrase[1:], relation.phrase[1:][::order], strict=True)
            roles = {own: meaning.roles[other] for own, other in slots if other in meaning.roles}
            paraphrase = Relation(phrase, *relation[1:][::order])
            if own_entry := mapping.entry_of(paraphrase):  # "shoot" goes with "kill", but is not dying
                meanings[paraphrase] = _meaning(own_entry, mapping, ontology)
            else:
                meanings.setdefault(paraphrase, Meaning(entry.type, shared | roles))
    return meanings


def _meaning(entry: Entry, mapping: Mapping, ontology: Ontology) -> Meaning:
    return Meaning(entry.type, mapping.shared_roles(entry.type, ontology) | entry.roles)


def _are_antonyms(predicate: str, other: str) -> bool:
    senses = resources.wordnet().lemmas(predicate.removesuffix(".n"))
    return any(antonym.name() == other.removesuffix(".n") for sense in senses for antonym in sense.antonyms())


def _write_listing(path: Path, relations: dict[Relation, int], meanings: Meanings) -> None:
    rows = [
        f"{relation}\t{relations.get(relation, 'paraphrase')}\t{meaning.type if meaning else ''}\n"
        for relation, meaning in meanings.items()
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(["relation\tspikes\ttype\n", *rows]), encoding="utf-8")
