"""WordNet, FrameNet and Word2Vec, from conda-forge's `nltk_data`. Only training needs them."""

import stat
from functools import cache
from pathlib import Path
from typing import Any

from ..downloads import fetch_package


@cache
def _nltk_data() -> Path:
    import nltk

    folder = fetch_package("nltk_data") / "lib" / "nltk_data"
    # The package stores some files as group-writable, and NLTK rightly reads only private ones.
    for path in (folder / "corpora" / "wordnet").iterdir():
        path.chmod(path.stat().st_mode & ~(stat.S_IWGRP | stat.S_IWOTH))
    nltk.data.path.insert(0, str(folder))
    return folder


def wordnet() -> Any:
    """NLTK's WordNet 3.0 reader."""
    from nltk.corpus import wordnet

    _nltk_data()
    return wordnet


@cache
def frame_units() -> dict[str, list[str]]:
    """The lexical units, as `lemma.pos`, of each FrameNet 1.7 frame."""
    from xml.etree import ElementTree

    units: dict[str, list[str]] = {}
    # NLTK's own reader would parse all 1,200 frame files for what this one index holds.
    for unit in ElementTree.parse(_nltk_data() / "corpora" / "framenet_v17" / "luIndex.xml").iterfind(
        "{*}lu"
    ):
        units.setdefault(unit.attrib["frameName"], []).append(unit.attrib["name"])
    return units


@cache
def word_vectors() -> Any:
    """gensim's view of the Google News vectors for the commonest words."""
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(
        _nltk_data() / "models" / "word2vec_sample" / "pruned.word2vec.txt"
    )
