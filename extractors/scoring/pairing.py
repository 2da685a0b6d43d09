"""Finds each gold document's prediction."""

from collections.abc import Sequence

from ...topics.errors import HopperdError
from ..labelled import Labelled


def pair_documents(gold: Sequence[Labelled], predicted: Sequence[Labelled]) -> list[Labelled | None]:
    """By id, or else by text. Of predictions with one id the last counts, as on a compacted topic."""
    by_id = {document.id: document for document in predicted}
    by_id_and_text = {(document.id, document.text): document for document in predicted}
    by_text = {document.text: document for document in predicted if document.text}
    partners: list[Labelled | None] = []
    for document in gold:
        namesake = by_id_and_text.get((document.id, document.text)) or by_id.get(document.id)
        if namesake and (namesake.text == document.text or not namesake.text or not document.text):
            partners.append(namesake)
        elif namesake and document.text not in by_text:
            raise HopperdError(
                f"Document {document.id!r} has one text in the gold and another in the predictions, so "
                "their spans cannot be compared: extract from the gold's own text."
            )
        else:
            partners.append(by_text.get(document.text))
    return partners
