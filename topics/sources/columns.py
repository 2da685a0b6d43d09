"""Which of a file's columns are a document's fields."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..dates import NO_VALUE
from ..errors import RejectedDocumentError

USUAL_NAMES = {
    "text": ("text", "maintext", "content", "body", "article", "event_text", "full_text", "article_text"),
    "title": ("title", "headline"),
    "date": (
        "date",
        "date_publish",
        "published",
        "published_date",
        "published_at",
        "publish_date",
        "pubdate",
    ),
    "updated": ("updated", "updated_at", "date_modify", "modified"),
    "url": ("url", "link"),
    "source": ("source", "source_domain", "domain", "publication"),
    "id": ("id",),
}
"""In order of preference."""


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def columns_for(field: str, columns: Iterable[str], chosen: Mapping[str, str]) -> list[str]:
    """The columns that may hold `field`, best first. Letter case and spacing do not count."""
    taken = {_fold(column) for other, column in chosen.items() if other != field}
    names = [chosen[field]] if field in chosen else [n for n in USUAL_NAMES[field] if _fold(n) not in taken]
    wanted = [_fold(name) for name in names]
    found = [column for column in columns if _fold(column) in wanted]
    return sorted(found, key=lambda column: wanted.index(_fold(column)))


def require_columns(columns: list[str], chosen: Mapping[str, str]) -> None:
    for field in ("text", *chosen):
        if not columns_for(field, columns, chosen):
            named = f"named {chosen[field]!r}" if field in chosen else "for the text"
            raise RejectedDocumentError(
                "no_text",
                f"There is no column {named} among {columns!r:.200}: name one with --field {field}=COLUMN.",
            )


def to_fields(row: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """`row` with its columns renamed to a document's fields. The others keep their names."""
    others = dict(row)
    fields = {}
    for field in USUAL_NAMES:
        for column in columns_for(field, row, chosen):
            value = others.get(column)
            if field != "id" and isinstance(value, str) and value.strip().lower() in NO_VALUE:
                del others[column]
            elif value is not None and field not in fields:
                fields[field] = others.pop(column)
    # A column with a field's name that was not chosen for it must not be taken for that field later.
    return {f"original_{name}" if name in USUAL_NAMES else name: v for name, v in others.items()} | fields
