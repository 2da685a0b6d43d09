"""The other back end: Stanza's English pipeline, which gives Universal Dependencies by itself."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...topics.annotations import ROOT
from ...topics.errors import HopperdError
from .backend import Sentence, Token

PROCESSORS = "tokenize,pos,lemma,depparse,ner"  # Stanza adds mwt where the tokeniser needs it
RENAMED = {
    "csubj:outer": "csubj",
    "nmod:desc": "compound",
    "nmod:npmod": "nmod:unmarked",
    "nmod:tmod": "nmod:unmarked",
    "nsubj:outer": "nsubj",
    "obl:npmod": "obl:unmarked",
    "obl:tmod": "obl:unmarked",
}
"""Subtypes that differ between releases of the English treebanks, by the names that features know."""


class StanzaBackend:
    def __init__(self, folder: Path | None) -> None:
        try:
            import stanza
            import torch
        except ImportError as error:
            raise HopperdError(
                "The parser 'stanza' is not installed: add hopperd's `stanza` extra, or use 'spacy'."
            ) from error
        torch.set_num_threads(1)
        source = (
            {"dir": str(folder), "download_method": None}
            if folder
            else {"download_method": "reuse_resources"}
        )
        try:
            self._pipeline = stanza.Pipeline(
                "en", processors=PROCESSORS, use_gpu=False, verbose=False, **source
            )
            resources = Path(self._pipeline.dir, "resources.json").read_bytes()
        except Exception as error:  # from the network, the folder, PyTorch's loader or Stanza itself
            cause = str(error).strip().partition("\n")[0]
            raise HopperdError(
                f"Could not load Stanza's English models from {folder or 'its cache'} ({cause}): run "
                "stanza.download('en', model_dir=FOLDER) on any machine, and set parser_models to it."
            ) from error
        # resources.json lists the checksum of every model.
        self.version = f"stanza-{stanza.__version__}-{hashlib.sha256(resources).hexdigest()[:8]}"

    def parse(self, blocks: Sequence[str]) -> Iterator[list[Sentence]]:
        for document in self._pipeline.bulk_process(list(blocks)) if blocks else []:
            yield [list(_tokens(sentence, document.text)) for sentence in document.sentences]


def _tokens(sentence: Any, block: str) -> Iterator[Token]:
    for token in sentence.tokens:
        position, _, kind = (token.ner or "O").partition("-")
        start = token.start_char
        for number, word in enumerate(token.words):
            # A token such as "isn't" is several words, which share out its characters.
            remaining = len(token.words) - number - 1
            end = min(start + len(word.text), token.end_char - remaining) if remaining else token.end_char
            end = max(end, start + 1)
            opens = position in ("B", "S") and number == 0
            yield Token(
                start=start,
                word=block[start:end],
                lemma=(word.lemma or word.text).lower(),
                tag=word.xpos or "XX",
                pos=word.upos or "X",
                head=word.head - 1 if word.head else ROOT,
                dep=RENAMED.get(word.deprel, word.deprel),
                entity=f"{'B' if opens else 'I'}-{kind}" if kind else "O",
            )
            start = min(end, token.end_char - 1)
