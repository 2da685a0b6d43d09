"""Measures the running daemon, in CPU seconds and resident memory. Linux only.

python benchmarks/streaming.py throughput ARTICLES    the daemon beside `extract`, which must agree
python benchmarks/streaming.py latency ARTICLES       500-word articles, one at a time, into an idle daemon
python benchmarks/streaming.py endurance ARTICLES     memory and live latency in a replay, then idling
python benchmarks/streaming.py sizes ARTICLES         awkward documents at two sizes
"""

import argparse
import json
import random
import re
import resource
import statistics
import string
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from harness import NEWS, Site, broker_for_tests, read_texts, story, wait_for
from hopperd.topics.specs import BACKFILL, DEAD, EVENTS


def cpu_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid gives, which Python lacks


def megabytes(pid, field="VmRSS"):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextmanager
def running_daemon(options, folder):
    with (
        broker_for_tests(folder / "broker") as (address, _),
        Site(
            address, folder / "site", extractors=options.extractor, profile=options.profile, partitions=None
        ) as site,
    ):
        daemon = site.start().ready()
        site.send(*NEWS)  # some data is loaded only when it is first needed
        site.finish()
        yield site, daemon, {"supervisor": daemon.process.pid} | daemon.worker_pids()
        assert daemon.metric("hopperd_restarts_total") == 0
        assert daemon.metric("hopperd_results_total", outcome="partial") == 0


def report_idling(pids):
    time.sleep(5)
    before = sum(map(cpu_seconds, pids.values()))
    time.sleep(20)
    share = (sum(map(cpu_seconds, pids.values())) - before) / 20
    print(f"Idle: {share:.1%} of a core, {sum(map(megabytes, pids.values())):.0f} MB")


def throughput(options, folder):
    """Start-up is left out on both sides, and so is the broker."""
    texts = read_texts(options.articles, options.count or 300, options.words)
    articles = [{"id": f"article-{n}", "text": text} for n, text in enumerate(texts)]
    words = sum(len(text.split()) for text in texts)

    def extract(documents):
        file = folder / "articles.jsonl"
        file.write_text("".join(json.dumps(document) + "\n" for document in documents))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        records = site.extract(file, EVENTS, "--workers=1")
        return records, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    with running_daemon(options, folder) as (site, _, pids):
        before, started = {name: cpu_seconds(pid) for name, pid in pids.items()}, time.monotonic()
        site.send(*articles, topic=BACKFILL)
        site.finish(seconds=36_000)
        used = {name: cpu_seconds(pid) - before[name] for name, pid in pids.items()}
        seconds, results = time.monotonic() - started, site.latest()
    (_, start_up), (records, whole) = extract(NEWS), extract(NEWS + articles)
    assert results == {record["id"]: record for record in records}, "the daemon and extract differ"
    daemon_rate, extract_rate = words / sum(used.values()), words / (whole - start_up)
    print(f"{len(articles)} articles and {words:,} words in {seconds:.0f} s, with the records of extract.")
    print(
        "CPU ms for 1,000 words:", ", ".join(f"{name} {1e6 * cpu / words:.1f}" for name, cpu in used.items())
    )
    print(
        f"Words a CPU second: daemon {daemon_rate:,.0f}, extract {extract_rate:,.0f} "
        f"({daemon_rate / extract_rate:.0%})"
    )


def latency(options, folder):
    """From an article's timestamp on `raw` to its result's on `events`."""
    count, words, pauses = options.count or 40, options.words or 500, random.Random(1)
    texts = [text for text in read_texts(options.articles, 3 * count, words) if len(text.split()) == words]
    with running_daemon(options, folder) as (site, _, pids):
        report_idling(pids)
        sent = {}
        for number, text in enumerate(texts[:count]):
            time.sleep(pauses.uniform(3, 4))
            (receipt,) = site.send({"id": f"article-{number}", "text": text})
            sent[f"article-{number}".encode()] = receipt.timestamp
        site.finish()
        seconds = [(r.timestamp - sent[r.key]) / 1000 for r in site.cluster.read(EVENTS) if r.key in sent]
    high = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(
        f"{len(seconds)} articles of {words} words: median {statistics.median(seconds):.2f} s, "
        f"95th percentile {high:.2f} s, longest {max(seconds):.2f} s"
    )


def endurance(options, folder):
    count = options.count or 10_000
    texts = islice(cycle(read_texts(options.articles, count, options.words)), count)
    with running_daemon(options, folder) as (site, daemon, pids):
        site.send(*({"id": f"article-{n}", "text": text} for n, text in enumerate(texts)), topic=BACKFILL)

        def live(part):
            return daemon.metric(f"hopperd_latency_seconds_{part}", topic="raw")

        memory = []
        for tenth in range(1, 11):
            while (
                done := daemon.metric("hopperd_results_total") + daemon.metric("hopperd_errors_total")
            ) < count * tenth / 10:
                time.sleep(5)
            memory.append({name: megabytes(pid) for name, pid in pids.items()})
            before, expected = live("sum"), live("count") + 1
            site.send(story(f"live-{tenth}"))
            wait_for(lambda expected=expected: live("count") == expected)
            total, seconds = sum(memory[-1].values()), live("sum") - before
            print(f"{done:6.0f} documents: {total:.0f} MB, live news in {seconds:.1f} s")
        site.finish()
        for name in pids:
            first, last, cpu = memory[0][name], memory[-1][name], cpu_seconds(pids[name])
            print(f"{name:14}{first:5.0f} ->{last:5.0f} MB ({last / first - 1:+.1%}), {cpu:.0f} CPU s")
        report_idling(pids)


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
    measures = {measure.__name__: measure for measure in (throughput, latency, endurance, sizes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--words", type=int, help="use only this much of each article")
    parser.add_argument("--extractor", action="append", help="by default all")
    parser.add_argument("--profile")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        measures[options.measure](options, Path(folder))
