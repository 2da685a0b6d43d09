"""LDC's Rich ERE: an XML file of labels, whose offsets count in a source file, markup included."""

import glob
import html
import re
import tomllib
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from ...topics.annotations import Filler, Mention
from ...topics.errors import HopperdError
from ...topics.records import Span
from ..labelled import Entity, Labelled
from ..ontology import ONTOLOGY_FILE, RICH_ERE
from ..tac import canonical
from .checks import checked, standard_realis

ROOT_TAG = "deft_ere"
TAG = re.compile(r"</?([A-Za-z?!][\w-]*)[^<>]*>")
CHARACTER_REFERENCE = re.compile(r"&#?\w{1,8};")
QUOTE_TAG = re.compile(r"<(/?)quote\b[^<>]*>")
INLINE_TAGS = ("a", "b", "i", "img")


def is_rich_ere(path: Path) -> bool:
    with path.open("rb") as file:
        return f"<{ROOT_TAG}".encode() in file.read(1000)


def read_rich_ere(path: Path) -> Labelled:
    """The text is the source with its markup blanked, so spans are the offsets that TAC uses."""
    try:
        root = ElementTree.parse(path).getroot()
        if root is None or root.tag != ROOT_TAG:
            raise ValueError(f"its root is not <{ROOT_TAG}>")
        name = path.name.partition(".")[0]
        source = _find_source(path, [name, root.get("doc_id", name)]).read_bytes().decode()
        return checked(_document(root, root.get("doc_id", name), source))
    except (OSError, ValueError, ParseError) as error:
        raise HopperdError(f"Cannot read {path} as Rich ERE: {error}. See docs/corpora.md.") from error


def _find_source(labels: Path, names: list[str]) -> Path:
    """Beside the labels, or in a `source` folder near them, as LDC's packages have it."""
    near = labels.resolve().parents[:3]
    for name in map(glob.escape, names):
        places = [near[0].glob(f"{name}.*"), *((up / "source").rglob(f"{name}.*") for up in near)]
        for candidates in places:
            for candidate in sorted(candidates):
                if candidate.suffix in (".xml", ".txt", ".sgm", ".mpdf") and not is_rich_ere(candidate):
                    return candidate
    raise ValueError(f"no source text {names[0]}.* is beside it, or in a `source` folder near it")


def _document(root: Element, document: str, source: str) -> Labelled:
    text = _blank_markup(source, [_span(trigger) for trigger in root.iter("trigger")])
    heads = {filler.get("id"): _span(filler) for filler in root.iter("filler")}
    entities = []
    for entity in root.iter("entity"):
        for mention in entity.iter("entity_mention"):
            heads[mention.get("id")] = head = _span(next(mention.iter("nom_head"), mention))
            entities.append(Entity(head, entity.get("type", "")))

    def is_in_text(span: Span) -> bool:
        """A post's author is labelled inside a tag, where no extractor looks."""
        return not text[slice(*span)].isspace()

    events = []
    for number, hopper in enumerate(root.iter("hopper"), 1):
        for event in hopper.iter("event_mention"):
            mention_of_event = _mention(event, heads, source)
            mention_of_event.hopper = hopper.get("id", f"h{number}")
            mention_of_event.arguments = [a for a in mention_of_event.arguments if is_in_text(a.span)]
            events.append(mention_of_event)
    events.sort(key=lambda event: event.trigger)
    return Labelled(
        id=document, text=text, events=events, entities=[e for e in entities if is_in_text(e.span)]
    )


def _mention(event: Element, heads: dict[str | None, Span], source: str) -> Mention:
    name = event.get("id")
    trigger = event.find("trigger")
    if trigger is None:
        raise ValueError(f"event mention {name} has no trigger")
    found = html.unescape(source[slice(*_span(trigger))])
    if canonical(found) != canonical(html.unescape(trigger.text or found)):
        raise ValueError(f"the source has {found!r} where event mention {name} has {trigger.text!r}")
    arguments = []
    for argument in event.iter("em_arg"):
        filler = argument.get("entity_mention_id") or argument.get("filler_id")
        if filler not in heads:
            raise ValueError(f"event mention {name} has an argument {filler} that the file does not define")
        arguments.append(Filler(argument.get("role", "").title(), heads[filler]))
    event_type = f"{event.get('type', '')}.{event.get('subtype', '')}".strip(".")
    return Mention(
        trigger=_span(trigger),
        type=_type_names().get(canonical(event_type), event_type.title()),
        realis=standard_realis(event.get("realis")),
        arguments=arguments,
    )


@cache
def _type_names() -> dict[str, str]:
    """LDC writes `justice.arrestjail` for `Justice.Arrest-Jail`."""
    ontology = tomllib.loads((RICH_ERE / ONTOLOGY_FILE).read_text(encoding="utf-8"))
    return {canonical(name): name for name in ontology["roles"]}


def _span(element: Element) -> Span:
    offset, length = element.get("offset", ""), element.get("length", "")
    if not (offset.isdecimal() and length.isdecimal()):
        raise ValueError(f"<{element.tag}> {element.get('id') or element.text} has no offset and length")
    return int(offset), int(offset) + int(length)


def _blank_markup(source: str, triggers: list[Span]) -> str:
    """Quoted posts go too: LDC does not label them, so their events would be learned as false."""
    depth = start = 0
    for tag in QUOTE_TAG.finditer(source):
        start = tag.start() if depth == 0 else start
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth == 0 and not any(start <= first < tag.end() for first, _ in triggers):
            source = source[:start] + "\n\n".ljust(tag.end() - start) + source[tag.end() :]
    text = TAG.sub(lambda tag: ("" if tag[1].lower() in INLINE_TAGS else "\n\n").ljust(len(tag[0])), source)
    return CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]).ljust(len(match[0])), text)
