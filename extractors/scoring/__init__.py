"""Scores predicted events against gold ones. Every figure is in per cent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...topics.records import Span
from ..labelled import Labelled
from ..tac import canonical
from .coreference import HopperScores, score_hoppers
from .linking import LinkingScores, score_linking
from .measures import Counted, compare
from .nuggets import ATTRIBUTES, Alignment, NuggetScore, exact_score, partial_score
from .pairing import pair_documents


class TypeScores(Struct):
    triggers: Counted
    arguments: Counted


class Scores(Struct, kw_only=True):
    """A score is None where the gold does not label what it measures."""

    documents: int
    unanswered: int
    """Gold documents without a prediction. Their events count as missed."""
    triggers: Counted
    typed_triggers: Counted
    with_realis: Counted | None
    arguments: Counted | None
    """Trigger, type, role and span all right."""
    hoppers: HopperScores | None
    tac: dict[str, NuggetScore]
    """With partial credit. The scores above are by exact span."""
    eal: LinkingScores | None
    by_type: dict[str, TypeScores]


def score(gold: Sequence[Labelled], predicted: Sequence[Labelled]) -> Scores:
    partners = pair_documents(gold, predicted)
    answers = [partner or Labelled(id="", text="", events=[]) for partner in partners]
    pairs = list(zip(gold, answers, strict=True))
    alignments = [Alignment(wanted.events, found.events) for wanted, found in pairs]
    mentions = [mention for document in gold for mention in document.events]
    has_realis = any(mention.realis for mention in mentions)
    has_arguments = any(mention.arguments for mention in mentions)
    return Scores(
        documents=len(gold),
        unanswered=partners.count(None),
        triggers=exact_score(alignments, ATTRIBUTES["span"]),
        typed_triggers=exact_score(alignments, ATTRIBUTES["type"]),
        with_realis=exact_score(alignments, ATTRIBUTES["type_and_realis"]) if has_realis else None,
        arguments=compare(_arguments(gold), _arguments(answers)) if has_arguments else None,
        hoppers=score_hoppers(alignments) if any(mention.hopper for mention in mentions) else None,
        tac={
            name: partial_score(alignments, attributes)
            for name, attributes in ATTRIBUTES.items()
            if has_realis or "realis" not in attributes
        },
        eal=score_linking(pairs) if has_arguments else None,
        by_type=_score_by_type(gold, answers),
    )


def _arguments(documents: Sequence[Labelled]) -> Iterator[tuple[int, Span, str, str, Span]]:
    for number, document in enumerate(documents):
        for mention in document.events:
            for filler in mention.arguments:
                yield number, mention.trigger, canonical(mention.type), canonical(filler.role), filler.span


def _score_by_type(gold: Sequence[Labelled], answers: Sequence[Labelled]) -> dict[str, TypeScores]:
    names: dict[str, str] = {}
    triggers: defaultdict[tuple[str, int], list[object]] = defaultdict(list)
    arguments: defaultdict[tuple[str, int], list[object]] = defaultdict(list)
    for side, documents in enumerate((gold, answers)):
        for number, document in enumerate(documents):
            for mention in document.events:
                name = names.setdefault(canonical(mention.type), mention.type)
                triggers[name, side].append((number, mention.trigger))
        for argument in _arguments(documents):
            arguments[names[argument[2]], side].append(argument)
    return {
        name: TypeScores(*(compare(items[name, 0], items[name, 1]) for items in (triggers, arguments)))
        for name in sorted(names.values())
    }
