"""The options of every command that reads files."""

import codecs
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from ..topics.errors import HopperdError

if TYPE_CHECKING:
    from ..topics.sources import ReadOptions

_PANEL = "Reading"

FILES_HELP = "Files, folders or globs, plain or compressed. - is standard input."
FieldsOption = Annotated[
    list[str] | None,
    Option(
        "--field",
        metavar="FIELD=COLUMN",
        help="The column for text, title, date, updated, url, source or id. Repeat it for several.",
        rich_help_panel=_PANEL,
    ),
]
InputFormatOption = Annotated[
    Literal["jsonl", "json", "csv", "tsv", "parquet", "warc", "html", "text", "rss", "atom", "ldc"] | None,
    Option(
        "--input-format",
        metavar="FORMAT",
        case_sensitive=False,
        help="jsonl, json, csv, tsv, parquet, warc, html, text, rss, atom or ldc. By default it is detected.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str, Option("--encoding", metavar="NAME", help="Such as cp1252 or utf-16.", rich_help_panel=_PANEL)
]
DateOrderOption = Annotated[
    Literal["dmy", "mdy"] | None,
    Option("--date-order", case_sensitive=False, help="How to read 03/04/2026.", rich_help_panel=_PANEL),
]
KeepIdsOption = Annotated[
    bool,
    Option("--keep-ids", help="Keep ids that look like row numbers as they are.", rich_help_panel=_PANEL),
]


def read_options(
    max_text_bytes: int,
    fields: list[str] | None,
    input_format: str | None,
    encoding: str,
    date_order: Literal["dmy", "mdy"] | None,
    keep_ids: bool,
) -> "ReadOptions":
    from ..topics.sources import ReadOptions
    from ..topics.sources.columns import USUAL_NAMES
    from ..topics.sources.formats import FORMATS

    chosen = {}
    for pair in fields or []:
        field, _, column = pair.partition("=")
        if field.strip().lower() not in USUAL_NAMES or not column:
            raise HopperdError(
                f"--field {pair} is not FIELD=COLUMN: the fields are {', '.join(USUAL_NAMES)}."
            )
        chosen[field.strip().lower()] = column
    try:
        "".encode(encoding)
    except LookupError:
        raise HopperdError(f"There is no encoding {encoding!r}: try utf-8, cp1252 or utf-16.") from None
    return ReadOptions(
        max_text_bytes=max_text_bytes,
        fields=chosen,
        format=FORMATS[input_format] if input_format else None,
        encoding="utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding,
        date_order=date_order,
        keep_ids=keep_ids,
    )
