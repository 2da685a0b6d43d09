import gzip
import json

import pytest
from hopperd.extractors.corpora import read_labelled
from hopperd.topics.annotations import Filler, Mention
from hopperd.topics.errors import HopperdError

EVENT = {"trigger": [4, 8], "type": "Life.Die", "arguments": [{"role": "Victim", "span": [0, 3]}]}
RECORD = {"id": "a", "text": "Ann died.", "events": [EVENT]}


def read(tmp_path, *records):
    path = tmp_path / "corpus.jsonl"
    path.write_text(
        "\n".join(record if isinstance(record, str) else json.dumps(record) for record in records)
    )
    return list(read_labelled(path))


def with_event(**changes):
    return RECORD | {"events": [EVENT | changes]}


def test_a_record_is_read_however_it_was_saved(tmp_path):
    [clean] = read(tmp_path, RECORD)
    assert clean.events == [Mention(trigger=(4, 8), type="Life.Die", arguments=[Filler("Victim", (0, 3))])]
    (tmp_path / "saved.jsonl.gz").write_bytes(
        gzip.compress(f"\ufeff\r\n{json.dumps(RECORD)}\r\n\r\n".encode())
    )
    assert list(read_labelled(tmp_path)) == [clean, clean]


@pytest.mark.parametrize(
    ("written", "meant"), [("General", "Generic"), ("ACTUAL", "Actual"), ("rumour", "rumour")]
)
def test_realis_spellings(tmp_path, written, meant):
    assert read(tmp_path, with_event(realis=written))[0].events[0].realis == meant


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("{not json", "malformed"),
        ({"id": "b", "text": "Ann died."}, "`events`"),
        (with_event(trigger=[4, 10]), r"trigger \[4, 10\] is not a span"),
        (with_event(arguments=[{"role": "Victim", "span": [3, 3]}]), r"argument \[3, 3\]"),
        (with_event(text="dies"), "holds 'died', not 'dies'"),
        (with_event(type=" "), "empty type"),
        (RECORD | {"schema": 99}, "upgrade"),
    ],
)
def test_a_fault_names_its_file_and_line(tmp_path, record, message):
    with pytest.raises(HopperdError, match=f"corpus.jsonl, line 3: .*{message}"):
        read(tmp_path, RECORD, "", record)


@pytest.mark.parametrize("content", [None, gzip.compress(json.dumps(RECORD).encode())[:-12], b"plain"])
def test_a_missing_or_broken_file_is_named(tmp_path, content):
    if content:
        (tmp_path / "x.gz").write_bytes(content)
    with pytest.raises(HopperdError, match=r"Cannot read .*x\.gz"):
        list(read_labelled(tmp_path / "x.gz"))


def window(document, mention, argument):
    return {
        "doc_id": document,
        "tokens": ["Ann", "Lee", "passed", "away", "."],
        "entity_mentions": [{"id": "m1", "start": 0, "end": 2, "entity_type": "PER"}],
        "event_mentions": [
            {
                "id": mention,
                "event_type": "Life:Die",
                "trigger": {"start": 2, "end": 4},
                "arguments": [argument],
            }
        ],
    }


def test_oneie_and_textee_windows_join_into_documents(tmp_path):
    first, other = read(
        tmp_path,
        window("a", "a-EV1-1", {"role": "Victim", "entity_id": "m1"}),
        window("b", "b-7", {"role": "Victim", "entity_id": "m1"}),
        window("a", "a-EV1-2", {"role": "Victim", "start": 1, "end": 2}),
    )
    assert [first.text[slice(*event.trigger)] for event in first.events] == ["passed away"] * 2
    assert [event.arguments[0].span for event in first.events] == [(0, 7), (27, 30)]
    assert [(event.type, event.hopper) for event in first.events] == [("Life.Die", "a-EV1")] * 2
    assert [first.text[slice(*entity.span)] for entity in first.entities] == ["Ann Lee"] * 2
    assert other.events[0].hopper is None


@pytest.mark.parametrize(
    ("argument", "message"), [({"entity_id": "m9"}, "no entity 'm9'"), ({"start": 4, "end": 6}, "5 tokens")]
)
def test_a_fault_in_a_window_names_its_line(tmp_path, argument, message):
    with pytest.raises(HopperdError, match=f"line 1: .*{message}"):
        read(tmp_path, window("a", "e", {"role": "Victim"} | argument))
