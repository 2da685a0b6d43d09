"""Arguments are marked in the text, so these tests need the parser but no trained model."""

import re

import pytest
from hopperd.extractors.enrich.merging import describe_hoppers
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.records import Argument, Document, Event

WEDNESDAY = "2026-03-04"
MARK = re.compile(r"\[(?:(\w+):)?([^\]]+)\]|\{(?:([\w.-]+):)?([^}]+)\}")


@pytest.fixture(scope="session", params=["default", "fast"])
def parse(request):
    return load_preprocessor(ExtractionSettings(profile=request.param)).parse


@pytest.fixture(scope="session")
def hoppers(parse):
    """`{Type:trigger}` is an event, with each `[Role:argument]` of its line. A type is one hopper."""

    def describe(marked, role="Person", realis="Actual", date=WEDNESDAY, **fields):
        text, events = "", []
        for line in marked.splitlines(keepends=True):
            arguments, triggers, read = [], [], 0
            for mark in MARK.finditer(line):
                text, read = text + line[read : mark.start()], mark.end()
                words = mark[2] or mark[4]
                span = len(text), len(text) + len(words)
                text += words
                if mark[2]:
                    arguments.append(Argument(role=mark[1] or role, span=span, text=words, phrase=words))
                else:
                    triggers.append((mark[3] or "Life.Die", span))
            text += line[read:]
            for kind, span in triggers or [("Any", argument.span) for argument in arguments[:1]]:
                labels = {
                    "type": kind,
                    "hopper": kind,
                    "realis": realis,
                    "confidence": 0.5 + len(events) / 100,
                }
                words = text[slice(*span)]
                events.append(
                    Event(
                        id=f"e{len(events)}",
                        trigger=span,
                        text=words,
                        votes=[],
                        arguments=arguments,
                        **labels,
                    )
                )
        return describe_hoppers(Document(id="a", text=text, date=date, **fields), parse(text), events)

    return describe


@pytest.fixture(scope="session")
def resolved(hoppers):
    """The one marked argument."""
    return lambda marked, role, **options: hoppers(marked, role, **options)[0].arguments[0]
