"""The linker's accuracy on ECB+, beside simple rules, and its cost on whole articles.

    python benchmarks/incidents.py ecbplus/dev.jsonl.gz [--profile fast] [--cache FILE]
    python benchmarks/incidents.py ecbplus/train.jsonl.gz --fit
    python benchmarks/incidents.py news/articles.jsonl.gz --cost

`--fit` cross-validates by topic, and rewrites the shipped weights.
"""

import argparse
import json
import time
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from statistics import mean

from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.incidents import fitting
from hopperd.extractors.incidents.batch import Incidents
from hopperd.extractors.incidents.evaluation import Case, Found, link, score_clusters, score_links, shuffled
from hopperd.extractors.incidents.reports import make_reports
from hopperd.extractors.incidents.scorer import WEIGHTS, Scorer, weights_as_toml
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.textfiles import numbered_lines
from hopperd.topics.records import EventsRecord, HoppersRecord
from msgspec import Struct, msgpack

SEEDS = range(10, 15)
ARTICLES = 25


class Extracted(Struct):
    events: EventsRecord
    hoppers: HoppersRecord
    lemmas: dict[str, str]
    """By event."""


def extract(documents, settings):
    pipeline, parser = Pipeline(settings), load_preprocessor(ExtractionSettings())
    for document in documents:
        events, hoppers = pipeline.process(pipeline.admit({"id": document["id"], "text": document["text"]}))
        parse = parser.parse(events.text)
        lemmas = {
            each.id: parse.lemmas[parse.head_of(parse.tokens_in(each.trigger))] for each in events.events
        }
        yield Extracted(events, hoppers, lemmas)


def cached_extraction(documents, settings, cache):
    key = f"{Bundle.open().manifest.version} {settings.profile} {[each['id'] for each in documents]}"
    if cache and cache.exists():
        stored_key, stored = msgpack.decode(cache.read_bytes(), type=tuple[str, list[Extracted]])
        if stored_key == key:
            return stored
    extracted = list(extract(documents, settings))
    if cache:
        cache.write_bytes(msgpack.encode((key, extracted)))
    return extracted


def make_case(document, extracted):
    """A labelled trigger is found if an event overlaps it. Of several, the surest stands for it."""
    found, unused = [], sorted(extracted.events.events, key=lambda event: -event.confidence)
    for number, label in enumerate(document["events"]):
        start, end = label["trigger"]
        if event := next(
            (each for each in unused if each.trigger[0] < end and start < each.trigger[1]), None
        ):
            unused.remove(event)
            incident = label["incident"] or f"{document['id']}#{number}"
            found.append(Found(incident, event.hopper, event.type, extracted.lemmas[event.id]))
    reports = make_reports(extracted.events, extracted.hoppers)
    return Case(document["id"], document["id"].split("_")[0], reports, found)


def score_linker(cases, parts):
    """Once for each shuffle."""
    return [
        score_links(
            cases, {k: v for part, scorer in parts for k, v in link(shuffled(part, seed), scorer).items()}
        )
        for seed in SEEDS
    ]


def show(name, runs):
    figures = [mean(getattr(run, measure) for run in runs) for measure in ("muc", "b_cubed", "ceaf_e", "f1")]
    spread = f"  {min(run.f1 for run in runs):.1f} to {max(run.f1 for run in runs):.1f}" if runs[1:] else ""
    print(f"{name:<34}" + "".join(f"{figure:8.1f}" for figure in figures) + spread)


def show_cost(extracted):
    """The articles come again under new ids every three days, so four hoppers in five join an incident."""
    incidents, rounds, spent = Incidents(), 50, []
    for round in range(rounds):
        started = time.process_time()
        for number, each in enumerate(extracted):
            each.events.id, each.events.date = (
                f"{round}-{number}",
                str(date(2020, 1, 1) + timedelta(3 * round)),
            )
            incidents.add(each.events, each.hoppers)
        spent.append(1000 * (time.process_time() - started) / len(extracted))
    words = mean(len(each.events.text.split()) for each in extracted)
    hoppers = mean(len(each.hoppers.hoppers) for each in extracted)
    print(f"an article has {words:.0f} words and {hoppers:.1f} hoppers")
    print(f"CPU ms an article: {mean(spent[5:10]):.1f} early in the stream, {mean(spent[-5:]):.1f} late")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--profile", default="default", choices=["default", "fast"])
    parser.add_argument(
        "--cache", type=Path, help="keeps the extraction for a later run with the same models"
    )
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--cost", action="store_true")
    arguments = parser.parse_args()
    documents = [
        json.loads(line)
        for _, line in islice(numbered_lines(arguments.corpus), ARTICLES if arguments.cost else None)
    ]
    extracted = cached_extraction(documents, ExtractionSettings(profile=arguments.profile), arguments.cache)
    if arguments.cost:
        show_cost(extracted)
        return
    cases = list(map(make_case, documents, extracted))

    found = [(case, each) for case in cases for each in case.found]
    labelled = sum(len(document["events"]) for document in documents)
    print(f"models {extracted[0].events.models}: {len(found)} of {labelled} labelled triggers found")
    print(f"{'':<34}{'MUC':>8}{'B-cubed':>8}{'CEAFe':>8}{'CoNLL':>8}")
    rules = {
        "hoppers alone": [(case.document, each.hopper) for case, each in found],
        "same type and lemma": [(each.type, each.lemma) for _, each in found],
        "the labels, split by type": [(each.type, each.incident) for _, each in found],
    }
    for name, clusters in rules.items():
        show(name, [score_clusters(cases, clusters)])
    if arguments.fit:
        examples = fitting.collect_examples(cases)
        show("linker, cross-validated", score_linker(cases, list(fitting.folds(cases, examples))))
        WEIGHTS.write_text(weights_as_toml(fitting.fit(examples)))
    else:
        show(f"linker, {len(SEEDS)} shuffles", score_linker(cases, [(cases, Scorer())]))


if __name__ == "__main__":
    main()
