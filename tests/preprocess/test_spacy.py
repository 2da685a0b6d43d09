import subprocess
import sys

import pytest
from hopperd.extractors.downloads import fetch_package
from hopperd.extractors.preprocess import load_preprocessor, spacy_backend
from hopperd.extractors.preprocess.blocks import MAX_BLOCK
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.errors import HopperdError
from hypothesis import given, settings
from hypothesis import strategies as st

WORDS = "is by of and Ann Lee $ 5 was shot , there"


def arcs(parse):
    heads = [parse.words[head] if head >= 0 else "" for head in parse.heads]
    return {f"{head}>{dep}>{word}" for head, dep, word in zip(heads, parse.deps, parse.words, strict=True)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ann Lee was arrested by police on Monday.",
            ">root>arrested arrested>nsubj:pass>Ann Ann>flat>Lee arrested>aux:pass>was "
            "arrested>obl:agent>police police>case>by arrested>obl>Monday Monday>case>on",
        ),
        (
            "The mayor of Paris is dead.",
            ">root>dead dead>cop>is dead>nsubj>mayor mayor>nmod>Paris Paris>case>of",
        ),
        ("She is in prison.", ">root>prison prison>cop>is prison>case>in prison>nsubj>She"),
        ("There was an attack.", ">root>was was>expl>There was>nsubj>attack"),
        ("They sold cars, vans and boats.", "sold>obj>cars cars>conj>vans cars>conj>boats boats>cc>and"),
        (
            "He gave up the post after losing the vote.",
            "gave>compound:prt>up gave>advcl>losing losing>mark>after",
        ),
        ("They paid $5 million.", "paid>obj>$ $>nummod>million million>compound>5"),
        ("They fled because of the war.", "fled>obl>war war>case>because because>fixed>of"),
        ("Her son wants to leave.", "son>nmod:poss>Her wants>xcomp>leave leave>mark>to"),
    ],
)
def test_arcs_are_universal_dependencies(spacy_preprocessor, text, expected):
    assert set(expected.split()) <= arcs(spacy_preprocessor.parse(text))


def test_a_shouted_headline_parses_like_its_ordinary_form(spacy_preprocessor):
    ordinary = "Rebels seize border town, 12 killed"
    assert spacy_preprocessor.parse(ordinary.upper()) == spacy_preprocessor.parse(ordinary)


def test_spans_slice_the_original_text(spacy_preprocessor):
    text = "👩\u200d🚒🔥Rene\u0301e  didn’t\r\nattack the cafe\u0301."
    parse = spacy_preprocessor.parse(text)
    slices = [text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]
    assert slices[-7:] == ["Rene\u0301e", "did", "n’t", "attack", "the", "cafe\u0301", "."]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\n\n"]) | st.text()))
def test_any_text_gives_a_well_formed_parse(spacy_preprocessor, assert_well_formed, words):
    text = " ".join(words)
    assert_well_formed(text, spacy_preprocessor.parse(text))


def test_an_endless_sentence_is_cut_and_loses_no_word(spacy_preprocessor):
    parse = spacy_preprocessor.parse("rebels attacked towns and " * 300)
    assert len(parse.words) == 1200
    assert all(end - start <= MAX_BLOCK for start, end in map(parse.span_of, parse.sentences))


def test_new_words_are_forgotten_and_change_no_parse(monkeypatch):
    monkeypatch.setattr(spacy_backend, "MAX_NEW_STRINGS", 100)
    preprocessor = load_preprocessor(ExtractionSettings())
    text = "Police arrested two men in Leeds."
    first = preprocessor.parse(text)
    preprocessor.parse(" ".join(f"zork{number}" for number in range(200)))
    assert "zork7" in preprocessor._backend._nlp.vocab.strings
    assert preprocessor.parse(text) == first
    assert "zork7" not in preprocessor._backend._nlp.vocab.strings


def test_loading_imports_no_torch_and_leaves_it_importable():
    program = (
        "import sys; from hopperd.extractors.preprocess import load_preprocessor; "
        "from hopperd.extractors.settings import ExtractionSettings; "
        "load_preprocessor(ExtractionSettings()); assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_named_folder_needs_no_fetch(monkeypatch, spacy_preprocessor):
    folder = fetch_package(spacy_backend.PACKAGE, spacy_backend.VERSION)
    monkeypatch.delattr(spacy_backend, "fetch_package")
    assert load_preprocessor(ExtractionSettings(parser_models=folder)).version == spacy_preprocessor.version


@pytest.mark.parametrize("files", [[], ["config.cfg"]])
def test_a_folder_without_a_model_gets_one_line(tmp_path, files):
    for name in files:
        (tmp_path / name).write_text("nonsense")
    with pytest.raises(HopperdError, match=r"\A.*en_core_web_sm.*\Z"):
        load_preprocessor(ExtractionSettings(parser_models=tmp_path))
