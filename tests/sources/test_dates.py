from datetime import UTC, datetime

import pytest
from hopperd.topics.dates import UnreadDateError, instant, read_date
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2026-03-04", "2026-03-04"),
        ("2026-03-04T10:30:00+05:30", "2026-03-04T10:30:00+05:30"),
        ("2026-03-04 10:30:00", "2026-03-04T10:30:00"),
        ("2026-03-04T10:30:00+0100", "2026-03-04T10:30:00+01:00"),
        ("2026/03/04", "2026-03-04"),
        ("20260304", "2026-03-04"),
        ("20260304103000", "2026-03-04T10:30:00"),
        ("Wed, 04 Mar 2026 10:30:00 GMT", "2026-03-04T10:30:00Z"),
        ("Wed, 04 Mar 2026 10:30:00 EST", "2026-03-04T10:30:00-05:00"),
        ("Wed, 04 Mar 26 10:30:00 +0200", "2026-03-04T10:30:00+02:00"),
        ("4 March 2026 10:30 GMT+3", "2026-03-04T10:30:00+03:00"),
        (1772620200, "2026-03-04T10:30:00Z"),
        (1772620200.0, "2026-03-04T10:30:00Z"),
        ("1772620200000", "2026-03-04T10:30:00Z"),
        ("March 4th, 2026", "2026-03-04"),
        ("Sept. 4, 2026 at 3:05 p.m.", "2026-09-04T15:05:00"),
        ("04-MAR-26", "2026-03-04"),
        ("25/03/2026", "2026-03-25"),
        ("3/25/2026", "2026-03-25"),
        ("04.04.2026", "2026-04-04"),
        ("None", None),
        (" ", None),
        (None, None),
    ],
)
def test_spellings(value, expected):
    assert read_date(value) == expected


@pytest.mark.parametrize("value", ["03/04/2026", "3.4.26", "03-04-2026 10:30"])
def test_an_ambiguous_date_needs_an_order(value):
    with pytest.raises(UnreadDateError, match="03 April or 04 March"):
        read_date(value)
    assert read_date(value, "dmy").startswith("2026-04-03")
    assert read_date(value, "mdy").startswith("2026-03-04")


def test_the_order_does_not_apply_when_the_year_is_first():
    assert read_date("2026/03/04", "dmy") == "2026-03-04"


@pytest.mark.parametrize(
    "value",
    ["March 2026", "4 March", "Monday", "10:30", "2026", 46085, 0, "2026-02-30", "0001-11-30", "soon"],
)
def test_nothing_is_made_up_for_part_of_a_date(value):
    with pytest.raises(UnreadDateError, match="not a whole date"):
        read_date(value)


@given(st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC)))
def test_every_spelling_of_a_moment_is_that_moment(moment):
    moment = moment.replace(microsecond=0)
    for spelling in (moment, moment.timestamp(), f"{moment:%a, %d %b %Y %T %z}", f"{moment:%B %d, %Y %r}"):
        assert instant(read_date(spelling)) == moment
