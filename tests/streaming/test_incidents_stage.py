"""The `incidents` stage in real processes. The fault run kills it, and tests/incidents covers the linking."""

import json

import pytest
from fault_run import check_incidents
from harness import NEWS, Site, story, wait_for
from hopperd.topics.specs import DEAD, HOPPERS, INCIDENTS, REPORTS

ARREST = (
    "Police arrested Tomas Verrick in Port Ansel on Monday over the theft of a fishing trawler. "
    "Verrick, a harbour pilot, had been sought since the trawler Marigold vanished from its mooring."
)


@pytest.fixture(scope="module")
def site(brokers, tmp_path_factory):
    with Site(brokers, tmp_path_factory.mktemp("site"), extractors=None, profile="fast") as site:
        site.daemon = site.start().ready()
        yield site


def incidents_with(site, document):
    incidents = filter(None, site.latest(INCIDENTS).values())
    return [each for each in incidents if document in {member["document"] for member in each["members"]}]


def test_an_incident_gathers_reports_loses_revised_ones_and_ends_in_a_tombstone(site):
    site.send(*({"id": id, "text": ARREST, "date": "2026-03-03"} for id in ("first", "second")))
    site.finish()
    (arrest,) = [each for each in incidents_with(site, "first") if each["type"] == "Justice.Arrest-Jail"]
    assert {member["document"] for member in arrest["members"]} == {"first", "second"}

    site.send({"id": "first", "text": "Three people were killed when a bomb exploded in Senn on Friday."})
    site.finish()
    assert [member["document"] for member in site.latest(INCIDENTS)[arrest["id"]]["members"]] == ["second"]
    assert "Life.Die" in {each["type"] for each in incidents_with(site, "first")}

    site.send(None, key="second")
    site.finish()
    assert site.latest(INCIDENTS)[arrest["id"]] is None
    assert site.daemon.metric("hopperd_incident_changes_total", type=arrest["type"], change="removed") == 1
    check_incidents(site.latest(HOPPERS), site.latest(INCIDENTS))


def test_a_report_that_makes_the_linker_raise_is_a_dead_letter_and_its_neighbours_are_linked(site):
    site.send(story("model"))
    site.finish()
    record = next(each for each in site.cluster.read(REPORTS) if b'"id":"model"' in each.value)

    def like_it(id, **changes):
        reported = json.loads(record.value)
        return reported | {
            "version": reported["version"] | {"id": id},
            "report": reported["report"] | changes,
        }

    reports = like_it("before"), like_it("faulty", date="no date"), like_it("after")
    site.send(*reports, topic=REPORTS, key=record.key.decode(), partition=record.partition)
    site.finish()
    assert [bool(incidents_with(site, id)) for id in ("before", "faulty", "after")] == [True, False, True]
    assert [(each["stage"], each["reason"]) for each in site.seen(DEAD)["faulty"]] == [("incidents", "error")]


def test_two_workers_and_a_redelivery_of_everything_give_what_one_worker_gave(site, brokers, tmp_path):
    site.send(*NEWS)
    site.finish()
    reports = list(site.cluster.read(REPORTS))
    with Site(brokers, tmp_path / "other", extractors=None, profile="fast") as other:
        stage = "--stage", "incidents", "--workers", "incidents=2"
        daemon = other.start(*stage).ready()
        for each in reports:
            other.send(each.value, topic=REPORTS, key=each.key.decode(), partition=each.partition)
        other.finish()
        standing = [{id: each for id, each in s.latest(INCIDENTS).items() if each} for s in (site, other)]
        assert standing[0] == standing[1]
        assert len(standing[0]) > len(NEWS)

        written = sum(map(len, other.seen(INCIDENTS).values()))
        assert daemon.stop() == 0
        for cache in other.settings.state_dir.glob("**/*.sqlite*"):
            cache.unlink()
        other.rewind("incidents", REPORTS)
        daemon = other.start(*stage)
        wait_for(lambda: daemon.metric("hopperd_documents_total") >= len(reports) - 1)
        other.finish()
        assert sum(map(len, other.seen(INCIDENTS).values())) == written
