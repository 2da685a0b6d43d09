"""The linker as a pure state machine, on invented stories whose hoppers are given."""

import json
import random
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from hopperd.extractors.incidents import linker as linker_module
from hopperd.extractors.incidents.batch import Incidents
from hopperd.extractors.incidents.ledger import Arrival
from hopperd.extractors.incidents.linker import Changes, Linker
from hopperd.extractors.incidents.reports import Report, make_reports
from hopperd.extractors.incidents.settings import IncidentSettings
from hopperd.topics import wire
from hopperd.topics.dates import instant
from hopperd.topics.errors import HopperdError
from hopperd.topics.records import (
    EventsRecord,
    Hopper,
    HopperMention,
    HoppersRecord,
    Participant,
    Period,
    Place,
    Quantity,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.json import encode

TYPE = "Justice.Arrest-Jail"
TODAY = date(2026, 3, 3)
FRAUD = "Police arrested Dana Marwick in Leeds over the Halcyon pension fraud."
FRAUD_AGAIN = (
    "Dana Marwick was arrested by Leeds detectives who are probing fraud at the Halcyon pension fund."
)
SMUGGLING = "Customs officers arrested Tomas Ferreira at Dover with ivory hidden in a lorry."


def day(days_from_today):
    return (TODAY + timedelta(days_from_today)).isoformat()


def story(text, id="a", type=TYPE, realis="Actual", arguments=(), facts=None, **fields):
    """A document's records, with a hopper for each line that has the word "arrested"."""
    hoppers = []
    for line in (line for line in text.splitlines() if "arrested" in line):
        start, number = text.index(line) + line.index("arrested"), len(hoppers) + 1
        mention = HopperMention(id=f"e{number}", trigger=(start, start + 8), text="arrested", sentence=line)
        names = arguments or [("Person", word) for word in line.split()[1:] if word.istitle()][:2]
        people = [
            Participant(role=role, span=(0, 1), text=name, phrase=name, name=name) for role, name in names
        ]
        hoppers.append(
            Hopper(
                id=f"h{number}", type=type, realis=realis, mentions=[mention], arguments=people, **facts or {}
            )
        )
    shared = {"id": id, "schema": 1, "complete": True, "missing": [], "models": "test"} | fields
    return EventsRecord(**shared, text=text, events=[]), HoppersRecord(**shared, hoppers=hoppers)


def unrelated(seed):
    generator = random.Random(seed)
    words = ("".join(generator.choices("bcfhklmnprtvz", k=7)).title() for _ in range(6))
    return f"They arrested {' '.join(words)}."


class MemoryStore:
    """Makes changes durable as the journal does: the writes in order, then the deletions."""

    def __init__(self):
        self.saved, self.unsaved, self.traffic = {}, {}, 0

    def get(self, key):
        value = self.unsaved.get(key, self.saved.get(key))
        self.traffic += len(value or b"")
        return value

    def put(self, key, value):
        self.traffic += len(value)
        self.unsaved[key] = value

    def delete(self, key):
        self.unsaved[key] = None

    def keys_under(self, prefix):
        return [key for key in self.saved if key.startswith(prefix)]

    def save(self, only_first=None):
        for key, value in sorted(self.unsaved.items(), key=lambda change: change[1] is None)[:only_first]:
            self.saved.pop(key, None) if value is None else self.saved.update({key: value})
        self.unsaved = {}


class Stream:
    """A linker, its input log, and the compacted topic of what it published."""

    def __init__(self, **settings):
        self.settings, self.store = IncidentSettings(**settings), MemoryStore()
        self.log, self.topic = [], {}
        self.restart()

    def restart(self):
        self.linker = Linker(TYPE, self.store, self.settings)

    def send(self, id, text, arrives=0, only_first=None, **fields):
        report = text and make_reports(*story(text, id, **fields)).get(TYPE)
        arrival = Arrival(int(instant(day(arrives)).timestamp() * 1000), len(self.log))
        self.log.append((id, report and wire.decode(encode(report), Report), arrival))
        return self.deliver(self.log[-1], only_first)

    def deliver(self, input, only_first=None):
        changes = self.linker.apply(*input)
        self.topic |= {incident.id: incident for incident in changes.updated}
        for id in changes.removed:
            self.topic.pop(id, None)
        self.store.save(only_first)
        return changes

    @property
    def groups(self):
        return sorted(sorted(member.document for member in each.members) for each in self.topic.values())

    @property
    def only(self):
        (incident,) = self.topic.values()
        return incident


@pytest.fixture
def stream():
    return Stream()


def test_reports_of_one_event_share_the_incident_that_the_first_opened(stream):
    (opened,) = stream.send("a", FRAUD).updated
    stream.send("b", SMUGGLING)
    changes = stream.send("c", FRAUD_AGAIN)
    assert stream.groups == [["a", "c"], ["b"]]
    assert ([each.id for each in changes.updated], changes.opened) == ([opened.id], 0)
    record = json.loads(encode(changes.updated[0]))
    assert (record["schema"], record["type"], record["realis"]) == (1, TYPE, "Actual")
    assert record["members"] == [{"document": "a", "hopper": "h1"}, {"document": "c", "hopper": "h1"}]


def test_generic_hoppers_stay_out():
    assert make_reports(*story(FRAUD, realis="Generic")) == {}


def test_the_same_report_again_changes_nothing(stream):
    stream.send("a", FRAUD)
    before = dict(stream.store.saved)
    assert stream.deliver(stream.log[0]) == stream.send("a", FRAUD, arrives=3) == Changes()
    assert stream.store.saved == before


def test_reading_an_old_version_again_does_not_undo_an_update_or_a_retraction(stream):
    for id, text in [("a", FRAUD), ("a", SMUGGLING), ("b", FRAUD), ("b", None)]:
        stream.send(id, text)
    assert [stream.deliver(input) for input in stream.log] == [Changes()] * 4
    assert stream.only.sentence == SMUGGLING


def test_an_update_keeps_the_ids_of_the_events_that_it_still_reports(stream):
    (before,) = stream.send("a", FRAUD).updated
    changes = stream.send("a", f"{SMUGGLING}\n{FRAUD.replace('over', 'yesterday over')}")
    assert (changes.removed, changes.opened) == ([], 1)
    assert [member.hopper for member in stream.topic[before.id].members] == ["h2"]


def test_an_emptied_incident_is_tombstoned(stream):
    (first,) = stream.send("a", FRAUD).updated
    assert stream.send("a", SMUGGLING).removed == [first.id]
    second = stream.only
    assert stream.send("a", None) == Changes(removed=[second.id])
    assert list(stream.store.saved) == [f"{TYPE}/document/a"]


def test_a_retracted_story_leaves_no_trace_in_an_incident_that_lives_on(stream):
    stream.send("a", FRAUD.replace("Leeds", "Leeds, near Quillon,"), title="Quillon", source="Quillon Post")
    id = stream.only.id
    stream.send("b", FRAUD_AGAIN)
    stream.send("a", None)
    assert (stream.only.id, stream.groups) == (id, [["b"]])
    assert b"quil" not in (encode(stream.only) + b"".join(stream.store.saved.values())).lower()


def test_a_story_that_returns_does_not_take_over_the_id_of_the_incident_it_left(stream):
    for id, text, when in [("a", FRAUD, 0), ("b", FRAUD_AGAIN, 0), ("a", None, 0), ("a", FRAUD, -100)]:
        stream.send(id, text, date=day(when))
    assert stream.groups == [["a"], ["b"]]


@pytest.mark.parametrize(("apart", "incidents"), [(14, 1), (-14, 1), (15, 2), (-15, 2)])
def test_reports_link_only_within_the_horizon(stream, apart, incidents):
    stream.send("a", FRAUD, date=day(0))
    stream.send("b", FRAUD_AGAIN, date=day(apart))
    assert len(stream.topic) == incidents


def test_an_incident_cannot_creep_past_the_horizon(stream):
    for id, when in [("a", 0), ("b", 10), ("c", 20)]:
        stream.send(id, FRAUD, date=day(when))
    assert stream.groups == [["a", "b"], ["c"]]


def test_a_corrected_date_can_take_a_story_out(stream):
    for id, when in [("a", 0), ("b", 0), ("b", -365)]:
        stream.send(id, FRAUD, date=day(when))
    assert stream.groups == [["a"], ["b"]]


def test_an_undated_report_goes_by_its_first_arrival(stream):
    stream.send("a", FRAUD, date=day(0))
    stream.send("b", FRAUD, arrives=2)
    stream.send("c", FRAUD, arrives=30)
    stream.send("b", FRAUD + " More follows.", arrives=31)
    assert stream.groups == [["a", "b"], ["c"]]
    assert {(each.first_seen, each.last_seen) for each in stream.topic.values()} == {
        (day(0), day(2)),
        (day(30), day(30)),
    }


@pytest.mark.parametrize("flood", ["1999-01-01", "9999-12-31T23:59:59-12:00", None])
def test_no_flood_of_old_future_or_undated_stories_closes_a_live_incident(flood):
    stream = Stream(max_open=3)
    stream.send("a", FRAUD, date=day(0))
    for number in range(20):
        stream.send(f"flood{number}", unrelated(number), date=flood)
    stream.send("b", FRAUD_AGAIN, date=day(1))
    assert ["a", "b"] in stream.groups
    assert stream.linker.open_count == len(stream.store.keys_under(f"{TYPE}/open/")) == 4


def test_future_dates_do_not_hold_the_room_that_an_archive_needs():
    stream = Stream(max_open=3)
    for number in range(3):
        stream.send(f"future{number}", unrelated(number), date="2999-01-01")
    stream.send("a", FRAUD, date="1999-01-01")
    stream.send("b", FRAUD_AGAIN, date="1999-01-02")
    assert ["a", "b"] in stream.groups


def test_a_closed_incident_takes_no_new_members_but_still_follows_its_own():
    stream = Stream(max_open=1)
    stream.send("a", FRAUD)
    id = stream.only.id
    stream.send("other", SMUGGLING)
    stream.send("b", FRAUD_AGAIN)
    assert stream.groups == [["a"], ["b"], ["other"]]
    assert stream.send("a", FRAUD) == Changes()
    assert [each.id for each in stream.send("a", FRAUD + " She denies it.").updated] == [id]
    assert stream.send("a", None).removed == [id]


def test_a_full_incident_is_continued_by_another(stream, monkeypatch):
    monkeypatch.setattr(linker_module, "MOST_DOCUMENTS", 4)
    for number in range(10):
        stream.send(str(number), FRAUD)
    parts = list(stream.topic.values())
    assert [len(part.members) for part in parts] == [4, 4, 2]
    assert [part.continues for part in parts] == [None, parts[0].id, parts[1].id]


def test_long_ids_and_titles_cannot_swell_a_record(stream):
    for number in range(120):
        long = f"{number} {'語' * 990}"
        stream.send(long, "\n".join([FRAUD] * 3), title=long * 50, source=long, url=long)
    assert sum(len(each.members) for each in stream.topic.values()) == 360
    assert max(len(encode(each)) for each in stream.topic.values()) < 300_000


def test_the_work_for_one_hopper_does_not_grow_with_the_stream(stream):
    def traffic(numbers):
        stream.store.traffic = 0
        for number in numbers:
            stream.send(str(number), f"{unrelated(number)} {unrelated(-number - 1)} Leeds Halcyon.")
        return stream.store.traffic / len(numbers)

    traffic(range(50))
    early = traffic(range(50, 100))
    traffic(range(100, 950))
    assert traffic(range(950, 1000)) < 1.2 * early


def test_the_work_of_an_update_grows_only_as_the_story_does():
    def traffic(hoppers):
        stream, text = Stream(), "\n".join(map(unrelated, range(hoppers)))
        stream.send("a", text)
        stream.send("a", text.replace("They", "Officers"))
        return stream.store.traffic

    assert traffic(200) < 15 * traffic(20)


LEEDS = Place(name="Leeds", kind="city", country="GB", region="England", latitude=53.8, longitude=-1.55)
BRADFORD = Place(name="Bradford", kind="city", country="GB", region="England", latitude=53.8, longitude=-1.75)
BRISTOL = Place(name="Bristol", kind="city", country="GB", region="England", latitude=51.45, longitude=-2.6)


@pytest.mark.parametrize(
    ("place", "when", "incidents"), [(LEEDS, 0, 1), (BRADFORD, 0, 1), (BRISTOL, 0, 2), (LEEDS, -5, 2)]
)
def test_a_like_event_elsewhere_or_on_another_day_is_another_incident(stream, place, when, incidents):
    def send(id, text, place, when):
        period = Period(start=day(when), end=day(when), precision="day")
        stream.send(id, text, arguments=[("Agent", "police")], facts={"place": place, "date": period})

    send("a", "Police arrested two men after a fight outside a football stadium.", LEEDS, 0)
    send("b", "Police arrested several supporters near the football ground.", place, when)
    assert len(stream.topic) == incidents


@pytest.mark.parametrize(("name", "incidents"), [("Dana Marwick", 1), ("Eli Thornquist", 2)])
def test_a_passing_mention_in_another_story_links_by_the_name(stream, name, incidents):
    stream.send("a", WIRE, arguments=[("Person", "Dana Marwick")])
    budget = "The council cut libraries, swimming pools and bus routes from its budget for the coming winter."
    stream.send("b", f"{budget}\nIts former treasurer, {name}, was arrested.", arguments=[("Person", name)])
    assert len(stream.topic) == incidents


WIRE = f"""{FRAUD}
The fund lost most of its value last year, and ten thousand former steelworkers have had their payments cut.
Trustees raised the alarm in November, when an audit found loans to three firms that did not exist.
A lawyer for the family said that the accounts would be explained in court, and asked for patience.
The regulator has frozen what is left, and will write to every saver before the end of the month."""


def test_reprints_of_one_story_count_as_one_source(stream):
    cut = "Pension boss held\n" + WIRE.rpartition("\n")[0].replace("November", "Nov.")
    quoting = f"{FRAUD_AGAIN}\n{WIRE.splitlines()[3]}\n" + (
        "Neighbours saw officers carry boxes from the house at dawn, and a van towed two cars away. "
        "Savers who met at the union hall that evening spoke of selling their homes."
    )
    stream.send("reprint", cut, source="Daily Echo", date=day(1))
    stream.send("wire", WIRE, source="Newswire", date=day(0))
    stream.send("own", quoting, url="https://www.courier.example/1", date=day(1))
    stream.send("follow-up", FRAUD_AGAIN.replace("probing", "looking into"), source="newswire", date=day(2))
    assert [
        (source.name, [(article.document, article.reprint_of) for article in source.articles])
        for source in stream.only.sources
    ] == [
        ("Newswire", [("wire", None), ("reprint", "wire"), ("follow-up", None)]),
        ("courier.example", [("own", None)]),
    ]


def test_stories_without_an_outlet_are_a_source_each(stream):
    stream.send("a", FRAUD, url="http://[broken")
    stream.send("b", FRAUD_AGAIN)
    assert [source.name for source in stream.only.sources] == [None, None]


def test_arguments_merge_under_their_fullest_names(stream):
    stream.send("a", FRAUD, arguments=[("Person", "Marwick"), ("Agent", "the police"), ("Agent", "they")])
    stream.send("b", FRAUD, arguments=[("Person", "Dana Marwick"), ("Agent", "Police")])
    stream.send("c", FRAUD, arguments=[("Person", "Dana Marwick"), ("Person", "Eli Marwick")])
    assert {(each.role, each.name, each.support) for each in stream.only.arguments} == {
        ("Person", "Dana Marwick", 3),
        ("Person", "Eli Marwick", 1),
        ("Agent", "Police", 2),
    }


def test_realis_and_tolls_follow_the_latest_reports(stream):
    for number in range(9):
        realis, toll = ("Other", 2) if number < 6 else ("Actual", 7)
        stream.send(str(number), FRAUD, realis=realis, facts={"injured": Quantity(value=toll)})
    assert (stream.only.realis, stream.only.injured) == ("Actual", Quantity(value=7))


def test_state_from_a_later_release_is_refused(stream):
    stream.send("a", FRAUD)
    (key,) = stream.store.keys_under(f"{TYPE}/open/")
    stream.store.saved[key] = b'{"schema": 99}'
    with pytest.raises(HopperdError, match="upgrade"):
        stream.restart()


LINES = [FRAUD, FRAUD_AGAIN, SMUGGLING, *map(unrelated, range(3))]
STEPS = st.lists(
    st.fixed_dictionaries(
        {
            "id": st.sampled_from("abcdef"),
            "text": st.lists(st.sampled_from(LINES), max_size=3).map(lambda lines: "\n".join(lines) or None),
            "date": st.sampled_from([None, day(0), day(0), day(-10), day(10), "1999-01-01"]),
        }
    ),
    min_size=8,
    max_size=30,
)


@pytest.fixture(scope="class")
def small_incidents():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linker_module, "MOST_DOCUMENTS", 3)
        yield


@pytest.mark.usefixtures("small_incidents")
class TestAnyStream:
    @settings(max_examples=80)
    @given(STEPS, st.integers(1, 6), st.randoms(use_true_random=False))
    def test_every_hopper_is_in_exactly_one_incident_whatever_crashes(self, steps, max_open, chance):
        stream = Stream(max_open=max_open)
        for step in steps:
            crashes = chance.random() < 0.5
            stream.send(**step, only_first=chance.randrange(8) if crashes else None)
            if crashes:
                stream.restart()
                for input in stream.log[chance.randrange(len(stream.log)) :]:
                    stream.deliver(input)

            reports = {id: report for id, report, _ in stream.log}
            wanted = [
                (id, each.hopper) for id, report in reports.items() if report for each in report.sightings
            ]
            incidents = stream.topic.values()
            assert sorted((m.document, m.hopper) for each in incidents for m in each.members) == sorted(
                wanted
            )
            for each in incidents:
                articles = [article.document for source in each.sources for article in source.articles]
                assert 0 < len(articles) <= 3
                assert sorted(articles) == sorted({member.document for member in each.members})
                assert (instant(each.last_seen) - instant(each.first_seen)).days <= 14
            stored, open = (
                {key.rpartition("/")[2] for key in stream.store.keys_under(f"{TYPE}/{shelf}/")}
                for shelf in ("incident", "open")
            )
            assert open <= stored == stream.topic.keys()

    @settings(max_examples=40)
    @given(STEPS, st.integers(1, 6))
    def test_restarts_and_redelivery_change_no_result(self, steps, max_open):
        steady, restarted = Stream(max_open=max_open), Stream(max_open=max_open)
        for step in steps:
            restarted.restart()
            assert restarted.send(**step) == steady.send(**step)
            assert steady.linker.open_count <= 3 * max_open
        before = dict(steady.store.saved)
        assert all(steady.deliver(input) == Changes() for input in steady.log)
        assert steady.store.saved == before


def test_one_process_links_every_type_apart_and_follows_a_change_of_type():
    with closing(Incidents()) as incidents:
        for id, type in [("a", "Cyber.Raid"), ("b", TYPE), ("c", "Cyber.Raid"), ("b", "Other/Kind")]:
            incidents.add(*story(FRAUD, id, type=type))
        found = [(each.type, [member.document for member in each.members]) for each in incidents.records()]
    assert found == [("Cyber.Raid", ["a", "c"]), ("Other/Kind", ["b"])]


def linked_sample():
    generator = random.Random(0)
    with closing(Incidents()) as incidents:
        for number in range(40):
            incidents.add(*story("\n".join(generator.sample(LINES, 2)), str(number % 30), date=day(0)))
        return encode(list(incidents.records()))


def test_another_process_gives_the_same_bytes():
    program = "import sys, test_linker; sys.stdout.buffer.write(test_linker.linked_sample())"
    other = subprocess.run(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parent,
        env={"PYTHONHASHSEED": "1"},
        capture_output=True,
        check=True,
    )
    assert other.stdout == linked_sample()
