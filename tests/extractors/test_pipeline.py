"""The shipped models, through the Python API."""

import shutil
from functools import cache

import msgspec
import pytest
from hopperd.extractors import ExtractionSettings, Pipeline
from hopperd.extractors.bundle import SHIPPED, Bundle
from hopperd.extractors.registry import EXTRACTORS, TRIGGERS_ONLY
from hopperd.extractors.runs import RUNS
from hopperd.topics.errors import HopperdError, RejectedDocumentError
from hypothesis import given, settings
from hypothesis import strategies as st

STORY = (
    "Police arrested two men in Leeds on Monday after a bombing at the station. "
    "The arrests came a day after the bombing, which killed three people. "
    "Mayor Dana Marwick will resign next week."
)


@cache
def default():
    return Pipeline()


def pipeline(**given):
    return Pipeline(ExtractionSettings(**given))


def found(text):
    return [(event.text.lower(), event.type) for event in default().extract(text).events]


def arguments(event):
    return {(argument.role, argument.text) for argument in event.arguments}


def test_a_story_gives_its_events_arguments_realis_and_hoppers():
    record, hoppers = default().process(default().admit({"id": "a1", "text": STORY, "meta": {"desk": 4}}))
    assert (record.id, record.meta, record.complete, record.missing) == ("a1", {"desk": 4}, True, [])
    arrested, bombing, arrests, bombing_again, killed, resign = record.events
    assert (arrested.type, arrested.trigger, arrested.realis) == ("Justice.Arrest-Jail", (7, 15), "Actual")
    # "after a bombing" may or may not name the crime.
    assert arguments(arrested) - {("Crime", "bombing")} == {
        ("Agent", "Police"),
        ("Person", "men"),
        ("Place", "Leeds"),
        ("Time", "Monday"),
    }
    assert arrested.arguments[1].phrase == "two men"
    assert arrested.votes[0] == "tagger"
    assert (killed.type, resign.type, resign.realis) == ("Life.Die", "Personnel.End-Position", "Other")
    assert arrested.hopper == arrests.hopper != bombing.hopper == bombing_again.hopper
    assert [[mention.id for mention in hopper.mentions] for hopper in hoppers.hoppers] == [
        ["e1", "e3"],
        ["e2", "e4"],
        ["e5"],
        ["e6"],
    ]
    assert arguments(hoppers.hoppers[0]) >= arguments(arrested)


def test_a_trigger_may_have_two_words_or_two_types():
    assert found("Ivo Tarrant stepped down as chairman.") == [("stepped down", "Personnel.End-Position")]
    assert found("He murdered his neighbour.") == [("murdered", "Conflict.Attack"), ("murdered", "Life.Die")]


def test_a_text_without_events_still_gets_a_record():
    record = default().extract("The weather was mild.")
    assert (record.events, record.complete, record.text) == ([], True, "The weather was mild.")


@pytest.mark.parametrize(
    ("odd", "ordinary"),
    [
        ("REBELS SEIZE BORDER TOWN, 12 KILLED", "Rebels seize border town, 12 killed"),
        ("Acme Fires Chief", "Acme fires chief"),
        (
            "Ivo Tarrant stepped\ndown as chairman after police\r\narrested  him.",
            "Ivo Tarrant stepped down as chairman after police arrested him.",
        ),
    ],
)
def test_headlines_and_wrapped_lines_give_the_events_of_their_ordinary_forms(odd, ordinary):
    assert found(ordinary)
    assert [(" ".join(text.split()), name) for text, name in found(odd)] == found(ordinary)


def test_a_result_does_not_depend_on_the_documents_before_it():
    default().extract("Troops shelled the port and the president fled to Lisbon. " * 5)
    assert default().extract(STORY) == Pipeline().extract(STORY)


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(
            [*STORY.split(), "😀", "e\u0301", "\r\n", "\n\n", "  ", "“", "\u200b", "$4.2", "\x00"]
        ),
        max_size=40,
    )
)
def test_every_span_slices_out_its_text(words):
    text = "The police have arrested him. " + " ".join(words)
    for event in default().extract(text).events:
        assert text[slice(*event.trigger)] == event.text != ""
        for argument in event.arguments:
            assert text[slice(*argument.span)] == argument.text != ""
            assert argument.phrase.endswith(argument.text)
            assert argument.role in default().bundle.ontology.roles[event.type]


@pytest.mark.parametrize("name", [name for name in EXTRACTORS if name != "newsspike"])
def test_each_extractor_works_alone(name):
    arrested = pipeline(extractors=[name]).extract(STORY).events[0]
    assert (arrested.type, arrested.realis, arrested.votes) == ("Justice.Arrest-Jail", "Actual", [name])
    assert (("Person", "men") in arguments(arrested)) == (name not in TRIGGERS_ONLY)


def test_nominal_mode_finds_only_nouns():
    events = pipeline(extractors=["nomevent"], nomevent_mode="nominal").extract(STORY).events
    assert [event.text for event in events] == ["bombing", "arrests", "bombing"]


@pytest.mark.parametrize("run", RUNS)
def test_each_of_the_papers_runs_finds_the_arrest(run):
    arrested = pipeline(run=run).extract(STORY).events[0]
    assert arrested.type == "Justice.Arrest-Jail"
    assert set(arrested.votes) <= set(RUNS[run]["extractors"])


def test_types_and_confidence_filter_the_events():
    text = "The court convicted her, and police arrested her brother."
    assert [name for _, name in found(text)] == ["Justice.Convict", "Justice.Arrest-Jail"]
    assert [event.type for event in pipeline(types=["TAC2016"]).extract(text).events] == [
        "Justice.Arrest-Jail"
    ]
    confidences = sorted(event.confidence for event in default().extract(STORY).events)
    sure = pipeline(min_confidence=confidences[0] + 0.001).extract(STORY).events
    assert len(sure) < len(confidences)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"extractors": ["tager"]}, "no extractor 'tager': choose from tagger"),
        ({"types": ["Life.Nap"]}, "no type 'Life.Nap'"),
        ({"models": "no-such-folder"}, "No usable model at no-such-folder.*hopperd train"),
    ],
)
def test_bad_settings_get_one_line_with_the_remedy(given, message):
    with pytest.raises(HopperdError, match=message):
        pipeline(**given)


def test_a_document_without_text_is_rejected():
    with pytest.raises(RejectedDocumentError):
        default().extract({"id": "a1"})


def test_a_bundle_from_a_later_release_is_refused(tmp_path):
    manifest = msgspec.structs.replace(Bundle.open().manifest, format=99)
    (tmp_path / "manifest.json").write_bytes(msgspec.json.encode(manifest))
    with pytest.raises(HopperdError, match=r"format 99.*upgrade hopperd"):
        Bundle.open(tmp_path)


def test_the_shipped_bundle_is_whole_small_and_free_of_pickles(tmp_path):
    shipped = Bundle.open()
    copy = shutil.copytree(SHIPPED, tmp_path / "copy")
    assert Bundle.seal(copy, shipped.ontology, list(EXTRACTORS)).manifest == shipped.manifest
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 60_000_000
    assert {path.suffix for path in files} <= {".json", ".onnx", ".npz", ".npy", ".gz"}
