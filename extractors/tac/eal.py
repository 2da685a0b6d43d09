"""EAL, the format of the event argument and linking task: a folder with two files for each document.

Offsets count characters, end inclusive.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec.structs import replace

from ...topics.annotations import Filler, Mention
from ...topics.errors import HopperdError
from ...topics.records import Argument, EventsRecord, Span
from ..labelled import Labelled
from ..textfiles import blaming, numbered_lines
from . import Locate, cell, same_span

ARGUMENTS = "arguments"
LINKING = "linking"
COLUMNS = 11
UNLINKED_REALIS = "Generic"
MAX_FILE_NAME = 200
REMEDY = "See docs/evaluation.md for the EAL format"


def write_eal(folder: Path, record: EventsRecord, locate: Locate = same_span) -> None:
    """Add one document to `folder`, or replace it there."""

    def offsets(span: Span) -> str:
        start, end = locate(span)
        return f"{start}-{end - 1}"

    responses: list[str] = []
    frames: defaultdict[str, list[str]] = defaultdict(list)
    for event in record.events:
        for argument in event.arguments:
            response = str(len(responses) + 1)
            start, end = phrase = _phrase_span(argument, record.text)
            columns = (
                *(response, record.id, event.type, argument.role),
                *(record.text[start:end], offsets(phrase)),
                *(offsets(event.trigger), offsets(argument.span), "NIL"),
                *(event.realis or "Actual", f"{event.confidence:.4f}"),
            )
            responses.append("\t".join(map(cell, columns)))
            if event.realis != UNLINKED_REALIS:
                frames[event.hopper].append(response)
    links = [f"{number}\t{' '.join(members)}" for number, members in enumerate(frames.values(), 1)]
    for part, lines in ((ARGUMENTS, responses), (LINKING, links)):
        path = folder / part / _file_name(record.id)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        except OSError as error:
            raise HopperdError(f"Cannot write {path} ({error.strerror}): choose another folder.") from error


def _phrase_span(argument: Argument, text: str) -> Span:
    length = len(argument.phrase)
    start = text.find(argument.phrase, max(0, argument.span[1] - length), argument.span[0] + length)
    return (start, start + length) if start >= 0 and length else argument.span


def _file_name(document: str) -> str:
    """The id, escaped where it could leave the folder or hide in it."""
    name = re.sub(r"^\.", "%2E", quote(document, safe=""))
    return name if len(name) <= MAX_FILE_NAME else hashlib.sha256(document.encode()).hexdigest()


def is_eal(path: Path) -> bool:
    return (path / ARGUMENTS).is_dir()


def read_eal(folder: Path) -> Iterator[Labelled]:
    """The documents have no text, and an event for each response in each of its frames."""
    for path in sorted((folder / ARGUMENTS).glob("[!.]*")):
        document = unquote(path.name)
        responses: dict[str, Mention] = {}
        for number, line in numbered_lines(path):
            if not line.startswith("#"):
                with blaming(path, number, REMEDY):
                    name, document, mention = _response(line)
                    if responses.setdefault(name, mention) is not mention:
                        raise ValueError(f"response {name} comes twice")
        frames = _frames(folder / LINKING / path.name, responses)
        events = [
            replace(mention, hopper=frame)
            for name, mention in responses.items()
            for frame in frames.get(name) or [None]
        ]
        yield Labelled(id=document, text="", events=events)


def _response(line: str) -> tuple[str, str, Mention]:
    columns = [column.strip() for column in line.split("\t")]
    if len(columns) < COLUMNS:
        raise ValueError(f"expected {COLUMNS} tab-separated columns, found {len(columns)}")
    name, document, event_type, role, _, _, justifications, filler, _, realis, confidence = columns[:COLUMNS]
    mention = Mention(
        trigger=_span(justifications.split(",")[0]),
        type=event_type,
        realis=realis.capitalize(),
        arguments=[Filler(role, _span(filler))],
        confidence=float(confidence),
    )
    return name, document, mention


def _span(offsets: str) -> Span:
    match = re.fullmatch(r"(\d+)-(\d+)", offsets)
    if not match or int(match[1]) > int(match[2]):
        raise ValueError(f"{offsets!r} is not a span of characters, such as 10-17")
    return int(match[1]), int(match[2]) + 1


def _frames(path: Path, responses: dict[str, Mention]) -> dict[str, list[str | None]]:
    """The frames of each response, from a linking file of 2016: a frame's id, a tab, its responses."""
    frames: defaultdict[str, list[str | None]] = defaultdict(list)
    for number, line in numbered_lines(path):
        if not line.startswith(("#", "INCOMPLETE")):
            with blaming(path, number, REMEDY):
                frame, *members = line.split()
                if not members:
                    raise ValueError("expected a frame's id, then its responses")
                for member in members:
                    if member not in responses:
                        raise ValueError(f"the document has no response {member!r}")
                    frames[member].append(frame)
    return frames
