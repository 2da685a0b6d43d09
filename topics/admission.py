"""The one way in: a raw record becomes a Document, or is rejected with a reason.

Admitting an admitted document changes nothing, so a sender may do it early and the daemon again.
"""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import msgspec

from .dates import DateOrder, UnreadDateError, read_date
from .errors import RejectedDocumentError
from .language import foreign_language
from .records import Document, EventsRecord

MAX_ID_LENGTH = 1_000
MAX_NESTING = 32

_LABELS = {*EventsRecord.__struct_fields__, "sentences", "labelled_sentences", "entities"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_SITE_NAME = re.compile(r" [|–—-] [^|–—-]{1,40}$")


def admit(raw: bytes | Mapping[str, Any], *, max_text_bytes: int) -> Document:
    """The document in `raw`, which is UTF-8 JSON or its decoded form.

    The reasons for rejection are `not_json`, `bad_field`, `no_text`, `too_large` and `not_english`.
    """
    document = to_document(decode_json(raw) if isinstance(raw, bytes) else raw, max_text_bytes=max_text_bytes)
    require_english(document)
    return document


def decode_json(raw: bytes | str) -> Any:
    # Not msgspec: real producers write NaN and halves of an emoji, and only the standard library reads them.
    try:
        return json.loads(raw, strict=False)
    except (ValueError, RecursionError) as error:
        raise not_json(error) from error


def not_json(error: ValueError | RecursionError) -> RejectedDocumentError:
    cause = str(error)
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at {error.doc[error.pos : error.pos + 20]!r}"
    elif isinstance(error, RecursionError):
        cause = "it is nested too deeply"
    return RejectedDocumentError(
        "not_json", f'The record is not JSON ({cause}): write it as {{"text": "..."}} in UTF-8.'
    )


def to_document(record: object, *, max_text_bytes: int, date_order: DateOrder | None = None) -> Document:
    """All of admission but the language check. What fits no field of a Document is kept in its `meta`."""
    if not isinstance(record, Mapping):
        raise RejectedDocumentError(
            "not_json", f'The record is {record!r:.40}, not a JSON object: write it as {{"text": "..."}}.'
        )
    unwanted = _LABELS - set(Document.__struct_fields__) if is_labelled(record) else ()
    fields = _plain({name: value for name, value in record.items() if name not in unwanted})

    text = fields.pop("text", None)
    if not isinstance(text, str) or not text.strip():
        found = "no text" if text is None or isinstance(text, str) else f"{text!r:.40} for its text"
        raise RejectedDocumentError("no_text", f'The record has {found}: put the article in "text".')
    title, url, source = (_take_string(fields, name) for name in ("title", "url", "source"))
    if title and not _opens_with(text, title):
        text = f"{title}\n\n{text}"
    if (size := len(text.encode())) > max_text_bytes:
        raise RejectedDocumentError(
            "too_large",
            f"The text has {size:,} bytes and the limit is {max_text_bytes:,}: "
            "split it, or raise extraction.max_text_bytes.",
        )

    identifier = _take_id(fields) or derive_id(url if url and "." in url else text)
    date, updated = (_take_date(fields, name, date_order) for name in ("date", "updated"))
    own_meta = fields.pop("meta") if isinstance(fields.get("meta"), dict) else {}
    meta = {name: value for name, value in fields.items() if value is not None} | own_meta
    return Document(
        id=identifier, title=title, date=date, updated=updated, url=url, source=source, meta=meta or None,
        text=text,
    )  # fmt: skip


def require_english(document: Document) -> None:
    if language := foreign_language(document.text):
        raise RejectedDocumentError(
            "not_english", f"The text is not English (it looks like {language}): translate it first."
        )


def derive_id(url_or_text: str) -> str:
    """The same however the text was saved. Stored results are keyed by this, so it must never change."""
    canonical = " ".join(unicodedata.normalize("NFKC", url_or_text).split())
    return hashlib.sha256(canonical.encode(errors="replace")).hexdigest()[:20]


def is_labelled(record: Mapping[str, Any]) -> bool:
    """Whether this is a corpus record or an earlier result, whose labels are no part of the document."""
    events = record.get("events")
    return isinstance(events, list) and all(isinstance(each, dict) and "trigger" in each for each in events)


def _plain(value: Any, depth: int = 0) -> Any:
    """`value` as it would come back from a topic, so that every way in gives the same document."""
    if depth > MAX_NESTING:
        raise RejectedDocumentError(
            "bad_field", f"The record is nested more than {MAX_NESTING} deep: flatten its fields."
        )
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Mapping):
        return {_plain(str(name)): _plain(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, depth + 1) for each in value]
    return msgspec.to_builtins(value, enc_hook=str)


def _take_string(fields: dict[str, Any], name: str) -> str | None:
    if isinstance(fields.get(name), dict | list):
        return None
    value = fields.pop(name, None)
    return None if value is None else str(value).strip() or None


def _take_id(fields: dict[str, Any]) -> str | None:
    value = fields.get("id")
    if isinstance(value, dict | list | bool) or len(str(value)) > MAX_ID_LENGTH:
        raise RejectedDocumentError(
            "bad_field",
            f"The id is {value!r:.40}: use a number, or text of up to {MAX_ID_LENGTH} characters.",
        )
    if isinstance(value, float) and value.is_integer():
        fields["id"] = int(value)
    return _take_string(fields, "id")


def _take_date(fields: dict[str, Any], name: str, order: DateOrder | None) -> str | None:
    value = fields.pop(name, None)
    try:
        return read_date(value, order)
    except UnreadDateError:
        # The events do not depend on the date, so the story is kept, and so is the value.
        fields[f"unread_{name}"] = value
        return None


def _opens_with(text: str, title: str) -> bool:
    """Whether the title is the first line or wrapped first paragraph, bar case, spacing and punctuation."""
    opening = text.lstrip()[: 2 * len(title) + 100]
    if opening.startswith(f"{title}\n"):
        return True
    titles = {_letters(title), _letters(_SITE_NAME.sub("", title))}
    paragraph = re.split(r"\n\s*\n", opening, maxsplit=1)[0]
    return _letters(opening.splitlines()[0]) in titles or _letters(paragraph) in titles


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())
