import random
import shutil

import pytest
from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.bundle import SHIPPED
from hopperd.extractors.labelled import Labelled
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.tagger.fast import FAST_SPEC, FastSpec, FastTagger, tempered
from hopperd.extractors.tagger.train_fast import FEWEST_EVENTS, best_temperature, choose_cues
from hopperd.extractors.training.examples import without_parser
from hopperd.topics.annotations import Mention
from hopperd.topics.errors import HopperdError
from hypothesis import given
from hypothesis import strategies as st

PLAIN = load_preprocessor(ExtractionSettings(profile="fast"))
OPENING = "It was a mild day. The shops were busy. "
STORY = (
    OPENING
    + "Police arrested two men. Rebels shelled the town. The mayor said in a statement that all was calm."
)


def triggers(tagger, text=STORY):
    return [text[slice(*mention.trigger)] for mention in tagger.extract(text, PLAIN.parse(text))]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (None, ["arrested", "shelled", "said"]),
        ([], []),
        (["rebels"], ["shelled"]),
        (["said in", "arrested three"], ["said"]),
    ],
)
def test_only_sentences_with_a_cue_are_read(cues, expected):
    assert triggers(FastTagger(SHIPPED / "tagger", FastSpec(0.5, 0.5, cues=cues))) == expected


@pytest.mark.parametrize("text", ["POLICE ARRESTED TWO MEN.", "Police ar\u00adrested two men."])
def test_the_shipped_cues_see_through_case_and_soft_hyphens(text):
    assert len(triggers(FastTagger(SHIPPED / "tagger"), OPENING + text)) == 1


@pytest.mark.parametrize(
    "text", ["Rebels shelled the town.", f"{OPENING}\n\nRebels shelled the town\n\n{OPENING}"]
)
def test_the_opening_and_headlines_need_no_cue(text):
    assert triggers(FastTagger(SHIPPED / "tagger", FastSpec(0.5, 0.5, cues=[])), text) == ["shelled"]


def test_a_bundle_without_cues_reads_every_sentence_and_a_damaged_file_is_named(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    settings, file = ExtractionSettings(models=tmp_path, profile="fast"), tmp_path / "tagger" / FAST_SPEC
    file.write_text('{"trigger_threshold": 0.5, "argument_threshold": 0.5, "cues": []}')
    assert Pipeline(settings).extract(STORY).events == []
    file.write_text("{")
    with pytest.raises(HopperdError, match=FAST_SPEC):
        Pipeline(settings)
    file.unlink()
    assert [event.text for event in Pipeline(settings).extract(STORY).events] == [
        "arrested",
        "shelled",
        "said",
    ]


def examples(*marked):
    """A star marks the trigger."""

    def labelled(text):
        start = text.find("*")
        events = [Mention(trigger=(start, start + 1), type="Kitchen.Bake")] if start >= 0 else []
        return Labelled(id=text, text=text.replace("*", ""), events=events)

    return list(without_parser(labelled(OPENING + text) for text in marked))


CORPUS = examples(*["Dana *baked it.", "Ivo *made bread."] * 5, *["Ivo made it.", "Dana ate bread."] * 40)


def test_a_word_that_is_seldom_a_trigger_is_a_cue_only_in_its_telling_pairs():
    held_out = examples("Mira *baked it.", "Mira *made bread.") * FEWEST_EVENTS
    assert choose_cues(CORPUS, held_out) == ["baked", "made bread"]


def test_cues_widen_until_they_keep_the_held_out_events():
    assert "made" in choose_cues(CORPUS, examples("Mira *made cake.") * FEWEST_EVENTS)


def test_there_are_no_cues_where_they_would_lose_events_or_cannot_be_checked():
    assert choose_cues(CORPUS, examples("Mira *roasted it.") * FEWEST_EVENTS) is None
    assert choose_cues(CORPUS, examples("Mira *baked it.") * (FEWEST_EVENTS - 1)) is None


@pytest.mark.parametrize("temperature", [1.0, 1.5])
def test_the_temperature_of_an_overconfident_network_is_recovered(temperature):
    rng = random.Random(0)
    confidences = [1 - rng.random() ** 3 / 2 for _ in range(20_000)]
    judged = [(each, rng.random() < tempered(each, temperature)) for each in confidences]
    assert best_temperature(judged) == temperature


@given(st.floats(0.5, 1), st.floats(1, 2))
def test_tempering_only_draws_a_confidence_toward_a_half(confidence, temperature):
    assert 0.5 <= tempered(confidence, temperature) <= confidence + 1e-12
