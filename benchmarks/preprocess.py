"""The preprocessor's cost beside spaCy's own, on awkward documents, and over a long stream.

python benchmarks/preprocess.py ARTICLES.jsonl.gz [--stream 2000]
"""

import argparse
import json
import random
import resource
import string
import time
from itertools import islice
from pathlib import Path

from hopperd.extractors.downloads import fetch_package
from hopperd.extractors.preprocess import load_preprocessor, spacy_backend
from hopperd.extractors.settings import ExtractionSettings
from hopperd.extractors.textfiles import numbered_lines


def cpu_seconds(parse, texts):
    start = time.process_time()
    for text in texts:
        parse(text)
    return time.process_time() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--stream", type=int, default=2000, help="documents of 50 new words each")
    arguments = parser.parse_args()
    articles = [json.loads(line)["text"] for _, line in islice(numbered_lines(arguments.articles), 60)]
    preprocessor = load_preprocessor(ExtractionSettings())
    print(f"start-up: {time.process_time():.1f} CPU s, {peak_megabytes():.0f} MB")

    generator = random.Random(0)

    def rare_words(count):
        return " ".join("".join(generator.choices(string.ascii_lowercase, k=8)) for _ in range(count))

    for part in range(1, 5):
        cpu_seconds(preprocessor.parse, (rare_words(50) for _ in range(arguments.stream // 4)))
        print(f"stream, after {part * arguments.stream // 4} documents: peak {peak_megabytes():.0f} MB")

    awkward = {
        "articles": ("\n\n".join(articles), 200_000),
        "one sentence": ("rebels attacked the town and " * 1000, 29_000),
        "short lines": ("Two Killed\n" * 2000, 20_000),
        "brackets": ("(" * 20_000, 20_000),
    }
    for name, (text, size) in awkward.items():
        small, large = (cpu_seconds(preprocessor.parse, [text[:length]]) for length in (size // 10, size))
        growth = f"{large / small:.1f} times a tenth of it"
        print(f"{name}, {size} characters: {large:.1f} CPU s, {growth}, peak {peak_megabytes():.0f} MB")

    import spacy

    package = fetch_package(spacy_backend.PACKAGE, spacy_backend.VERSION)
    plain = spacy.load(next(package.glob("site-packages/*/*/config.cfg")).parent)
    parsers = {"hopperd": load_preprocessor(ExtractionSettings()).parse, "spaCy alone": plain}
    turns = [{name: cpu_seconds(parse, [text]) for name, parse in parsers.items()} for text in articles[-15:]]
    words = sum(len(text.split()) for text in articles[-15:])
    for name in parsers:
        print(f"{name}: {words / sum(turn[name] for turn in turns):.0f} words per CPU second")


if __name__ == "__main__":
    main()
