"""What every reader makes sure of."""

from ..labelled import Labelled
from ..tac import canonical

REALIS = {"actual": "Actual", "generic": "Generic", "general": "Generic", "other": "Other"}


def standard_realis(value: str | None) -> str | None:
    """Rich ERE's values in any case, and CASIE's `General`. Another ontology's values stay as they are."""
    value = (value or "").strip()
    return REALIS.get(canonical(value), value) or None


def checked(document: Labelled) -> Labelled:
    """Raises ValueError for a span that is empty or outside the text, and for a nameless type or role."""
    spans = [("entity", entity.span) for entity in document.entities or []]
    spans += [("sentence", span) for span in document.sentences or []]
    for mention in document.events:
        spans += [("trigger", mention.trigger), *(("argument", filler.span) for filler in mention.arguments)]
        if not mention.type or not all(filler.role for filler in mention.arguments):
            raise ValueError(f"the event at {list(mention.trigger)} has an empty type or role")
    for kind, (start, end) in spans:
        if not 0 <= start < end <= len(document.text):
            raise ValueError(
                f"the {kind} [{start}, {end}] is not a span of the text's {len(document.text)} characters"
            )
    return document
