"""The file formats of TAC KBP's event tasks: TBF for nuggets and hoppers, EAL for arguments and linking."""

from collections.abc import Callable

from ...topics.records import Span

Locate = Callable[[Span], Span]
"""Turns a span of a record's text into a span of the file it came from, where TAC counts offsets."""


def same_span(span: Span) -> Span:
    return span


def cell(text: str) -> str:
    """Text that cannot break out of its tab-separated column."""
    return " ".join(text.split())


def canonical(name: str | None) -> str:
    """TAC's scorer takes `Justice.Arrest-Jail` and `justice_arrestjail` for one name."""
    return "".join(filter(str.isalnum, name or "")).lower()
