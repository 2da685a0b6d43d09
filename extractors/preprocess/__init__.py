"""Text becomes a `Parse`, through one of the back ends."""

from ...topics.annotations import ROOT, Parse
from ..settings import ExtractionSettings
from .backend import Backend
from .blocks import split_blocks
from .casing import restore_case
from .plain_backend import PlainBackend
from .spacy_backend import SpacyBackend
from .stanza_backend import StanzaBackend

SCHEME = 1
"""Raise this with any change to what `parse` returns, since parses are cached by version."""


class Preprocessor:
    """Tidies a text, has the back end parse it, and points the tokens back at the original.

    A parse depends on its text alone. One instance serves one thread at a time.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.version = f"{backend.version}-{SCHEME}"

    def parse(self, text: str) -> Parse:
        blocks = split_blocks(text)
        plain = restore_case([block.text for block in blocks])
        parse = Parse([], [], [], [], [], [], [], [], [], [])
        for block, sentences in zip(blocks, self._backend.parse(plain), strict=True):
            for sentence in sentences:
                first = len(parse.starts)
                parse.sentence_starts.append(first)
                for token in sentence:
                    parse.starts.append(block.starts[token.start])
                    parse.ends.append(block.ends[token.start + len(token.word) - 1])
                    parse.words.append(token.word)
                    parse.lemmas.append(token.lemma)
                    parse.tags.append(token.tag)
                    parse.pos.append(token.pos)
                    parse.heads.append(ROOT if token.head == ROOT else first + token.head)
                    parse.deps.append(token.dep)
                    parse.entities.append(token.entity)
        return parse


def load_preprocessor(settings: ExtractionSettings) -> Preprocessor:
    if settings.profile == "fast":
        return Preprocessor(PlainBackend())
    backend = StanzaBackend if settings.parser == "stanza" else SpacyBackend
    return Preprocessor(backend(settings.parser_models))
