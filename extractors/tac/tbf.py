"""TBF, the format of the event nugget task. Offsets count characters, end exclusive."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...topics.annotations import Mention
from ...topics.errors import HopperdError
from ...topics.records import EventsRecord, Span
from ..labelled import Labelled
from ..textfiles import Lines, blaming
from . import Locate, canonical, cell, same_span

BEGIN = "#BeginOfDocument"
END = "#EndOfDocument"
COREFERENCE = "@Coreference"
NOT_ANNOTATED = "NOT_ANNOTATED"
SYSTEM = "hopperd"
COLUMNS = 7
REMEDY = "See docs/evaluation.md for the TBF format"


class SplitMention(Mention, kw_only=True):
    """A nugget with words between its parts, as in "laid them off". `trigger` covers all of them."""

    pieces: list[Span]


def format_tbf(record: EventsRecord, locate: Locate = same_span) -> str:
    """One document's lines."""
    document = cell(record.id)
    lines = [f"{BEGIN} {document}"]
    hoppers: defaultdict[str, list[str]] = defaultdict(list)
    for number, event in enumerate(record.events, 1):
        start, end = locate(event.trigger)
        labels = (event.type.replace(".", "_"), event.realis or NOT_ANNOTATED)
        lines.append(
            "\t".join(map(cell, (SYSTEM, document, f"E{number}", f"{start},{end}", event.text, *labels)))
        )
        hoppers[event.hopper].append(f"E{number}")
    linked = [members for members in hoppers.values() if len(members) > 1]
    lines += [f"{COREFERENCE}\tR{number}\t{','.join(members)}" for number, members in enumerate(linked, 1)]
    return "\n".join([*lines, END, ""])


def is_tbf(lines: Lines) -> bool:
    """TBF opens with a document's marker or a comment, and no other format with a `#`."""
    return lines.first.startswith("#")


def read_tbf(lines: Lines) -> Iterator[Labelled]:
    """The documents have no text, and their events no arguments."""
    path = lines.path
    document: str | None = None
    mentions: dict[str, Mention] = {}
    links: list[tuple[int, str]] = []
    for number, line in lines:
        line = line.strip()
        with blaming(path, number, REMEDY):
            if line.startswith(BEGIN):
                if document is not None:
                    raise ValueError(f"document {document} has no {END}")
                document, mentions, links = line.removeprefix(BEGIN).strip(), {}, []
            elif line.startswith("#") and not line.startswith(END):
                continue
            elif document is None:
                raise ValueError(f"expected {BEGIN}")
            elif line.startswith(END):
                _link(path, links, mentions)
                yield Labelled(id=document, text="", events=list(mentions.values()))
                document = None
            elif line.startswith(COREFERENCE):
                links.append((number, line))
            elif not line.startswith("@"):  # other relations, such as @After, are not scored
                name, mention = _mention(line)
                if mentions.setdefault(name, mention) is not mention:
                    raise ValueError(f"mention {name} comes twice")
    if document is not None:
        raise HopperdError(f"{path} ends inside document {document}: check that the file is whole.")


def _mention(line: str) -> tuple[str, Mention]:
    columns = [column.strip() for column in line.split("\t")]
    if len(columns) < COLUMNS:
        raise ValueError(f"expected {COLUMNS} tab-separated columns, found {len(columns)}")
    _, _, name, offsets, _, event_type, realis = columns[:COLUMNS]
    pieces = sorted(map(_span, offsets.split(";")))
    mention = SplitMention(
        trigger=(pieces[0][0], max(end for _, end in pieces)),
        pieces=pieces,
        type=event_type.replace("_", ".", 1),
        realis=None if canonical(realis) == canonical(NOT_ANNOTATED) else realis,
    )
    return name, mention


def _span(offsets: str) -> Span:
    match = re.fullmatch(r"\s*(\d+)\s*,\s*(\d+)\s*", offsets)
    if not match or int(match[1]) >= int(match[2]):
        raise ValueError(f"{offsets!r} is not a span of characters, such as 10,18")
    return int(match[1]), int(match[2])


def _link(path: Path, links: list[tuple[int, str]], mentions: dict[str, Mention]) -> None:
    for hopper, (number, line) in enumerate(links, 1):
        with blaming(path, number, REMEDY):
            _, _, members = line.split(maxsplit=2)
            for name in dict.fromkeys(member.strip() for member in members.split(",")):
                if name not in mentions:
                    raise ValueError(f"the document has no mention {name!r}")
                if mentions[name].hopper:
                    raise ValueError(f"mention {name} is in two hoppers")
                mentions[name].hopper = f"h{hopper}"
