"""The default back end: spaCy's small English pipeline."""

import gc
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import ThreadpoolController

from ...topics.annotations import ROOT
from ...topics.errors import HopperdError
from ..downloads import fetch_package
from .backend import Sentence, Token
from .universal import to_universal

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

PACKAGE = "spacy-model-en_core_web_sm"
VERSION = "3.8.0"
BATCH_CHARACTERS = 6000
MAX_NEW_STRINGS = 50_000
SENTENCE_ENDINGS = tuple(".!?…:;\"')]-–—|")


class SpacyBackend:
    def __init__(self, folder: Path | None) -> None:
        self.folder = _model_folder(folder or fetch_package(PACKAGE, VERSION))
        self._string_limit = len(self._nlp.vocab.strings) + MAX_NEW_STRINGS
        self._thread_pools = ThreadpoolController()
        meta = self._nlp.meta
        self.version = f"spacy-{meta['lang']}_{meta['name']}-{meta['version']}"

    def parse(self, blocks: Sequence[str]) -> Iterator[list[Sentence]]:
        # spaCy keeps every word it has seen. Its memory zones free the words, but switch off the
        # tokeniser's cache and miss the lemmatiser's, so a fresh pipeline now and then is cheaper.
        if len(self._nlp.vocab.strings) > self._string_limit:
            del self._nlp
            gc.collect()
        from spacy.training.batchers import minibatch_by_words  # counts by len(), so here in characters

        for batch in minibatch_by_words(blocks, size=BATCH_CHARACTERS):
            with self._thread_pools.limit(limits=1, user_api="blas"):  # more would mostly spin
                docs = list(self._nlp.pipe(map(self._tokenise, batch), batch_size=len(batch)))
            for doc in docs:
                yield [_sentence(span) for span in doc.sents]

    @cached_property
    def _nlp(self) -> "Language":
        return _load_pipeline(self.folder)

    def _tokenise(self, block: str) -> "Doc":
        """Lets the parser start a sentence only after punctuation: left alone, it cuts some in two."""
        doc = self._nlp.make_doc(block)
        starts = [1] + [0 if token.text.endswith(SENTENCE_ENDINGS) else -1 for token in doc[:-1]]
        column: Any = np.array(starts).astype(np.uint64)  # spaCy's stubs ask for signed numbers, its code not
        return doc.from_array(["SENT_START"], column)


def _sentence(span: "Span") -> Sentence:
    sentence = [
        Token(
            start=token.idx,
            word=token.text,
            lemma=token.lemma_.lower(),
            tag=token.tag_,
            pos=token.pos_,
            head=ROOT if token.head.i == token.i else token.head.i - span.start,
            dep=token.dep_,
            entity=f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "O",
        )
        for token in span
    ]
    to_universal(sentence)
    return sentence


def _model_folder(folder: Path) -> Path:
    """The pipeline itself, whether `folder` is that, its Python package or its conda package."""
    for pattern in ("config.cfg", "*/config.cfg", "site-packages/*/*/config.cfg"):
        for config in sorted(folder.glob(pattern)):
            return config.parent
    raise HopperdError(
        f"No spaCy pipeline in {folder}: set parser_models to a folder that holds en_core_web_sm, "
        "or leave it out to have that fetched."
    )


def _load_pipeline(folder: Path) -> "Language":
    try:
        nlp: Language = _import_spacy().load(folder, exclude=["senter"])
        for needed in ("tagger", "parser", "ner"):
            nlp.get_pipe(needed)
        lemmatizer: Any = nlp.get_pipe("lemmatizer")
    except (OSError, ValueError, KeyError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise HopperdError(
            f"The spaCy pipeline in {folder} is not usable ({cause}): replace it with en_core_web_sm."
        ) from error
    # The lemmatiser searches these lists once for each rule that fits a word.
    known_lemmas = lemmatizer.lookups.get_table("lemma_index", {})
    for pos, lemmas in list(known_lemmas.items()):
        known_lemmas[pos] = frozenset(lemmas)
    _multiply_with_numpy(nlp)
    return nlp


def _multiply_with_numpy(nlp: "Language") -> None:
    """Its BLAS is quicker than Thinc's own build of BLIS, by a fifth of the whole parse with AVX-512."""
    from thinc.api import NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if model := getattr(component, "model", None):
            for layer in model.walk():
                layer.ops = ops


def _import_spacy() -> Any:
    """spaCy's Thinc imports PyTorch wherever it is installed, at a cost of seconds and 200 MB."""
    if "torch" in sys.modules:
        return import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]  # Python's own way to block an import
    try:
        return import_module("spacy")
    finally:
        del sys.modules["torch"]
