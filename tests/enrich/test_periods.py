import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def written(period):
    return period and f"{period.precision} {period.start}" + f" {period.end}" * (period.start != period.end)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("on [Monday]", "day 2026-03-02"),
        ("[Wednesday]", "day 2026-03-04"),
        ("on [Thursday night]", "day 2026-02-26"),
        ("last [Wednesday]", "day 2026-02-25"),
        ("[yesterday]", "day 2026-03-03"),
        ("[this morning]", "day 2026-03-04"),
        ("before [3 p.m. on Monday]", "day 2026-03-02"),
        ("on [March 3]", "day 2026-03-03"),
        ("on [Dec. 12]", "day 2025-12-12"),
        ("on [12 December]", "day 2025-12-12"),
        ("on [March 3], 2019", "day 2019-03-03"),
        ("on [Feb. 29]", "day 2024-02-29"),
        ("on [Christmas Eve]", "day 2025-12-24"),
        ("[three days ago]", "day 2026-03-01"),
        ("after [Monday]'s vote", "day 2026-03-02"),
        ("over the [weekend]", "weekend 2026-02-28 2026-03-01"),
        ("[last week]", "week 2026-02-23 2026-03-01"),
        ("[last month]", "month 2026-02-01 2026-02-28"),
        ("in [March]", "month 2026-03-01 2026-03-31"),
        ("[last March]", "month 2025-03-01 2025-03-31"),
        ("in [May last year]", "month 2025-05-01 2025-05-31"),
        ("[last summer]", "season 2025-06-01 2025-08-31"),
        ("[two years ago]", "year 2024-01-01 2024-12-31"),
        ("in the [1990s]", "decade 1990-01-01 1999-12-31"),
        ("[between 2011 and 2013]", "range 2011-01-01 2013-12-31"),
        ("on [Jan. 3 to 5]", "range 2026-01-03 2026-01-05"),
        ("since [January]", "range 2026-01-01 2026-03-04"),
        ("in the [past ten days]", "range 2026-02-22 2026-03-04"),
        ("[recently]", None),
        ("[two days later]", None),
        ("for [three years]", None),
        ("before [Monday]", None),
        ("every [Monday]", None),
        ("on [Feb. 30, 2020]", None),
        ("[99999 years ago]", None),
        ("in the [Sept. 11] attacks", None),
    ],
)
def test_what_happened_is_dated_backwards(resolved, words, expected):
    assert written(resolved(f"Police arrested him {words}.", "Time").date) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("He will be sentenced on [Monday].", "day 2026-03-09"),
        ("The trial is set for [January].", "month 2027-01-01 2027-01-31"),
        ("They will meet on [March 20].", "day 2026-03-20"),
        ("They will meet [this weekend].", "weekend 2026-03-07 2026-03-08"),
        ("They will meet [next week].", "week 2026-03-09 2026-03-15"),
        ("He was not arrested on [Monday].", "day 2026-03-02"),
    ],
)
def test_the_verb_dates_what_has_not_happened(resolved, sentence, expected):
    assert written(resolved(sentence, "Time", realis="Other").date) == expected


def test_a_day_that_may_belong_to_a_future_verb_is_left_open(resolved):
    assert resolved("They will charge him with the murder on [Friday].", "Time").date is None
    assert resolved("They will charge him with [Friday]'s murder.", "Time").date.start == "2026-02-27"


def test_an_undated_document_gets_only_absolute_dates(resolved):
    assert resolved("He died on [Monday].", "Time", date=None).date is None
    assert resolved("He died on [March 3].", "Time", date=None).date is None
    assert resolved("He died on [March 3, 2019].", "Time", date=None).date.start == "2019-03-03"


def test_today_is_the_publishers_day(resolved):
    assert resolved("He died [today].", "Time", date="2026-03-04T23:30:00-08:00").date.start == "2026-03-04"


def test_an_update_may_report_the_next_day(resolved):
    assert resolved("He died [Thursday].", "Time", updated="2026-03-05T09:00:00Z").date.start == "2026-03-05"


def test_a_year_given_once_holds_for_that_day(resolved):
    text = "The mill burned on June 5, 2011.\n\nNobody forgot the [June 5] fire."
    assert resolved(text, "Time").date.start == "2011-06-05"


@settings(max_examples=40)
@given(st.dates(datetime.date(1700, 1, 1), datetime.date(2200, 1, 1)), st.integers(0, 6), st.booleans())
def test_a_weekday_is_within_a_week_on_the_side_of_its_tense(resolved, today, days, is_past):
    day = today + datetime.timedelta(days=-days if is_past else days)
    sentence = f"They {'met' if is_past else 'will meet'} on [{day:%A}]."
    found = resolved(sentence, "Time", date=today.isoformat(), realis="Actual" if is_past else "Other")
    assert found.date.start == day.isoformat()
