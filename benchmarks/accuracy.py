"""The default settings on people's labels, their calibration, and their scores by type, as Markdown tables.

python benchmarks/accuracy.py CORPORA [--models DIR]     CORPORA holds news-ere, m2e2 and wikievents
"""

import argparse
from pathlib import Path

import numpy as np
from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.corpora import read_labelled
from hopperd.extractors.scoring import score
from hopperd.extractors.scoring.measures import counted
from hopperd.extractors.training.report import as_labelled
from hopperd.extractors.vote.align import overlap
from hopperd.topics.records import Document

BINS = 10
CUTS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def same(*types):
    return {name: [name] for name in types}


# For each corpus, its types that are scored, with the Rich ERE types that stand for each.
SHARED_TYPES = {
    "m2e2": same("Conflict.Attack", "Conflict.Demonstrate", "Life.Die", "Justice.Arrest-Jail", "Contact.Meet")
    | same("Transaction.Transfer-Money")
    | {
        "Movement.Transport": ["Movement.Transport-Person", "Movement.Transport-Artifact"],
        "Contact.Phone-Write": ["Contact.Correspondence"],
    },
    "wikievents": same("Conflict.Attack", "Conflict.Demonstrate", "Life.Die", "Life.Injure")
    | same("Justice.Convict", "Justice.Sentence")
    | {
        "Justice.ArrestJailDetain": ["Justice.Arrest-Jail"],
        "Justice.ChargeIndict": ["Justice.Charge-Indict"],
        "Justice.TrialHearing": ["Justice.Trial-Hearing"],
    },
}


def predict(pipeline, corpus):
    gold = list(read_labelled(corpus / "dev.jsonl.gz"))
    return gold, [as_labelled(pipeline.events(Document(id=d.id, text=d.text))) for d in gold]


def on_peoples_labels(name, gold, predicted):
    theirs = {ours: own for own, types in SHARED_TYPES[name].items() for ours in types}
    wanted = {(d.id, e.type, e.trigger) for d in gold for e in d.events if e.type in SHARED_TYPES[name]}
    found = {(d.id, theirs[e.type], e.trigger) for d in predicted for e in d.events if e.type in theirs}
    exact = counted(len(wanted & found), len(found), len(wanted))
    touched = 100 * np.mean([any(w[:2] == f[:2] and overlap(w[2], f[2]) for f in found) for w in wanted])
    print(f"| {name} | {len(wanted)} | {exact.precision:.1f} | {exact.recall:.1f} | {touched:.1f} |")


def calibration(gold, predicted):
    wanted = {(d.id, e.type, e.trigger) for d in gold for e in d.events}
    judged = [(e.confidence, (d.id, e.type, e.trigger) in wanted) for d in predicted for e in d.events]
    confidence, right = map(np.array, zip(*judged, strict=True))
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(judged)
    print(f"\nExpected calibration error, over {BINS} equal bins: {error:.3f}\n")
    print("| `--min-confidence` | Events | Mean confidence | Precision | Recall |\n|--:|--:|--:|--:|--:|")
    for cut in CUTS:
        kept = confidence >= cut
        measure = counted(right[kept].sum(), kept.sum(), len(wanted))
        mean = 100 * confidence[kept].mean()
        print(f"| {cut} | {kept.sum()} | {mean:.1f} | {measure.precision:.1f} | {measure.recall:.1f} |")


def by_type(gold, predicted):
    print("\n| Type | Mentions | Trigger F1 | Argument F1 |\n|---|--:|--:|--:|")
    for name, scores in score(gold, predicted).by_type.items():
        print(f"| {name} | {scores.triggers.gold} | {scores.triggers.f1:.0f} | {scores.arguments.f1:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--profile", default="default")
    given = parser.parse_args()
    pipeline = Pipeline(ExtractionSettings(models=given.models, profile=given.profile))
    print("| Corpus | Mentions | Precision | Recall | Recall by overlap |\n|---|--:|--:|--:|--:|")
    for name in SHARED_TYPES:
        on_peoples_labels(name, *predict(pipeline, given.corpora / name))
    gold, predicted = predict(pipeline, given.corpora / "news-ere")
    calibration(gold, predicted)
    by_type(gold, predicted)


if __name__ == "__main__":
    main()
