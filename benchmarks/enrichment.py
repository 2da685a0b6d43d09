"""Precision and coverage of hoppers' names, dates, places and numbers, and what they cost.

python benchmarks/enrichment.py ARTICLES.jsonl.gz [--profile fast] [--errors] [--cost]

Each label gives an argument's span, so scoring needs the parser but no trained model. `--cost` needs both.
"""

import argparse
import gzip
import json
import math
import time
from collections import Counter, defaultdict
from pathlib import Path

from hopperd.extractors.enrich.article import Article
from hopperd.extractors.enrich.merging import describe_hoppers
from hopperd.extractors.enrich.resolver import Resolver
from hopperd.extractors.pipeline import Pipeline
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.admission import admit
from hopperd.topics.records import Argument

LABELS = Path(__file__).with_name("enrichment_labels.jsonl")
SAME_CITY_KM = 30
KM_PER_DEGREE = 111
TIMED_ARTICLES = 12


def answer(kind, participant):
    if kind == "names":
        return participant.name if participant.name.casefold() != participant.text.casefold() else None
    return getattr(participant, {"dates": "date", "places": "place", "casualties": "count"}.get(kind, kind))


def is_right(kind, given, label):
    if kind == "names":  # middle names are optional
        return [given.split()[end] for end in (0, -1)] == [label.split()[end] for end in (0, -1)]
    if kind == "dates":
        return [given.start, given.end] == label
    if kind != "places":
        return [given.value, given.bound, given.currency] == label
    if (given.kind, given.country) != (label["kind"], label["country"]):
        return False
    if given.kind != "city":
        return given.name == label.get("name", given.name)
    latitude, longitude = label["at"]
    east = (given.longitude - longitude) * math.cos(math.radians(latitude))
    return KM_PER_DEGREE * math.hypot(given.latitude - latitude, east) <= SAME_CITY_KM


def score(cases, documents, parse, show_errors):
    counts = defaultdict(Counter)
    for document in documents:
        resolver = Resolver(Article(document, parse(document.text)))
        for case in cases[document.id]:
            kind, label, (start, end) = case["kind"], case["value"], case["span"]
            text = document.text[start:end]
            argument = Argument(role=case["role"], span=(start, end), text=text, phrase=text)
            given = answer(kind, resolver.resolve(argument, case["realis"]))
            right = bool(given and label and is_right(kind, given, label))
            counts[kind].update(cases=1, resolvable=bool(label), answered=bool(given), right=right)
            if show_errors and (given or label) and not right:
                context = (
                    f"{document.text[max(0, start - 60) : start]}[{text}]{document.text[end : end + 30]}"
                )
                print(f"{kind}: {context!r} gave {given}, not {label}")
    print("kind        cases  resolvable  answered  right  precision  filled rightly")
    for kind, n in sorted(counts.items()):
        print(
            f"{kind:<11} {n['cases']:>5} {n['resolvable']:>11} {n['answered']:>9} {n['right']:>6} "
            f"{n['right'] / max(1, n['answered']):>10.0%} {n['right'] / n['resolvable']:>15.0%}"
        )


def cost(documents, settings):
    pipeline, parse = Pipeline(settings), load_preprocessor(settings).parse
    work = [(document, parse(document.text), pipeline.process(document)[0].events) for document in documents]
    started = time.process_time()
    for arguments in work:
        describe_hoppers(*arguments)
    words = sum(len(document.text.split()) for document in documents)
    print(f"{1e6 * (time.process_time() - started) / words:.1f} ms of CPU for 1,000 words")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--profile", choices=("default", "fast"), default="default")
    parser.add_argument("--errors", action="store_true", help="print each wrong or missing answer")
    parser.add_argument("--cost", action="store_true", help="time the step instead of scoring it")
    options = parser.parse_args()
    settings = ExtractionSettings(profile=options.profile)
    cases = defaultdict(list)
    for case in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        cases[case["article"]].append(case)
    with gzip.open(options.articles) as lines:
        labelled = (row for row in map(json.loads, lines) if row["id"] in cases)
        documents = [admit(row, max_text_bytes=settings.max_text_bytes) for row in labelled]
    if options.cost:
        cost(documents[:TIMED_ARTICLES], settings)
    else:
        score(cases, documents, load_preprocessor(settings).parse, options.errors)


if __name__ == "__main__":
    main()
