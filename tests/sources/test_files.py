"""Finding, unpacking and refusing files."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import tarfile
import zipfile

import pyarrow
import pytest
from hopperd.topics.errors import HopperdError
from hopperd.topics.sources import Reader
from hopperd.topics.sources.files import zstd
from hopperd.topics.sources.streams import MAX_RECORD_BYTES
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

TEXTS = [f"Police arrested {n} men in Port Ansel." for n in range(3)]
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS).encode()
MIB = 2**20


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def as_parquet(texts, **options):
    file = io.BytesIO()
    parquet.write_table(pyarrow.table({"text": texts}), file, **options)
    return file.getvalue()


PACKED = {
    "a.jsonl.gz": gzip.compress(LINES[:60]) + gzip.compress(LINES[60:]),
    "a.jsonl.bz2": bz2.compress(LINES),
    "a.jsonl.xz": lzma.compress(LINES),
    "a.jsonl.zst": zstd.compress(LINES[:60]) + zstd.compress(LINES[60:]),
    "gzipped-unsaid.jsonl": gzip.compress(LINES),
    "gunzipped-by-a-browser.jsonl.gz": LINES,
    "a.zip": zipped({"news/a.jsonl": LINES, "__MACOSX/news/._a.jsonl": b"\0\5", ".DS_Store": b"\0"}),
    "a.tgz": gzip.compress(tarred({f"./{n}.txt": text.encode() for n, text in enumerate(TEXTS)})),
    "nested.tar": tarred({"a.zip": zipped({"a.jsonl.gz": gzip.compress(LINES)})}),
    "a.parquet.gz": gzip.compress(as_parquet(TEXTS)),
}
SAMPLES = PACKED | {
    "a.csv": b'id,text\na,"Two held, ""at last"""\n',
    "a.json": b'[\n {"text": "Two held.", "date": 1772620200}\n]',
    "a.html": b'<html><meta charset="utf-8"><title>Raid</title><article><p>Two held.</p></article></html>',
    "a.rss": b"<rss><channel><item><title>Two &#104;eld</title><link>/a</link></item></channel></rss>",
    "a.sgm": b'<DOC id="a"><HEADLINE>Raid</HEADLINE><TEXT><P>Two &amp; one.</P></TEXT></DOC>',
}


@pytest.mark.parametrize("name", PACKED)
def test_packed_files_read_as_plain_ones(read, name):
    found = read(name, PACKED[name])
    assert (found.texts, found.bad) == (TEXTS, [])


def test_folders_and_globs_are_read_in_name_order(read, tmp_path):
    for name, text in zip(("news/a/1.txt", "news/a/2.txt", "news/b[1].txt"), TEXTS, strict=True):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "news/.DS_Store").write_bytes(b"\0")
    assert read("news").texts == TEXTS
    assert read("news/*/*.txt").texts == TEXTS[:2]
    assert read("news/b[1].txt").texts == TEXTS[2:]


def test_a_missing_file_is_refused_before_any_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("Two held.")
    with pytest.raises(HopperdError, match=r"No file at .*b\.txt"):
        Reader([tmp_path / "a.txt", tmp_path / "b.txt"])


@pytest.mark.parametrize("name", ["a.jsonl.xz", "a.zip", "a.parquet.gz"])
def test_standard_input_takes_any_format(name):
    program = "from hopperd.topics.sources import Reader\nfor each in Reader('-'): print(each.document.text)"
    done = subprocess.run(
        [sys.executable, "-c", program], input=PACKED[name], capture_output=True, check=True
    )
    assert done.stdout.decode().splitlines() == TEXTS


@pytest.mark.parametrize(
    "text",
    ["[Reuters] Two held.\r\n", "Body, car found\n\nMore.", "{sic} Two held", "<3 dead"],
)
def test_plain_text_is_one_unchanged_document(read, text):
    (document,) = read("story.txt", text).documents
    assert (document.text, document.meta) == (text, {"file": "story.txt"})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "empty"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<workbook/>"}), "CSV"),
        ("a.xml", b"<catalogue><item>Two held.</item></catalogue>", "not RSS"),
        ("a.txt", "Two held.".encode("utf-16-le"), "--encoding"),
        ("a.zip", PACKED["a.zip"][:-30], "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(read, name, content, cause):
    found = read(name, content)
    assert not found.documents
    assert cause in found.bad[0].detail


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
@pytest.mark.parametrize(
    ("opening", "record"),
    [("", '{"text": "%s"}'), ("[", '{"text": "%s"},'), ("text\n", "%s"), ("", "<DOC>%s</DOC>")],
)
def test_a_truncated_file_keeps_its_good_records_and_reports_its_end(read, compress, opening, record):
    texts = [f"Story {n**7} was filed." for n in range(400)]
    packed = compress((opening + "".join(record % text + "\n" for text in texts)).encode())
    found = read("news.gz", packed[: len(packed) * 3 // 4])
    assert len(found.texts) > 250
    assert found.texts == texts[: len(found.texts)]
    (bad,) = found.bad
    assert bad.place.endswith(f"news.gz:{len(found.texts) + opening.count(chr(10))}")
    assert "cut short" in bad.detail


def test_a_bad_member_does_not_stop_its_archive(read):
    found = read("a.zip", zipped({"a.jsonl.gz": b"\x1f\x8b broken", "b.csv": "x,y\n1,2", "c.jsonl": LINES}))
    assert (found.texts, len(found.bad)) == (TEXTS, 2)


def test_a_tar_that_is_cut_between_members_says_so(read):
    found = read("a.tar", tarred({"a.jsonl": LINES, "b.jsonl": LINES})[:1100])
    assert (found.texts, len(found.bad)) == (TEXTS, 1)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 999), st.integers(0, 999), st.binary(max_size=2))
def test_damage_anywhere_is_reported_in_one_line_and_never_raised(read, name, start, length, patch):
    start %= len(SAMPLES[name])
    found = read(name, SAMPLES[name][:start] + patch + SAMPLES[name][start + length :])
    assert all("\n" not in each.detail for each in found.bad)
    assert all(text.strip() for text in found.texts)


def test_a_line_over_the_limit_costs_only_itself(read):
    found = read("a.jsonl", b'{"text": "' + b"a" * MAX_RECORD_BYTES + b'"}\n' + LINES)
    assert found.texts == TEXTS
    assert [each.reason for each in found.bad] == ["too_large"]
    assert found.entries[0].place.endswith(":2")


def test_a_file_of_nothing_but_bad_records_is_given_up(read):
    found = read("a.jsonl", "garbage\n" * 5000)
    assert len(found.bad) == 1001
    assert "reading stopped" in found.bad[-1].detail


def laughs(root):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<?xml version="1.0"?>\n<!DOCTYPE x [\n<!ENTITY e0 "ha">{entities}]>\n{root}'


def gigabyte(compress, unit):
    return compress(unit * (8 * MIB // len(unit))) * 128


def onion():
    content = LINES
    for _ in range(50):
        content = gzip.compress(content)
    return content


def repeated(text, rows):
    column = pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, rows), [text])
    return as_parquet(
        column,
        compression="zstd",
        store_schema=False,
        dictionary_pagesize_limit=64 * MIB,
        write_statistics=False,
    )


FEED = "<rss><channel><item><title>&e10;</title></item></channel></rss>"
BOMBS = {
    "zeros.jsonl.gz": lambda: gigabyte(gzip.compress, b"\0"),
    "blank-lines.jsonl.zst": lambda: gigabyte(zstd.compress, b"\n"),
    "empty-rows.csv.zst": lambda: zstd.compress(b"text,id\n") + gigabyte(zstd.compress, b",\n"),
    "one-string.json.zst": lambda: zstd.compress(b'[{"text": "') + gigabyte(zstd.compress, b"a"),
    "words.txt.zst": lambda: gigabyte(zstd.compress, b"ha "),
    "members.zip": lambda: zipped({f"{n}.jsonl.zst": gigabyte(zstd.compress, b" ") for n in range(9)}),
    "bzip2.zip": lambda: zipped({"a.txt": bytes(48 * MIB)}, zipfile.ZIP_BZIP2),
    "onion.gz": onion,
    "cell.parquet": lambda: as_parquet(["a" * 64 * MIB], compression="zstd"),
    "one-value-in-every-row.parquet": lambda: repeated("a" * 20 * MIB, 1_000_000),
    "laughs.xml": lambda: laughs(FEED).encode(),
    "laughs.rss": lambda: laughs(FEED).replace("?>", ' encoding="utf-16"?>').encode("utf-16"),
    "laughs.sgm": lambda: laughs("<DOC><TEXT>&e10;</TEXT></DOC>").encode(),
}
UNDER_A_MEMORY_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
from hopperd.topics.sources import Reader
for path in sys.argv[1:]:
    reader = Reader([path])
    *_, last = items = list(reader)
    print(path, {type(item).__name__ for item in items}, last.detail, sep="\\t")
"""


def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    for name, make in BOMBS.items():
        (tmp_path / name).write_bytes(make())
    command = [sys.executable, "-c", UNDER_A_MEMORY_CAP, *BOMBS]
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=one_thread, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) == len(BOMBS)
    for line in done.stdout.splitlines():
        _, kinds, detail = line.split("\t")
        assert kinds == "{'BadRecord'}", line
        assert any(cause in detail for cause in ("archive bomb", "over the limit", "declares entities")), line
