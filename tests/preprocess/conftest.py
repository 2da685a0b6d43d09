import pytest
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.topics.annotations import ROOT


@pytest.fixture(scope="session")
def spacy_preprocessor():
    return load_preprocessor(ExtractionSettings())


@pytest.fixture(scope="session")
def assert_well_formed():
    def check(text, parse):
        columns = [getattr(parse, name) for name in parse.__struct_fields__ if name != "sentence_starts"]
        assert len({len(column) for column in columns}) == 1
        previous_end = 0
        for start, end in zip(parse.starts, parse.ends, strict=True):
            assert previous_end <= start < end <= len(text)
            assert not text[start].isspace() and not text[end - 1].isspace()
            previous_end = end
        assert [token for sentence in parse.sentences for token in sentence] == list(range(len(parse.words)))
        for sentence in parse.sentences:
            for token in sentence:
                seen = set()
                while token != ROOT:
                    assert token in sentence and token not in seen
                    seen.add(token)
                    token = parse.heads[token]

    return check
