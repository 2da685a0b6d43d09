import pytest
from fault_run import SHORT, check_history, check_incidents, run_plan


def test_the_short_fault_run_loses_and_changes_nothing(tmp_path):
    assert len(run_plan(SHORT, tmp_path).recoveries) >= SHORT.kills + 7


def result(version, complete=True, events="right"):
    return {"meta": {"version": version}, "complete": complete, "events": events}


@pytest.mark.parametrize(
    "records",
    [
        [result(1)],
        [result(2), result(1), result(2)],
        [result(2), result(2, complete=False), result(2)],
        [result(2, events="wrong"), result(2)],
        [None, result(2)],
    ],
)
def test_the_fault_run_notices_a_bad_history(records):
    with pytest.raises(AssertionError):
        check_history("id", records, {1: result(1), 2: result(2)}, is_retracted=False)


@pytest.mark.parametrize("members", [[[]], [["h1"], ["h1"]], [["h1", "h2"]], [["h1"], []]])
def test_the_fault_run_notices_a_hopper_in_no_incident_or_in_two_and_a_stale_or_empty_one(members):
    hoppers = [
        {"id": id, "type": "T", "realis": realis} for id, realis in (("h1", "Actual"), ("h2", "Generic"))
    ]
    incidents = [{"type": "T", "members": [{"document": "d", "hopper": id} for id in ids]} for ids in members]
    with pytest.raises(AssertionError):
        check_incidents({"d": {"hoppers": hoppers}}, dict(enumerate(incidents)))
