import pytest
from hopperd.extractors.enrich.numbers import read_number
from hopperd.topics.records import Quantity
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("[$4.2 billion]", (4_200_000_000, "exact", "USD")),
        ("[£1.1m] ($1.4m)", (1_100_000, "exact", "GBP")),
        ("more than [$21,546.94]", (21_546.94, "at_least", "USD")),
        ("[up to 9.5m euros]", (9_500_000, "at_most", "EUR")),
        ("[nearly A$3bn]", (3_000_000_000, "about", "AUD")),
        ("[two million Canadian dollars]", (2_000_000, "exact", "CAD")),
        ("[half a million pounds]", (500_000, "exact", "GBP")),
        ("[$5 to $10 million]", (5_000_000, "at_least", "USD")),
        ("[$500] to 3,000 families", (500, "exact", "USD")),
        ("[$5 million] to 300 families", (5_000_000, "exact", "USD")),
        ("[$5] million", (5_000_000, "exact", "USD")),
        ("[40 pesos]", (40, "exact", None)),
        ("[40 pesos] in Chile", (40, "exact", "CLP")),
        ("[millions of dollars]", None),
        ("[700 pounds] of rice", None),
        ("[30%]", None),
    ],
)
def test_sums_of_money(resolved, words, expected):
    money = resolved(f"The firm paid {words}.", "Money").money
    assert (money and (money.value, money.bound, money.currency)) == expected


def test_a_bare_dollar_is_the_publishers(resolved):
    assert resolved("It paid [$5].", "Money", url="https://news.example.ca/a").money.currency == "CAD"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("at least 12 [people]", (12, "at_least")),
        ("thirty-three elderly [patients]", (33, "exact")),
        ("about two dozen [others]", (24, "about")),
        ("[1,200]", (1200, "exact")),
        ("10 to 15 [people]", (10, "at_least")),
        ("three of the [guards]", (3, "exact")),
        ("a 17-year-old [boy]", (1, "exact")),
        ("[Dana Marwick], 44", (1, "exact")),
        ("[nobody]", (0, "exact")),
        ("dozens of [people]", None),
        ("17-year-old [twins]", None),
        ("a [family]", None),
        ("40 percent of the [residents]", None),
    ],
)
def test_counts_of_victims(resolved, words, expected):
    count = resolved(f"The fire killed {words}.", "Victim").count
    assert (count and (count.value, count.bound)) == expected


@pytest.mark.parametrize(
    ("text", "value", "bound"),
    [
        ("It {killed} 12 [people] and two [guards].", 14, "exact"),
        ("It {killed} a [cook], two [guards] and a [driver].", 4, "exact"),
        ("It {killed} 12 [people], including two [guards].", 12, "exact"),
        ("It {killed} 12 [people], [two] of them guards.", 12, "exact"),
        ("It {killed} a [guard], [Dana Marwick].", 1, "exact"),
        ("It {killed} two [people], [Dana Marwick] and [Tom Roe].", 2, "exact"),
        ("It {killed} several [cooks] and two [guards].", 2, "at_least"),
        ("It has infected 900 [people] and {killed} [12].", 12, "exact"),
        ("It {killed} 12 [people].\nTwo [guards] {died} in it.\nThe [12] {died} at once.", 12, "exact"),
    ],
)
def test_a_toll_counts_nobody_twice(hoppers, text, value, bound):
    assert hoppers(text, "Victim")[0].killed == Quantity(value=value, bound=bound)


def test_the_injured_are_not_among_the_dead(hoppers):
    death, injury = hoppers(
        "Three [workers] were {killed} and 14 [people] were {Life.Injure:injured}.", "Victim"
    )
    assert (death.killed.value, death.injured, injury.killed, injury.injured.value) == (3, None, None, 14)


def test_a_threat_has_no_toll(hoppers):
    (threat,) = hoppers("He threatened to {kill} ten [people].", "Victim", realis="Other")
    assert (threat.killed, threat.arguments[0].count.value) == (None, 10)


@given(st.integers(0, 10**8))
def test_digits_and_scales_are_read_exactly(number):
    assert read_number(f"{number:,}") == number
    assert read_number(f"{number // 1000}.{number % 1000:03} million") == number * 1000
