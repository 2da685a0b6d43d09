import textwrap

import pytest
from hopperd.extractors.preprocess.blocks import MAX_BLOCK, split_blocks
from hopperd.extractors.preprocess.casing import restore_case
from hopperd.extractors.preprocess.learn_casing import learn_forms
from hypothesis import given, settings
from hypothesis import strategies as st

STORY = (
    "Police in Leeds arrested Ann Marie Lee, an anti-government organiser, on Monday after the Northern "
    "Transport Agency said that Mr. Okafor, its chief, had been shot. She was charged at York Crown Court, "
    "her lawyer told The Northern Courier on Tuesday."
)


def plain(text):
    return restore_case([block.text for block in split_blocks(text)])


@pytest.mark.parametrize(
    ("headline", "ordinary"),
    [
        ("REBELS SEIZE BORDER TOWN, 12 KILLED", "Rebels seize border town, 12 killed"),
        ("Acme Fires Chief", "Acme fires chief"),
        ("12 KILLED IN BLAST", "12 killed in blast"),
        ("Man Shot Dead By Police In New York", "Man shot dead by police in New York"),
        ("FBI ARRESTS TWO NEAR WHITE HOUSE", "FBI arrests two near White House"),
        ("US WON'T SEND TROOPS TO SYRIA. U.N. IS TOLD", "US won't send troops to Syria. U.N. is told"),
        ("NATO Chief Meets Zorvik", "NATO chief meets Zorvik"),
        ("CAIRO (Wire) - Gunmen killed two men.", "Cairo (Wire) - Gunmen killed two men."),
    ],
)
def test_headlines_get_their_ordinary_case(headline, ordinary):
    assert plain(headline) == [ordinary]


@pytest.mark.parametrize("text", [STORY, "Ann Lee met Omar Haddad in Paris.", "The FBI and NATO said so."])
def test_ordinary_sentences_keep_their_case(text):
    assert plain(text) == [text]


def test_the_body_tells_a_name_from_a_word():
    assert plain("POLICE ARREST STORM")[0] == "Police arrest storm"
    assert plain("POLICE ARREST STORM\n\nOfficers held Ann Storm on Monday.")[0] == "Police arrest Storm"
    assert plain("POLICE RAID ZOVA\n\nOfficers searched the ZOVA offices.")[0] == "Police raid ZOVA"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", range(30, 101, 5))
def test_hard_wrapping_changes_nothing(width, newline):
    assert plain(newline.join(textwrap.wrap(STORY, width))) == [STORY]


@pytest.mark.parametrize(
    "text", ["Police arrested two\nmen in Leeds.", "Police arrested\nAnn Lee in Leeds on Monday night."]
)
def test_a_short_line_can_be_half_a_sentence(text):
    assert plain(text) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "text",
    [
        "Acme Fires Chief\nAcme Corp. fired its chief executive on Monday.",
        "REBELS SEIZE BORDER TOWN, 12 KILLED\r\nFighters took the town.",
        "Minister sworn in\nThe new minister took office on Monday.",
        "Floods hit the north\nPolice said two died.",
        "Gunman arrested\nA gunman was arrested in Leeds.",
        f"Organiser held after shooting\n{STORY}",
        "the first half\n \t\nthe second half",
    ],
)
def test_a_headline_or_a_blank_line_ends_a_block(text):
    assert len(plain(text)) == 2


def test_typography_becomes_plain():
    assert plain("\ufeff“We  didn’t\u00a0at\u00adtack the cafe\u0301,” he said") == [
        '"We didn\'t attack the café," he said'
    ]


def test_a_long_paragraph_is_cut_between_sentences():
    blocks = plain(" ".join([STORY] * 40))
    assert len(blocks) > 1
    assert all(len(block) <= MAX_BLOCK and block.endswith(("shot.", "Tuesday.")) for block in blocks[:-1])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("aB İßǅ.-'\n\r\t\u0301\u200d\u00a0🔥’") | st.characters()))
def test_blocks_are_tidy_and_keep_their_length(text):
    blocks = split_blocks(text)
    for block, recased in zip(blocks, plain(text), strict=True):
        assert len(recased) == len(block.text) <= len(block.starts)
        assert block.text == " ".join(block.text.split()) != ""


def test_learning_tells_words_from_names():
    news = ["He painted the white wall of the White House, and Leeds was told."] * 4
    forms = learn_forms([*news, "Wall Painted In Leeds"])
    assert {"white", "wall", "Leeds", "White House"} <= set(forms)
    assert not {"White", "Wall"} & set(forms)
