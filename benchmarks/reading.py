"""`hopperd replay` beside `hopperd extract` on one core, and its peak memory on a file ten times as large.

python benchmarks/reading.py ARTICLES.jsonl.gz [--documents 2500]
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from hopperd.daemon.local_broker import LocalBroker

HOPPERD = Path(sys.executable).with_name("hopperd")
EXTRACTED = 20


def write(articles, path, count):
    with gzip.open(articles) as lines:
        numbered = enumerate(cycle(map(json.loads, lines)))
        # No two texts are equal, or Parquet would store each only once.
        rows = [row | {"id": f"a{n}", "text": f"{row['text']} {n}"} for n, row in islice(numbered, count)]
    if path.suffix == ".parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
        return
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)


def measure(articles, path, count, *command):
    """CPU seconds and peak megabytes of one whole command."""
    with ProcessPoolExecutor(1) as elsewhere:  # a child's peak memory starts at its parent's
        elsewhere.submit(write, articles, path, count).result()
    environment = os.environ | {"HOPPERD_STATE_DIR": str(path.parent)}
    process = subprocess.Popen([HOPPERD, *command, path], stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"hopperd {command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--documents", type=int, default=2500, help="in the smaller file")
    arguments = parser.parse_args()
    sizes = arguments.documents, 10 * arguments.documents
    with TemporaryDirectory() as name:
        folder = Path(name)
        (one, _), (many, _) = (
            measure(arguments.articles, folder / "news.jsonl", count, "extract", "--workers", "1")
            for count in (1, 1 + EXTRACTED)
        )
        extraction = EXTRACTED / (many - one)
        print(f"extract: {one:.1f} CPU s for one article, then {extraction:.1f} documents per CPU s")
        for suffix in ("jsonl", "csv", "parquet"):
            with LocalBroker(folder / suffix) as broker:
                command = "replay", "--brokers", broker.address
                (_, small), (seconds, large) = (
                    measure(arguments.articles, folder / f"news.{suffix}", size, *command) for size in sizes
                )
            rate = sizes[1] / seconds
            print(
                f"replay {suffix}: {rate:,.0f} documents per CPU s, {rate / extraction:.0f} times extract's; "
                f"peak {small:.0f} MB for {sizes[0]:,} and {large:.0f} MB for {sizes[1]:,}"
            )


if __name__ == "__main__":
    main()
