"""Rebuilds the table of usual forms from news as JSON Lines.

python -m hopperd.extractors.preprocess.learn_casing NEWS.jsonl.gz...
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import smart_open

from .casing import MINOR_WORDS, USUAL_FORMS, inner_words, is_headline_case

MIN_WORD_COUNT = 2
MIN_PAIR_COUNT = 4
MIN_LOWER_SHARE = 0.05


def learn_forms(paragraphs: Iterable[str]) -> list[str]:
    """Each word's usual form, and the names of two words that those forms would get wrong."""
    words: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for text in paragraphs:
        if is_headline_case(text):
            continue
        for previous, word in inner_words(text):
            words[word[0]] += 1
            if previous[0].islower() and not text[word.end() + 1 : word.end() + 2].isupper():
                alone[word[0]] += 1
            if text[previous.end() : word.start()] == " ":
                pairs[f"{previous[0]} {word[0]}"] += 1

    usual = {}
    for lower, forms in _by_lower_case(words).items():
        commonest = forms.most_common(1)[0][0]
        # "White" outnumbers "white", but only as part of names.
        is_common = forms[lower] >= max(alone[commonest], MIN_LOWER_SHARE * forms.total())
        if forms.total() >= MIN_WORD_COUNT:
            usual[lower] = lower if is_common else commonest
    names = []
    for forms in _by_lower_case(pairs).values():
        pair, count = forms.most_common(1)[0]
        parts = pair.split()
        is_name = all(part[0].isupper() and part.lower() not in MINOR_WORDS for part in parts)
        if is_name and count >= MIN_PAIR_COUNT and any(usual.get(part.lower()) != part for part in parts):
            names.append(pair)
    return sorted([*usual.values(), *names])


def _by_lower_case(counts: Counter[str]) -> dict[str, Counter[str]]:
    grouped: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, count in counts.items():
        grouped[form.lower()][form] = count
    return grouped


def _paragraphs(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with smart_open.open(path, "rb") as lines:
            for line in lines:
                yield from json.loads(line)["text"].translate(str.maketrans("“”‘’", "\"\"''")).splitlines()


if __name__ == "__main__":
    learned = learn_forms(_paragraphs(map(Path, sys.argv[1:])))
    USUAL_FORMS.write_bytes(gzip.compress("\n".join(learned).encode(), mtime=0))
