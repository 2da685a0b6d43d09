import pytest
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hypothesis import given, settings
from hypothesis import strategies as st

PLAIN = load_preprocessor(ExtractionSettings(profile="fast"))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Sen. Dana K. Marwick paid $4.2 million on Jan. 3.", "She didn't say why."],
        ['"Who left?" he asked.', '"Nobody."', "(It rained.)", "Then it stopped!"],
        ["They flew to the U.S.", "The U.S. Navy met them at 9 a.m. on Monday."],
    ],
)
def test_sentences_end_at_full_stops_and_not_at_abbreviations(sentences):
    text = " ".join(sentences)
    parse = PLAIN.parse(text)
    assert [text[slice(*parse.span_of(tokens))] for tokens in parse.sentences] == sentences


@settings(derandomize=True, deadline=None)
@given(st.text("aB3 .,'\"n't\n", max_size=60))
def test_tokens_cover_every_visible_character_once(text):
    parse = PLAIN.parse(text)
    tokens = [text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]
    assert "".join(tokens) == "".join(text.split())
