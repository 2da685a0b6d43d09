"""The contract that a parser back end keeps."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from msgspec import Struct


class Token(Struct, gc=False):
    """One row of a `Parse`. `start` counts in the block, and `head` in the sentence."""

    start: int
    word: str
    lemma: str
    tag: str
    pos: str
    head: int
    dep: str
    entity: str


Sentence = list[Token]


class Backend(Protocol):
    version: str
    """Names the parser and its model, fit for a folder name."""

    def parse(self, blocks: Sequence[str]) -> Iterable[list[Sentence]]:
        """The sentences of each block of one document. Blocks are short and hold only single spaces."""
        ...
