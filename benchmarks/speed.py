"""Times hopperd beside a roberta-base extractor and spaCy, in one run on the same whole articles. Linux only.

    python benchmarks/speed.py ARTICLES [--count 100] [--long-count 150] [--interleaved]

Speeds are words per CPU-second, summed over all processes, without the time to start.
"""

import os

# Before the libraries load: every contender gets one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import argparse
import gc
import json
import random
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from harness import HOPPERD, Site, broker_for_tests, read_texts
from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.preprocess.spacy_backend import SpacyBackend
from streaming import cpu_seconds

SPACY = "spaCy's small pipeline"
BASELINE = "FacebookAI/roberta-base"
BASELINE_BATCH = 16
PROFILES = ("default", "fast")


def plain_spacy():
    import spacy

    return spacy.load(SpacyBackend(None).folder)


def timed(work, items):
    started = time.process_time()
    results = [work(item) for item in items]
    return time.process_time() - started, results


def baseline_passes(records):
    """Only the encoder's passes: one for each sentence, and one more for each event in it."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASELINE)
    encoder = transformers.AutoModel.from_pretrained(BASELINE, dtype=torch.float32).eval()
    preprocessor = load_preprocessor(ExtractionSettings())
    passes = []
    for record in records:
        parse = preprocessor.parse(record.text)
        for start, end in map(parse.span_of, parse.sentences):
            events = sum(start <= event.trigger[0] < end for event in record.events)
            passes += [tokenizer(record.text[start:end], truncation=True)] * (1 + events)
    passes.sort(key=lambda encoded: len(encoded["input_ids"]))
    batches = [
        tokenizer.pad(passes[at : at + BASELINE_BATCH], return_tensors="pt")
        for at in range(0, len(passes), BASELINE_BATCH)
    ]
    return torch.inference_mode()(lambda batch: encoder(**batch).last_hidden_state.shape), batches


def compare_interleaved(warm_up, texts):
    """Articles and the baseline's batches in one shuffled order, so that a machine's drift cancels."""
    encode, batches = baseline_passes(timed(Pipeline().extract, texts)[1])
    jobs, seconds = [(BASELINE, encode, batch) for batch in batches], Counter()
    for profile in PROFILES:
        pipeline = Pipeline(ExtractionSettings(profile=profile))
        timed(pipeline.extract, warm_up)
        jobs += [(profile, pipeline.extract, text) for text in texts]
    gc.freeze()  # as `extract` does
    random.Random(0).shuffle(jobs)
    for name, work, item in jobs:
        seconds[name] += timed(work, [item])[0]
    for profile in PROFILES:
        print(f"{profile}, from Python: {seconds[BASELINE] / seconds[profile]:.1f} times roberta-base")


def documents(texts, name="article"):
    return [{"id": f"{name}-{number}", "text": text} for number, text in enumerate(texts)]


def run_extract(texts, folder, *options):
    """Its CPU seconds and its seconds by the clock."""
    file = folder / "articles.jsonl"
    file.write_text("".join(json.dumps(document) + "\n" for document in documents(texts)))
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    subprocess.run([HOPPERD, "extract", file, *options], capture_output=True, check=True, cwd=folder)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, time.monotonic() - started


def extract_seconds(warm_up, texts, folder, profile, topic="events"):
    options = f"--profile={profile}", "--workers=1", f"--topic={topic}"
    return run_extract(warm_up + texts, folder, *options)[0] - run_extract(warm_up, folder, *options)[0]


def daemon_seconds(warm_up, texts, folder, profile):
    with (
        broker_for_tests(folder / f"broker-{profile}") as (address, _),
        Site(address, folder / profile, extractors=None, partitions=None) as site,
    ):
        daemon = site.start(f"--profile={profile}").ready()
        pids = [daemon.process.pid, *daemon.worker_pids().values()]
        site.send(*documents(warm_up, "warm-up"))
        site.finish()
        before = sum(map(cpu_seconds, pids))
        site.send(*documents(texts))
        site.finish()
        return sum(map(cpu_seconds, pids)) - before


def compare_speeds(warm_up, texts, folder):
    seconds, records, spacy = {}, {}, plain_spacy()
    for profile in PROFILES:
        pipeline = Pipeline(ExtractionSettings(profile=profile))
        timed(pipeline.extract, warm_up)
        seconds[f"{profile}, from Python"], records[profile] = timed(pipeline.extract, texts)
        seconds[f"{profile}, `extract`"] = extract_seconds(warm_up, texts, folder, profile)
        # The daemon always links incidents, so this is the same work.
        seconds[f"{profile}, `extract` to incidents"] = extract_seconds(
            warm_up, texts, folder, profile, "incidents"
        )
        seconds[f"{profile}, the daemon"] = daemon_seconds(warm_up, texts, folder, profile)
    timed(spacy, warm_up)
    baseline = timed(*baseline_passes(records["default"]))[0]
    seconds = {"roberta-base, fp32": baseline, SPACY: timed(spacy, texts)[0]} | seconds

    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} articles, {words:,} words\n")
    print("| | Words per CPU-second | Against roberta-base | Against `extract` |\n|---|--:|--:|--:|")
    for name, own in seconds.items():
        extract = seconds.get(f"{name.partition(',')[0]}, `extract`")
        share = f"{extract / own:.0%}" if extract else ""
        print(f"| {name} | {words / own:,.0f} | {baseline / own:.1f} | {share} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("articles", type=Path, help="with make, give ARTICLES=FILE")
    parser.add_argument("--count", type=int, default=100, help="articles for the comparison")
    parser.add_argument("--long-count", type=int, default=150, help="articles for the use of cores")
    parser.add_argument("--interleaved", action="store_true", help="only from Python, but far steadier")
    given = parser.parse_args()
    texts = read_texts(given.articles, max(given.count + 2, given.long_count))
    if given.interleaved:
        compare_interleaved(texts[:2], texts[2 : given.count + 2])
        return
    with TemporaryDirectory() as name:
        folder = Path(name)
        compare_speeds(texts[:2], texts[2 : given.count + 2], folder)
        print()
        for profile in PROFILES:
            cold = statistics.median(
                run_extract(texts[:1], folder, f"--profile={profile}")[1] for _ in range(3)
            )
            print(f"One article from a cold start, {profile}: {cold:.1f} s")
        one, two = (run_extract(texts, folder, f"--workers={workers}")[1] for workers in (1, 2))
        print(f"{len(texts)} articles: {one:.0f} s on one core, {two:.0f} s on two: {one / two:.2f} times")


if __name__ == "__main__":
    main()
