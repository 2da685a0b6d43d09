"""Times each component beside spaCy's small pipeline, on the same articles in the same run.

    python benchmarks/components.py news/articles.jsonl.gz [--articles 100]

Then it times texts that are hard on an extractor at two sizes, ten times apart.
"""

import argparse
import gc
import random
import string
import time
from collections import Counter
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from hopperd.extractors.assemble import Assembler
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.registry import load_extractor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.annotations import Parse
from hopperd.topics.records import Document
from hopperd.topics.sources import Entry, Reader, ReadOptions
from msgspec import msgpack
from speed import SPACY, plain_spacy
from threadpoolctl import threadpool_limits

CLAUSE = "police arrested two men after rebels attacked the town and killed a farmer"


class Stopwatch(Counter):
    @contextmanager
    def __call__(self, name):
        started = time.process_time()
        yield
        self[name] += time.process_time() - started


class Components:
    def __init__(self):
        settings, bundle = ExtractionSettings(), Bundle.open()
        self.preprocessor = load_preprocessor(settings)
        self.extractors = {
            name: load_extractor(name, bundle, settings) for name in bundle.manifest.extractors
        }
        self.assembler = Assembler(bundle, settings)

    def run(self, document, stopwatch):
        with stopwatch("preprocess"):
            parsed = self.preprocessor.parse(document.text)
        votes = {}
        for name, extractor in self.extractors.items():
            # As in the daemon, no extractor gains from what another worked out of the parse.
            parse = msgpack.decode(msgpack.encode(parsed), type=Parse)
            with stopwatch(name):
                votes[name] = extractor.extract(document.text, parse)
        with stopwatch("vote and hoppers"):
            self.assembler.assemble(document, parsed, votes)


def hard_texts(scale):
    rng = random.Random(scale)
    yield "one sentence of 5,000 words", " and ".join([CLAUSE] * (36 * scale))
    yield "200 KB of events", f"{CLAUSE.capitalize()}. " * (260 * scale)
    rare = ("".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(10_000 * scale))
    yield "100,000 distinct rare tokens", " ".join(rare)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles_file", type=Path)
    parser.add_argument("--articles", type=int, default=100)
    given = parser.parse_args()
    entries = (entry for entry in Reader([given.articles_file], ReadOptions()) if isinstance(entry, Entry))
    documents = [entry.document for entry in islice(entries, given.articles)]
    components, plain, stopwatch = Components(), plain_spacy(), Stopwatch()
    gc.freeze()  # as the workers do, or one walk over the models would outweigh a cheap component
    for document in documents:
        with stopwatch(SPACY):
            plain(document.text)
        components.run(document, stopwatch)

    words = sum(len(document.text.split()) for document in documents)
    stopwatch["all of hopperd"] = stopwatch.total() - stopwatch[SPACY]
    print(
        f"{len(documents)} articles, {words:,} words\n\n| Component | Words per CPU-second | Against spaCy |"
    )
    print("|---|--:|--:|")
    for name, seconds in stopwatch.items():
        print(f"| {name} | {words / seconds:,.0f} | {stopwatch[SPACY] / seconds:.1f} |")

    print("\n| Text | CPU seconds | Against a tenth of it | Steepest component |\n|---|--:|--:|---|")
    for (name, tenth), (_, whole) in zip(hard_texts(1), hard_texts(10), strict=True):
        small, large = Stopwatch(), Stopwatch()
        components.run(Document(id="tenth", text=tenth), small)
        components.run(Document(id="whole", text=whole), large)
        overall = large.total() / small.total()
        growth, steepest = max((large[part] / small[part], part) for part in large)
        print(f"| {name} | {large.total():.1f} | {overall:.1f} | {steepest}, {growth:.1f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
