"""Scores every system and voting policy on a labelled corpus, from raw text, as a Markdown table.

python benchmarks/systems.py news-ere/dev.jsonl.gz [--models DIR]
"""

import argparse
from functools import cache
from pathlib import Path

from hopperd.extractors.assemble import Assembler
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.corpora import read_labelled
from hopperd.extractors.hoppers.model import HopperModel
from hopperd.extractors.linear.realis import RealisClassifier
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.registry import chosen_extractors, load_extractor
from hopperd.extractors.runs import RUNS
from hopperd.extractors.scoring import score
from hopperd.extractors.settings import ExtractionSettings
from hopperd.extractors.training.job import Example
from hopperd.extractors.training.report import score_votes
from msgspec.structs import asdict, replace

OTHER_MODES = {"evento": ["precision", "recall"], "nomevent": ["nominal"], "lti2": ["precision"]}


def systems(held):
    yield "**default: weighted vote**", {}
    if "tagger" in held:
        yield "**`--profile fast`**", {"profile": "fast"}
    yield "`--vote union`", {"vote": "union"}
    yield "`--vote majority`", {"vote": "majority"}
    for name in held:
        yield f"`{name}`", {"extractors": [name]}
        for mode in OTHER_MODES.get(name, ()):
            yield f"`{name}`, {mode} mode", {"extractors": [name], f"{name}_mode": mode}
    for name in held if len(held) > 2 else ():
        yield f"weighted vote without `{name}`", {"extractors": [other for other in held if other != name]}
    for run, settings in RUNS.items():
        if set(settings["extractors"]) <= set(held):
            yield f"`{run}`", {"run": run}


def row(name, scores):
    triggers, arguments = scores.typed_triggers, scores.arguments
    has_arguments = arguments and arguments.predicted
    figures = [triggers.precision, triggers.recall, triggers.f1, scores.with_realis and scores.with_realis.f1]
    figures += (
        [arguments.f1, scores.eal.argument_score, scores.eal.linking_score] if has_arguments else [None] * 3
    )
    figures.append(scores.hoppers and scores.hoppers.mean)
    return " | ".join(
        ["", name, *("–" if figure is None else f"{figure:.1f}" for figure in figures), ""]
    ).strip()


def on_gold_mentions(bundle, examples):
    realis, hoppers = RealisClassifier(bundle.folder, bundle.ontology), HopperModel(bundle.folder)
    right, clustered = [], []
    for example in examples:
        gold = sorted(example.events, key=lambda event: (event.trigger, event.type))
        right += [a.realis == b.realis for a, b in zip(gold, realis.label(example.parse, gold), strict=True)]
        numbers = hoppers.cluster(example.parse, gold)
        events = [replace(event, hopper=f"h{number}") for event, number in zip(gold, numbers, strict=True)]
        clustered.append(replace(example, events=events))
    print(f"\nOn gold mentions: realis SVM accuracy {100 * sum(right) / len(right):.1f}", end="")
    linked = score(examples, clustered).hoppers
    print(f", hopper mean {linked.mean:.1f}." if linked else ".")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", type=Path)
    given = parser.parse_args()
    bundle = Bundle.open(given.models)

    @cache
    def examples(profile):
        preprocessor = load_preprocessor(ExtractionSettings(profile=profile))
        return [
            Example(**asdict(document), parse=preprocessor.parse(document.text))
            for document in read_labelled(given.corpus)
        ]

    @cache
    def mentions(name, mode, profile):
        modes = {f"{name}_mode": mode} if mode else {}
        extractor = load_extractor(name, bundle, ExtractionSettings(profile=profile, **modes))
        return [extractor.extract(example.text, example.parse) for example in examples(profile)]

    print("| System | Trigger P | R | F1 | With realis | Arguments | ArgScore | LinkScore | Hoppers |")
    print("|---" + "|--:" * 8 + "|")
    for title, chosen in systems(bundle.manifest.extractors):
        settings = ExtractionSettings(**chosen)
        found = {
            name: mentions(name, getattr(settings, f"{name}_mode", None), settings.profile)
            for name in chosen_extractors(bundle, settings)
        }
        votes = [dict(zip(found, cast, strict=True)) for cast in zip(*found.values(), strict=True)]
        print(row(title, score_votes(Assembler(bundle, settings), examples(settings.profile), votes)))
    on_gold_mentions(bundle, examples("default"))


if __name__ == "__main__":
    main()
