import pytest
from fault_run import SHORT, check_history, run_plan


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
