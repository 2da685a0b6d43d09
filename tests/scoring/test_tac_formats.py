import pytest
from hopperd.extractors.tac.eal import read_eal, write_eal
from hopperd.extractors.tac.tbf import format_tbf, read_tbf
from hopperd.extractors.textfiles import Lines
from hopperd.topics.errors import HopperdError

MENTION = "s\td\tE1\t0,4\tshot\tConflict_Attack\tActual"


def test_tbf_ends_are_exclusive_and_singletons_unlisted(record):
    assert format_tbf(record).splitlines() == [
        "#BeginOfDocument a1",
        "hopperd\ta1\tE1\t7,15\tarrested\tJustice_Arrest-Jail\tActual",
        "hopperd\ta1\tE2\t39,46\tarrests\tJustice_Arrest-Jail\tActual",
        "hopperd\ta1\tE3\t63,67\tkill\tLife_Die\tGeneric",
        "@Coreference\tR1\tE1,E2",
        "#EndOfDocument",
    ]


def test_eal_ends_are_inclusive_and_generic_events_unlinked(record, tmp_path):
    write_eal(tmp_path, record)
    rows = (tmp_path / "arguments" / "a1").read_text().splitlines()
    assert len(rows) == 4
    assert rows[1] == "2\ta1\tJustice.Arrest-Jail\tPerson\ttwo men\t16-23\t7-14\t21-23\tNIL\tActual\t0.5000"
    assert (tmp_path / "linking" / "a1").read_text() == "1\t1 2 3\n"


def test_offsets_can_count_in_the_original_file(record, tmp_path):
    def locate(span):
        return span[0] + 100, span[1] + 100

    write_eal(tmp_path, record, locate)
    assert "\t107,115\t" in format_tbf(record, locate)
    assert "\t100-105\t107-114\t100-105\t" in (tmp_path / "arguments" / "a1").read_text()


@pytest.mark.parametrize("name", ["../../escape", "..", "https://news.example/a?b=c", "é" * 300])
def test_any_id_stays_in_the_folder_and_is_read_back(record, tmp_path, name):
    record.id = name
    write_eal(tmp_path / "out", record)
    assert [path.parent.name for path in sorted(tmp_path.rglob("*")) if path.is_file()] == [
        "arguments",
        "linking",
    ]
    assert [document.id for document in read_eal(tmp_path / "out")] == [name]


def test_tbf_is_read_as_others_write_it(tmp_path):
    lines = [
        "\ufeff# run 1",
        "#BeginOfDocument d",
        "",
        "s\td\tE1\t0,4;10,13\tlaid off\tA_B\tNOT_ANNOTATED\t0.9",
    ]
    (tmp_path / "x").write_bytes("\r\n".join([*lines, "@After\tR1\tE1,E1", "#EndOfDocument"]).encode())
    [[mention]] = [document.events for document in read_tbf(Lines(tmp_path / "x"))]
    assert (mention.pieces, mention.type, mention.realis) == ([(0, 4), (10, 13)], "A.B", None)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (MENTION.replace("\t", " "), "line 2: expected 7 tab-separated columns"),
        (MENTION.replace("0,4", "t1,t2"), "line 2: 't1,t2' is not a span"),
        (f"{MENTION}\n{MENTION}", "line 3: mention E1 comes twice"),
        (f"{MENTION}\n@Coreference\tR1\tE1,E9\n#EndOfDocument", "line 3: the document has no mention 'E9'"),
        (MENTION, "ends inside document d"),
    ],
)
def test_a_fault_in_tbf_names_its_place(tmp_path, body, message):
    (tmp_path / "x").write_text(f"#BeginOfDocument d\n{body}\n")
    with pytest.raises(HopperdError, match=message):
        list(read_tbf(Lines(tmp_path / "x")))


@pytest.mark.parametrize(
    ("part", "line", "message"),
    [
        ("arguments", "9\ta1", "line 5: expected 11"),
        ("linking", "2\t9", "line 2: the document has no response"),
    ],
)
def test_a_fault_in_eal_names_its_place(record, tmp_path, part, line, message):
    write_eal(tmp_path, record)
    with (tmp_path / part / "a1").open("a") as file:
        file.write(line)
    with pytest.raises(HopperdError, match=message):
        list(read_eal(tmp_path))
