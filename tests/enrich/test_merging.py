import time

import msgspec
import pytest
from hopperd.topics.records import Hopper
from hypothesis import given, settings
from hypothesis import strategies as st

ROLES = ("Time", "Place", "Money", "Victim", "Person")
VOCABULARY = (
    "last next Monday March 3 31 2019 0 0000 ago years since between and to of the a $ £ 1,000 4.2 million "
    "half - , . ( ) \" “ 's he him I Mr. Dana Marwick Jr. Will ? in Paris Texas here no İ ٣ ² \n"
)


def test_mentions_of_one_event_share_their_arguments(hoppers):
    (arrest,) = hoppers(
        "Police {J:arrested} [Dana Marwick] in [Place:England] [Time:this week].\n"
        "[She] was {J:held} in [Place:Leeds] on [Time:Monday].\n"
        "[Marwick] was {J:seized} on [Time:March 2]."
    )
    assert [each.name for each in arrest.arguments if each.role == "Person"] == ["Dana Marwick"]
    assert sum(each.role == "Time" for each in arrest.arguments) == 2
    assert (arrest.date.start, arrest.date.end, arrest.place.name) == ("2026-03-02", "2026-03-02", "Leeds")
    assert arrest.confidence == max(mention.confidence for mention in arrest.mentions) == 0.52
    assert arrest.mentions[1].sentence == "She was held in Leeds on Monday."


def test_a_pronoun_stays_only_where_nothing_says_more(hoppers):
    (both,) = hoppers("Police {J:arrested} two [men].\n[They] were {J:held}.")
    (alone,) = hoppers("[They] were {J:held}.")
    assert [[each.name for each in hopper.arguments] for hopper in (both, alone)] == [["men"], ["They"]]


def test_a_headlines_bare_number_gives_way_to_its_noun(hoppers):
    (deaths,) = hoppers("Fire {kills} [12]\nA fire {killed} 12 [people].", "Victim")
    assert [each.text for each in deaths.arguments] == ["people"]


def test_a_long_sentence_is_cut_around_its_trigger(hoppers):
    (hopper,) = hoppers("so " * 500 + "he {died} " + "so " * 500)
    sentence = hopper.mentions[0].sentence
    assert len(sentence) <= 402
    assert sentence[0] == sentence[-1] == "…" and "he died" in sentence


@pytest.mark.parametrize("parse", ["fast"], indirect=True)
@settings(max_examples=400)
@given(
    st.lists(
        st.lists(st.sampled_from(VOCABULARY.split(" ")), max_size=6).map(" ".join), min_size=3, max_size=3
    ),
    st.sampled_from([None, "2024-02-29", "1600-01-01", "9999-12-31"]),
)
def test_any_words_give_a_valid_record(hoppers, parts, date):
    before, inside, after = parts
    inside = " ".join(inside.split()) or "x"
    for role in ROLES:
        found = hoppers(f"{before} [{role}:{inside}] {after}", date=date)
        assert msgspec.json.decode(msgspec.json.encode(found), type=list[Hopper]) == found
        assert found[0].arguments[0].name
        assert not found[0].date or found[0].date.start <= found[0].date.end


@pytest.mark.parametrize("parse", ["fast"], indirect=True)
@pytest.mark.parametrize("ending", [".\n", ", "])
def test_time_grows_with_the_text(hoppers, ending):
    def seconds(lines):
        line = "Mary Roe{} said [she] paid [Money:$5] to 12 [Victim:people] in [Place:Paris] on [Time:Monday]"
        text = "".join(line.format(number) + ending for number in range(lines))
        started = time.process_time()
        hoppers(text + "and {died}")
        return time.process_time() - started

    seconds(1)
    assert seconds(1000) < 30 * seconds(100)
