"""What the stages pass between them: a document's parse, and each extractor's mentions."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from .records import Span

ROOT = -1


class Parse(Struct, dict=True):
    """One document's tokens, a column per attribute, in a scheme that no back end owns.

    White space is never a token. Token numbers count through the whole document.
    """

    starts: list[int]
    ends: list[int]
    words: list[str]
    """As the parser saw them: a shouted or title-cased headline is in ordinary case."""
    lemmas: list[str]
    """Lower case."""
    tags: list[str]
    """Penn Treebank."""
    pos: list[str]
    """Universal parts of speech."""
    heads: list[int]
    """A token of the same sentence, or ROOT."""
    deps: list[str]
    """Universal Dependencies v2 relations."""
    entities: list[str]
    """OntoNotes types in BIO form: `B-PERSON`, `I-PERSON`, `O`."""
    sentence_starts: list[int]
    """The first token of each sentence."""

    @cached_property
    def sentences(self) -> list[range]:
        return [range(*bounds) for bounds in pairwise([*self.sentence_starts, len(self.starts)])]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != ROOT:
                children[head].append(token)
        return children

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentence_starts, token) - 1

    def tokens_in(self, span: Span) -> range:
        """The tokens that overlap `span`."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def span_of(self, tokens: range) -> Span:
        return self.starts[tokens[0]], self.ends[tokens[-1]]

    def head_of(self, tokens: range) -> int:
        """The last of `tokens` that depends on none of the others."""
        return next((token for token in reversed(tokens) if self.heads[token] not in tokens), tokens[-1])


class Filler(Struct, frozen=True, array_like=True):
    """An argument as one extractor, or a corpus, gives it."""

    role: str
    span: Span
    confidence: float = 1.0


class Mention(Struct, kw_only=True):
    """An event mention as one extractor, or a corpus, gives it."""

    trigger: Span
    type: str
    realis: str | None = None
    arguments: list[Filler] = []
    confidence: float = 1.0
    hint: bool = False
    """Too unlikely to stand on its extractor's word. Only the learned vote hears it."""
    hopper: str | None = None
    """Set by corpora and by the hopper model, never by an extractor. None is a singleton."""
