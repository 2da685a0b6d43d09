"""Scores the preprocessor's arcs against a Universal Dependencies treebank, from raw text.

python benchmarks/ud_arcs.py dev.conllu.gz [--genre weblog]
"""

import argparse
from collections import Counter

import smart_open
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.annotations import ROOT

RELATIONS = (
    "root nsubj nsubj:pass obj iobj obl obl:agent obl:unmarked nmod nmod:poss case mark cop aux aux:pass "
    "xcomp ccomp advcl acl acl:relcl conj cc appos amod advmod det nummod compound compound:prt flat"
)
OLDER_NAMES = {"obl:tmod": "obl:unmarked", "obl:npmod": "obl:unmarked"}


def gold_sentences(path, genre):
    """Each sentence's text, and its arcs as (relation, where the dependent starts, where the head starts)."""
    with smart_open.open(path, encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        if f"# sent_id = {genre}" not in block:
            continue
        lines = block.splitlines()
        text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        rows = [row for row in (line.split("\t") for line in lines) if row[0].isdigit()]
        starts, position = {"0": ROOT}, 0
        for row in rows:
            starts[row[0]] = text.index(row[1], position)
            position = starts[row[0]] + len(row[1])
        yield text, {(OLDER_NAMES.get(row[7], row[7]), starts[row[0]], starts[row[6]]) for row in rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--genre", default="", help="how the sentence ids start")
    arguments = parser.parse_args()
    preprocessor = load_preprocessor(ExtractionSettings())
    gold, found, right = Counter(), Counter(), Counter()
    for text, arcs in gold_sentences(arguments.treebank, arguments.genre):
        parse = preprocessor.parse(text)
        heads = [ROOT if head == ROOT else parse.starts[head] for head in parse.heads]
        predicted = set(zip(parse.deps, parse.starts, heads, strict=True))
        for counts, counted in ((gold, arcs), (found, predicted), (right, arcs & predicted)):
            for relation, _, _ in counted:
                counts.update([relation, "all"] if relation != "punct" else [])
    print(f"{'relation':14}{'gold':>7}{'P':>7}{'R':>7}{'F1':>7}")
    for name in [*RELATIONS.split(), "all"]:
        totals = (found[name], gold[name], (found[name] + gold[name]) / 2)
        print(f"{name:14}{gold[name]:7}" + "".join(f"{100 * right[name] / max(n, 1):7.1f}" for n in totals))


if __name__ == "__main__":
    main()
