"""The model-labelled sentences in `labels/`, which are stored without their text."""

import gzip
import json
import runpy
import zlib
from pathlib import Path

import pytest
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.corpora import read_labelled

JOIN = runpy.run_path(str(Path(__file__).parents[2] / "labels" / "join.py"))


def write(path, record):
    path.write_bytes(gzip.compress(json.dumps(record).encode()))
    return path


def test_labels_join_their_own_text_and_no_other(tmp_path):
    event = [7, 15, "Justice.Arrest-Jail", "Actual", [["Person", 16, 19]]]
    checksum = zlib.crc32(b"A raid Police arrested Ivo.")
    labels = write(tmp_path / "labels.gz", ["news.gz", "a", checksum, [[7, 27, [event]]]])
    write(tmp_path / "news.gz", {"id": "a", "title": "A raid", "text": "Police\n arrested Ivo."})
    [joined] = JOIN["joined"](labels, tmp_path)
    [sentence] = read_labelled(write(tmp_path / "sentences.jsonl.gz", joined))
    [arrest] = sentence.events
    spans = arrest.trigger, arrest.arguments[0].span
    assert [sentence.text[slice(*span)] for span in spans] == ["arrested", "Ivo"]

    write(tmp_path / "news.gz", {"id": "a", "title": "A raid", "text": "Police questioned Ivo."})
    with pytest.raises(SystemExit, match="does not hold the text"):
        list(JOIN["joined"](labels, tmp_path))


def test_every_label_is_of_the_ontology_and_inside_its_sentence():
    ontology = Bundle.open().ontology
    sentences = [sentence for *_, own in JOIN["records"](JOIN["LABELS"]) for sentence in own]
    assert sentences
    for start, end, events in sentences:
        for first, last, type, realis, arguments in events:
            assert realis in ontology.realis
            assert {role for role, *_ in arguments} <= set(ontology.roles[type])
            assert all(0 <= a < b <= end - start for _, a, b in [(type, first, last), *arguments])
