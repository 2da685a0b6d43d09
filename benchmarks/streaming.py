"""Measures the running daemon, in CPU seconds and resident memory. Linux only.

python benchmarks/streaming.py throughput ARTICLES    `demo` beside `extract`, which must agree
python benchmarks/streaming.py endurance ARTICLES     memory and live latency in a replay, then idling
python benchmarks/streaming.py sizes ARTICLES         awkward documents at two sizes
"""

import argparse
import json
import random
import re
import resource
import string
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from harness import HOPPERD, Site, broker_for_tests, read_texts, story, wait_for
from hopperd.topics.specs import BACKFILL, DEAD


def cpu_seconds(pid):
    return (
        sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())
        / 1e9
    )


def megabytes(pid, field="VmRSS"):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextmanager
def running_daemon(options, folder):
    with (
        broker_for_tests(folder / "broker") as (address, _),
        Site(address, folder / "site", extractors=options.extractor, partitions=None) as site,
    ):
        daemon = site.start().ready()
        yield site, daemon, {"supervisor": daemon.process.pid} | daemon.worker_pids()
        assert daemon.metric("hopperd_restarts_total") == 0
        assert daemon.metric("hopperd_results_total", outcome="partial") == 0


def throughput(options, folder):
    texts = read_texts(options.articles, options.count or 300, options.words)
    chosen = [f"--extractor={name}" for name in options.extractor or ()]
    words = sum(len(text.split()) for text in texts)

    def measure(command, texts):
        file = folder / "articles.jsonl"
        file.write_text(
            "".join(json.dumps({"id": f"article-{n}", "text": t}) + "\n" for n, t in enumerate(texts))
        )
        before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
        output = subprocess.check_output([HOPPERD, *command, file, *chosen], cwd=folder)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return sorted(output.splitlines()), cpu, time.monotonic() - started

    outputs = []
    for command in (["demo"], ["extract", "--workers=1"]):
        _, start_up, _ = measure(command, [story("")["text"]])
        records, cpu, wall = measure(command, texts)
        outputs.append(records)
        complete = sum(json.loads(record)["complete"] for record in records)
        print(
            f"{command[0]}: {complete} complete records, {words:,} words, {wall:.0f} s; "
            f"{start_up:.1f} CPU s to start, then {words / (cpu - start_up):,.0f} words a CPU second"
        )
    assert outputs[0] == outputs[1], "the daemon and extract differ"
    print("The records are identical.")


def endurance(options, folder):
    count = options.count or 10_000
    texts = islice(cycle(read_texts(options.articles, count, options.words)), count)
    with running_daemon(options, folder) as (site, daemon, pids):
        site.send(*({"id": f"article-{n}", "text": text} for n, text in enumerate(texts)), topic=BACKFILL)
        memory, latencies = [], []
        for tenth in range(1, 11):
            while (
                done := daemon.metric("hopperd_results_total") + daemon.metric("hopperd_errors_total")
            ) < count * tenth / 10:
                time.sleep(2)
            memory.append({name: megabytes(pid) for name, pid in pids.items()})
            before = daemon.metric("hopperd_latency_seconds_sum", topic="raw")
            site.send(story(f"live-{tenth}"))
            wait_for(lambda tenth=tenth: daemon.metric("hopperd_latency_seconds_count", topic="raw") == tenth)
            latencies.append(daemon.metric("hopperd_latency_seconds_sum", topic="raw") - before)
            print(f"{done:6.0f} documents: {sum(memory[-1].values()):.0f} MB, live in {latencies[-1]:.1f} s")
        for name in pids:
            first, last, cpu = memory[0][name], memory[-1][name], cpu_seconds(pids[name])
            print(f"{name:14}{first:5.0f} ->{last:5.0f} MB ({last / first - 1:+.1%}), {cpu:.0f} CPU s")
        time.sleep(20)
        before = sum(map(cpu_seconds, pids.values()))
        time.sleep(30)
        print(f"Idle: {(sum(map(cpu_seconds, pids.values())) - before) / 30:.1%} of a core")


def sizes(options, folder):
    news = "\n\n".join(read_texts(options.articles, 100))
    letters = random.Random(1)

    def one_sentence(words):
        return [" ".join(re.findall(r"\b[a-z]+\b", news)[:words]) + "."]

    def long_document(size):
        return [news.encode()[:size].decode(errors="ignore")]

    def rare_tokens(tokens):
        """In English sentences, so that they are admitted, and in documents within the size limit."""
        rare = ["".join(letters.choices(string.ascii_lowercase, k=7)) for _ in range(tokens)]
        lines = [f"Police said that they arrested {' '.join(rare[n : n + 5])}." for n in range(0, tokens, 5)]
        return [" ".join(lines[n : n + 2000]) for n in range(0, len(lines), 2000)]

    with running_daemon(options, folder) as (site, _, pids):
        site.send(story("warm-up"))
        site.finish()
        print(f"At rest: {sum(map(megabytes, pids.values())):.0f} MB")
        for make, largest in ((one_sentence, 5000), (long_document, 200_000), (rare_tokens, 100_000)):
            for size in (largest // 10, largest):
                for pid in pids.values():
                    Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets the peak
                before = {name: cpu_seconds(pid) for name, pid in pids.items()}
                site.send(
                    *({"id": f"{make.__name__}-{size}-{n}", "text": t} for n, t in enumerate(make(size)))
                )
                site.finish(seconds=3600)
                used = {name: cpu_seconds(pid) - before[name] for name, pid in pids.items()}
                peak = sum(megabytes(pid, "VmHWM") for pid in pids.values())
                stages = ", ".join(f"{name} {seconds:.1f}" for name, seconds in used.items())
                print(
                    f"{make.__name__} {size:,}: {sum(used.values()):.1f} CPU s ({stages}), peak {peak:.0f} MB"
                )
        assert not site.seen(DEAD), {id: letter["detail"] for id, letter in site.latest(DEAD).items()}


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (throughput, endurance, sizes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--words", type=int, help="use only this much of each article")
    parser.add_argument("--extractor", action="append", help="by default all")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        measures[options.measure](options, Path(folder))
