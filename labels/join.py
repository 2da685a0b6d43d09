"""Joins the labels beside this file with their text, for `hopperd train --sentences`.

python labels/join.py CORPORA > sentences.jsonl     CORPORA holds news, m2e2 and wikievents
"""

import argparse
import gzip
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LABELS = Path(__file__).with_name("sentences.jsonl.gz")


def records(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def flat_text(article: dict[str, Any]) -> str:
    return " ".join(f"{article.get('title') or ''} {article['text']}".split())


def joined(labels: Path, corpora: Path) -> Iterator[dict[str, object]]:
    texts: dict[str, dict[str, str]] = {}
    for file, id, checksum, sentences in records(labels):
        if file not in texts:
            texts[file] = {article["id"]: flat_text(article) for article in records(corpora / file)}
        text = texts[file].get(id, "")
        if zlib.crc32(text.encode()) != checksum:
            sys.exit(f"{corpora / file} does not hold the text that was labelled as {id}.")
        for start, end, events in sentences:
            yield {
                "id": f"{id}:{start}",
                "text": text[start:end],
                "events": [event(*each) for each in events],
            }


def event(
    start: int, end: int, type: str, realis: str, arguments: list[tuple[str, int, int]]
) -> dict[str, object]:
    fillers = [{"role": role, "span": span} for role, *span in arguments]
    return {"trigger": [start, end], "type": type, "realis": realis, "arguments": fillers}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    for sentence in joined(LABELS, parser.parse_args().corpora):
        print(json.dumps(sentence))
