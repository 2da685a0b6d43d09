"""`hopperd extract`, with the shipped models."""

import csv
import io
import json
import os
import pty
import subprocess

import lxml.html
import pytest
from harness import HOPPERD, NEWS
from hopperd.daemon import extraction_workers
from hopperd.daemon.cli import app
from hopperd.extractors.pipeline import Pipeline
from hopperd.topics.errors import HopperdError
from typer.testing import CliRunner

ARREST = "Police arrested two men in Port Ansel on Monday."


@pytest.fixture
def extract(tmp_path, monkeypatch):
    """Runs the command in this process, which loads the models only when the settings change."""
    monkeypatch.chdir(tmp_path)

    def extract(content, *options, name="news.jsonl"):
        if not isinstance(content, str):
            content = "".join(json.dumps(document) + "\n" for document in content)
        (tmp_path / name).write_text(content, newline="")
        return CliRunner().invoke(app, ["extract", name, *options], catch_exceptions=False)

    return extract


def records(result):
    return [json.loads(line) for line in result.stdout.split("\n") if line]


def test_spans_slice_out_their_text_whatever_precedes_them(extract):
    openings = [
        "",
        "🚨🇬🇧👩‍👩‍👧 ",
        "Cafe\u0301 Zoe\u0308 is shut. ",
        "It is  late.  ",
        "News\r\n\r\nIt rained.\r\n",
    ]
    texts = [opening + ARREST for opening in openings]
    for text, record in zip(texts, records(extract({"text": text} for text in texts)), strict=True):
        assert record["text"] == text
        (arrest,) = (event for event in record["events"] if event["type"] == "Justice.Arrest-Jail")
        assert text[slice(*arrest["trigger"])] == arrest["text"] == "arrested"
        assert arrest["arguments"]
        assert all(text[slice(*each["span"])] == each["text"] for each in arrest["arguments"])


def test_a_repeated_title_gives_its_event_once(extract):
    (record,) = records(extract([{"title": ARREST[:-1], "text": f"{ARREST}\nIt was a quiet day."}]))
    assert [event["text"] for event in record["events"]].count("arrested") == 1


def test_rejected_documents_are_reported_and_give_no_result(extract):
    result = extract([{"text": "Die Polizei sucht die Täter."}, {"text": "a " * 100_001}, {"text": ARREST}])
    assert (result.exit_code, [record["text"] for record in records(result)]) == (1, [ARREST])
    assert "news.jsonl:1: The text is not English" in result.stderr
    assert "2 bad records (1 not_english, 1 too_large)" in result.stderr


def test_a_document_that_breaks_an_extractor_costs_only_itself(extract, monkeypatch):
    events = Pipeline.events
    monkeypatch.setattr(
        Pipeline, "events", lambda self, each: 1 / 0 if each.id == "a" else events(self, each)
    )
    result = extract([{"id": id, "text": ARREST} for id in "ab"])
    assert (result.exit_code, [record["id"] for record in records(result)]) == (1, ["b"])


VERSIONS = [
    {"id": "raid", "updated": f"2026-03-25T{hour}:00Z", "text": f"Police arrested {count} men."}
    for count, hour in (("three", 10), ("seven", 12), ("five", 11))
]


def test_an_older_version_never_follows_a_newer_one(extract):
    assert [record["text"] for record in records(extract(VERSIONS))] == [
        each["text"] for each in VERSIONS[:2]
    ]


def test_csv_has_only_the_newest_version(extract):
    rows = csv.DictReader(io.StringIO(extract(VERSIONS, "--format", "csv").stdout))
    assert [row["context"] for row in rows] == ["Police arrested seven men."]


def test_hoppers(extract):
    (record,) = records(extract([{"text": ARREST}], "--topic", "hoppers"))
    assert [hopper["mentions"][0]["text"] for hopper in record["hoppers"]] == ["arrested"]


def test_hoppers_and_incidents_are_the_final_records(extract):
    (record,) = records(extract(VERSIONS, "--topic", "hoppers"))
    assert record["updated"] == VERSIONS[1]["updated"]
    (incident,) = records(extract(VERSIONS, "--topic", "incidents"))
    assert (incident["sentence"], len(incident["members"])) == (VERSIONS[1]["text"], 1)


def test_the_sample_has_an_incident_with_a_reprint_among_its_sources(extract):
    incidents = records(extract(NEWS[-3:], "--topic", "incidents"))
    largest = max(incidents, key=lambda each: len({member["document"] for member in each["members"]}))
    outlets = [[article["outlet"] for article in source["articles"]] for source in largest["sources"]]
    assert outlets == [["Fable Wire", "The Invented Courier"], ["Makebelieve Post"]]


def test_html_is_one_file_with_every_article(extract, tmp_path):
    news = [*VERSIONS, {"text": f"{ARREST} <script>alert(1)</script>"}]
    printed = extract(news, "--format", "html").stdout
    extract(news, "--format", "html", "--out", "news.html")
    assert (tmp_path / "news.html").read_text("utf-8") == printed
    tree = lxml.html.fromstring(printed)
    assert [each.text_content() for each in tree.find_class("text")] == [news[1]["text"], news[3]["text"]]
    assert tree.xpath("//p/a[contains(@class, 'trigger')]/text()").count("arrested") == 2
    assert {link[1:] for link in tree.xpath("//@href | //@src")} <= set(tree.xpath("//@id"))


NEWSWIRE = "".join(
    f'<DOC id="{id}">\n<TEXT>\n<P>\nMarsh &amp; Sons is shut. {ARREST}\n</P>\n</TEXT>\n</DOC>\n'
    for id in "AB"
)


def test_tac_offsets_count_in_the_original_file(extract, tmp_path):
    tbf = extract(NEWSWIRE, "--format", "tbf", name="news.sgm").stdout
    start = NEWSWIRE.rindex("arrested")
    assert f"\t{start},{start + 8}\tarrested\tJustice_Arrest-Jail" in tbf.partition("#BeginOfDocument B")[2]
    extract(NEWSWIRE, "--format", "eal", "--out", "eal", name="news.sgm")
    start = NEWSWIRE.rindex("two men")
    assert f"\tPerson\ttwo men\t{start}-{start + 6}\t" in (tmp_path / "eal/arguments/B").read_text()


def test_every_text_file_gets_an_answer_under_its_own_name(extract, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.txt").write_text("It rained.")
    (tmp_path / "b.txt").write_text(ARREST)
    lines = extract(ARREST, "b.txt", "old", "--format", "tbf", name="a.txt").stdout.splitlines()
    first, second, third = (line.split()[1] for line in lines if line.startswith("#Begin"))
    assert (first, second, third[:2]) == ("a", "b", "a-")


def test_workers_give_the_same_results_in_the_same_order(extract, monkeypatch):
    news = NEWS[:5]
    alone = extract(news, "--workers", "1").stdout
    monkeypatch.setattr(extraction_workers, "LARGE_INPUT_BYTES", 0)
    monkeypatch.setattr(Pipeline, "process", None)  # only a fresh process can do the work now
    assert extract(news, "--workers", "2").stdout == alone
    assert len(alone.splitlines()) == len(news)


def test_flags_override_a_run_and_filter_the_events(extract):
    options = "--run", "washington-argument-3", "--extractor", "lti1", "--types", "Life.Die,Life.Injure"
    (record,) = records(extract([{"text": f"{ARREST} Three people died."}], *options))
    assert [(event["text"], event["votes"]) for event in record["events"]] == [("died", ["lti1"])]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--models", "nowhere"], "nowhere"),
        (["--extractor", "oracle"], "oracle"),
        (["--run", "first"], "washington"),
        (["--types", "Life.Dye"], "Life.Dye"),
        (["--format", "eal"], "--out"),
        (["--format", "html", "--out", "news.jsonl"], "overwrite the input"),
        (["--format", "html", "--out", "nowhere/news.html"], "Cannot write"),
        (["--format", "tbf", "--topic", "incidents"], "no tbf form"),
        (["--field", "story"], "FIELD=COLUMN"),
        (["--encoding", "klingon"], "klingon"),
    ],
)
def test_bad_options_are_named(extract, options, named):
    with pytest.raises(HopperdError, match=named):
        extract([{"text": ARREST}], *options)


def test_a_terminal_gets_readable_text_while_the_pipe_is_still_open(tmp_path):
    screen, terminal = pty.openpty()
    command = [HOPPERD, "extract", "-", "--extractor", "lti1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=terminal, cwd=tmp_path) as process:
        os.close(terminal)
        process.stdin.write(json.dumps({"id": "a1", "text": ARREST}).encode() + b"\n")
        process.stdin.flush()
        with os.fdopen(screen) as lines:
            heading, event = lines.readline(), lines.readline()
    assert heading.strip() == f"{ARREST} (a1)"
    assert event.split()[:3] == ["Justice.Arrest-Jail", "Actual", "arrested"]
    assert process.returncode == 0
