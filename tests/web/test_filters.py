import io
import json

import msgspec
import pytest
from hopperd.daemon.filters import Filters
from hopperd.daemon.tailing import Stored, decoded, topic_writer
from hopperd.topics.errors import HopperdError


@pytest.mark.parametrize(
    ("given", "passes"),
    [
        ({"types": ["justice"]}, True),
        ({"types": ["Life.Die, Justice.Arrest-Jail"]}, True),
        ({"types": ["arrest-jail"]}, True),
        ({"types": ["tac2016"]}, True),
        ({"types": ["Justice.Sue", "Just"]}, False),
        ({"realis": ["other,actual"]}, True),
        ({"realis": ["Generic"]}, False),
        ({"min_confidence": 0.9}, True),
        ({"min_confidence": "0.91"}, False),
        ({"name": "MARW zoe"}, True),
        ({"name": "wick"}, False),
        ({"name": "Zoë Leeds"}, False),
        ({"name": ".*"}, False),
        ({"name": "Zoë", "types": ["Life"]}, False),
    ],
)
def test_a_filter_means_the_same_on_every_topic(results, given, passes):
    for topic, record in results("a").items():
        narrowed = Filters.read(**given).narrow(decoded(topic, msgspec.json.encode(record)))
        assert (narrowed is not None) == passes, topic


@pytest.mark.parametrize("confidence", ["high", "nan", 80, -0.1])
def test_a_confidence_outside_its_range_is_refused(confidence):
    with pytest.raises(HopperdError, match="from 0 to 1"):
        Filters.read(min_confidence=confidence)


def test_tail_says_when_a_record_that_it_printed_no_longer_holds(results):
    stream = io.BytesIO()
    write = topic_writer(stream, "events", "jsonl", filters=Filters.read(name="Marwick"))
    for id, name in (("a", "Zoë Marwick"), ("b", "Ian Holt"), ("a", "Ian Holt"), ("a", "Ian Holt")):
        write(Stored(id.encode(), json.dumps(results(id, name)["events"]).encode(), 0))
    write(Stored(b"c", None, 0))
    first, *rest = map(json.loads, stream.getvalue().splitlines())
    assert [event["text"] for event in first["events"]] == ["arrested"]
    assert rest == [
        {"schema": 1, "id": "a", "filtered_out": True},
        {"schema": 1, "id": "c", "retracted": True},
    ]


def test_tail_exports_the_final_incidents_that_match(site, page_of):
    topics = page_of(site)
    for id in ("kept", "emptied", "changed"):
        topics.publish(id)
    topics.publish("elsewhere", type="Life.Die")
    topics.publish("changed", name="Ian Holt")
    topics.retract("emptied")
    done = site.command("tail", "incidents", "--until-end", "--types", "Justice", "--name", "marwick")
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == ["i-kept"]
