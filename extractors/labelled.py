"""A labelled document, as corpora and `events` records both give it."""

from msgspec import Struct

from ..topics.annotations import Mention
from ..topics.records import Span


class Entity(Struct, frozen=True):
    span: Span
    type: str


class Labelled(Struct, kw_only=True):
    id: str
    text: str
    events: list[Mention]
    sentences: list[Span] | None = None
    """How the text was cut for labelling, where the corpus says."""
    entities: list[Entity] | None = None
