"""Realis for the linear extractors: the CMU slides' linear SVM, which never sees the trigger's own word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from ...topics.annotations import Mention, Parse
from ..lexicon import Lexicon, open_lexicon
from ..ontology import Ontology
from .syntax import ancestry, dependents, marker, semantic_roles
from .weights import BIAS, Rows, Weights

FOLDER = "realis"
WEIGHTS = "weights.npz"

FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
"""Closed classes are grammar, not vocabulary: "will", "not" and "if" stay as features."""
OPENING_QUOTES, CLOSING_QUOTES = "``", "''"
CUE_REACH = 40


class RealisClassifier:
    def __init__(self, bundle_folder: Path, ontology: Ontology) -> None:
        self._values = ontology.realis
        self._weights = Weights.load(bundle_folder / FOLDER / WEIGHTS) if len(self._values) > 1 else None
        self._lexicon = open_lexicon(bundle_folder)

    def label(self, parse: Parse, mentions: Sequence[Mention]) -> list[Mention]:
        """Copies of `mentions`, each with its realis."""
        if self._weights is None:
            return [replace(mention, realis=next(iter(self._values), None)) for mention in mentions]
        best = self._weights.score(realis_rows(parse, mentions, self._lexicon)).argmax(axis=1).tolist()
        return [replace(mention, realis=self._values[at]) for mention, at in zip(mentions, best, strict=True)]


def realis_rows(parse: Parse, mentions: Sequence[Mention], lexicon: Lexicon) -> Rows:
    rows = Rows()
    for mention in mentions:
        token = parse.head_of(parse.tokens_in(mention.trigger))
        rows.add(list(_features(parse, token, mention.type, lexicon)))
    return rows


def _unlexical(parse: Parse, token: int) -> str:
    return parse.lemmas[token] + parse.tags[token] if parse.pos[token] in FUNCTION_POS else parse.tags[token]


def _features(parse: Parse, token: int, event_type: str, lexicon: Lexicon) -> Iterator[str]:
    tags, deps = parse.tags, parse.deps
    tag = tags[token]
    number = parse.sentence_of(token)
    sentence = parse.sentences[number]
    yield BIAS
    yield f"type={event_type}"
    yield f"tag={tag}"
    yield f"type,tag={event_type},{tag}"
    yield f"dep,tag={deps[token]},{tag}"
    yield f"marker,tag={marker(parse, token)},{tag}"
    yield f"sentence={min(number, 2)},{tag}"
    yield f"last={tags[sentence[-1]]},{parse.words[sentence[-1]] == '?'}"
    for offset in (-2, -1, 1, 2):
        if token + offset in sentence:
            yield f"{offset}={_unlexical(parse, token + offset)}"
            yield f"{offset},entity={parse.entities[token + offset][2:]}"

    determiner = ""
    for child in dependents(parse, token):
        form = _unlexical(parse, child)
        yield f"child={deps[child]},{form}"
        yield f"child,tag={deps[child]},{form},{tag}"
        if deps[child] in ("det", "nmod:poss", "nummod"):
            determiner = form
    yield f"determiner={determiner},{tag}"
    yield f"determiner,type={bool(determiner)},{tag},{event_type}"
    for role, head in semantic_roles(parse, token):
        yield f"role={role},{lexicon.kind(parse, head)}"
        yield f"role,tag={role},{tags[head]},{any(deps[c] == 'det' for c in dependents(parse, head))}"

    # Mood and tense are marked on the governing words, not on an embedded trigger.
    line = ancestry(parse, token)
    for height, (below, above) in enumerate(pairwise(line[:4])):
        yield f"up{height}={deps[below]},{tags[above]}"
        entry = lexicon.entry(parse.lemmas[above], parse.pos[above])
        near = min(height, 1)
        yield f"up{near},file={deps[below]},{entry.lexname}"
        yield f"up{near},cluster={lexicon.cluster(parse.words[above])}"
        yield from (f"up{near},frame={frame}" for frame in entry.frames[:4])
        for child in dependents(parse, above):
            if parse.pos[child] in FUNCTION_POS and child != below:
                yield f"up{near},child={_unlexical(parse, child)}"

    before = range(max(sentence.start, token - CUE_REACH), token)
    yield from {f"before={parse.lemmas[at]}": 0 for at in before if tags[at] in ("MD", "TO", "WRB")}
    yield from {f"tense={tags[at]}": 0 for at in before if tags[at].startswith("V")}
    quotes = [tags[at] for at in before if tags[at] in (OPENING_QUOTES, CLOSING_QUOTES)]
    if quotes and quotes[-1] == OPENING_QUOTES:
        yield "in_quote"
        yield f"in_quote,tag={tag}"
