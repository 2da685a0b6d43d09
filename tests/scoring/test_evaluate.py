import json

import msgspec
import pytest
from hopperd.daemon.cli import app
from hopperd.extractors.scoring.files import score_files
from hopperd.extractors.scoring.tables import score_tables, summary_table
from hopperd.extractors.tac.eal import write_eal
from hopperd.extractors.tac.tbf import format_tbf
from hopperd.topics.errors import HopperdError
from rich.console import Console
from typer.testing import CliRunner


@pytest.fixture
def gold(tmp_path, record):
    path = tmp_path / "gold.jsonl"
    path.write_bytes(msgspec.json.encode(record))
    return path


def evaluate(*paths, stdin=None):
    result = CliRunner().invoke(app, ["evaluate", *map(str, paths)], input=stdin, catch_exceptions=False)
    return json.loads(result.stdout)


def test_events_records_are_scored_as_json_in_a_pipe(gold, record, tmp_path):
    record.events.pop()
    (tmp_path / "out.jsonl").write_bytes(msgspec.json.encode(record))
    typed = evaluate(gold, tmp_path / "out.jsonl")["typed_triggers"]
    assert (typed["precision"], typed["recall"], typed["f1"]) == (100, 66.67, 80)


def test_predictions_can_come_through_a_pipe(gold):
    assert evaluate(gold, "-", stdin=gold.read_bytes())["arguments"]["f1"] == 100


def test_tbf_is_scored_without_arguments(gold, record, tmp_path):
    (tmp_path / "out").write_text(format_tbf(record))
    scores = evaluate(gold, tmp_path / "out")
    assert (scores["with_realis"]["f1"], scores["hoppers"]["mean"], scores["arguments"]) == (100, 100, None)


def test_eal_is_scored_on_arguments_and_linking_alone(gold, record, tmp_path):
    write_eal(tmp_path / "out", record)
    scores = evaluate(gold, tmp_path / "out")
    assert (scores["eal"]["argument_score"], scores["eal"]["linking_score"]) == (100, 100)
    assert "typed_triggers" not in scores


@pytest.mark.parametrize(
    ("content", "message"), [("", "holds no documents"), ('{"id": "z", "text": "z", "events": []}', "share")]
)
def test_files_with_nothing_in_common_are_refused(gold, tmp_path, content, message):
    (tmp_path / "out.jsonl").write_text(content)
    with pytest.raises(HopperdError, match=message):
        evaluate(gold, tmp_path / "out.jsonl")


def test_tables_fit_a_terminal_and_take_no_name_for_markup(gold):
    gold.write_text(gold.read_text().replace("Life.Die", "[/bold]"))
    scores = score_files(gold, gold)
    console = Console(width=80)
    with console.capture() as capture:
        console.print(*score_tables(scores), summary_table({"[tagger]": scores}))
    assert all(word in capture.get() for word in ("[/bold]", "[tagger]", "LinkScore", "BLANC", "100.00"))
    assert "…" not in capture.get()
