"""Labelled documents become parsed examples, split into a part to learn from and a held-out slice."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from ...topics.annotations import Parse
from ..labelled import Labelled
from ..preprocess import Preprocessor, load_preprocessor
from ..settings import ExtractionSettings
from .job import Example
from .kept import kept

HELD_OUT_ONE_IN = 12


def is_held_out(document: Labelled) -> bool:
    """Decided by the text alone, so that the slice stays the same as a corpus grows or is reordered."""
    return zlib.crc32(document.text.encode()) % HELD_OUT_ONE_IN == 0


def cached_parse(text: str, preprocessor: Preprocessor, work_folder: Path) -> Parse:
    path = work_folder / "parses" / preprocessor.version / hashlib.sha256(text.encode()).hexdigest()
    return kept(path, Parse, lambda: preprocessor.parse(text))


def parse_examples(
    documents: Iterable[Labelled], preprocessor: Preprocessor, work_folder: Path
) -> Iterator[Example]:
    for document in documents:
        parse = cached_parse(document.text, preprocessor, work_folder)
        events = [event for event in document.events if parse.tokens_in(event.trigger)]
        yield _example(replace(document, events=events), parse)


def without_parser(documents: Iterable[Labelled]) -> Iterator[Example]:
    """As the fast profile sees them."""
    plain = load_preprocessor(ExtractionSettings(profile="fast"))
    return (_example(document, plain.parse(document.text)) for document in documents)


def _example(document: Labelled, parse: Parse) -> Example:
    sentences = document.sentences or list(map(parse.span_of, parse.sentences))
    fields: dict[str, Any] = asdict(document) | {"sentences": sentences, "parse": parse}
    return Example(**fields)
