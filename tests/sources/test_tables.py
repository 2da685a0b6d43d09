"""JSON, CSV and Parquet."""

import csv
import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

FIRST, SECOND = "Police arrested two men, a spokesman said.", 'Zoë Marsh said "no" and resigned.'
ROWS = [{"id": "a", "date": "2026-03-25", "text": FIRST}, {"id": "b", "date": "2026-03-26", "text": SECOND}]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


def as_csv(rows=ROWS, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return file.getvalue()


def as_parquet(columns):
    file = io.BytesIO()
    parquet.write_table(pyarrow.table(columns), file)
    return file.getvalue()


SAME = {
    "lines.jsonl": "\n".join(LINES),
    "windows.jsonl": "\ufeff" + "\r\n \r\n".join(LINES) + "\r\n\r\n",
    "lines.json": "\n".join(LINES),
    "array.jsonl": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2, ensure_ascii=False),
    "objects.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "envelope.json": json.dumps({"status": "ok", "articles": ROWS}),
    "deep-envelope.json": json.dumps({"response": {"docs": ROWS}}, indent=1),
    "json-without-extension": "\n".join(LINES),
    "plain.csv": as_csv(),
    "EXCEL.CSV": "\ufeffsep=;\r\n" + as_csv(delimiter=";") + ";;\r\n;;\r\n",
    "titled.csv": "Articles, exported today\r\nArticle\r\n\r\n" + as_csv(),
    "mac.csv": as_csv(lineterminator="\r"),
    "spaced.csv": as_csv(quoting=csv.QUOTE_ALL, lineterminator=" \n").replace('","', '", "'),
    "shouted.csv": as_csv().replace("id,date,text", "ID,Published Date ,BODY"),
    "joined.csv": as_csv(ROWS[:1]) + as_csv(ROWS[1:]),
    "tabs.tsv": as_csv(delimiter="\t"),
    "csv-without-extension": as_csv(),
    "table.parquet": as_parquet({name: [row[name] for row in ROWS] for name in ROWS[0]}),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_documents(read, name):
    found = read(name, SAME[name])
    assert [{"id": d.id, "date": d.date, "text": d.text} for d in found.documents] == ROWS
    assert not found.bad
    assert not any(document.meta for document in found.documents)


@pytest.mark.parametrize(
    "names",
    [
        ("maintext", "title", "date_publish", "url", "source_domain"),
        ("Content", "Headline", "Published", "Link", "Publication"),
        ("ARTICLE", "TITLE", "PUBLISHED_DATE", "URL", "DOMAIN"),
        ("event_text", "title", "publishedAt", "url", "source"),
    ],
)
def test_usual_column_names_work_untold(read, names):
    row = dict(zip(names, (FIRST, "Raid", "25 March 2026", "https://news.example/a", "Courier"), strict=True))
    (document,) = read("news.csv", as_csv([row | {"Desk": "crime"}])).documents
    assert (document.text, document.date, document.meta) == (
        f"Raid\n\n{FIRST}",
        "2026-03-25",
        {"Desk": "crime"},
    )
    assert (document.url, document.source) == ("https://news.example/a", "Courier")


def test_none_is_no_value(read):
    row = {"text": "None", "maintext": FIRST, "title": "None", "date_publish": "None", "url": "None"}
    found = read("news.jsonl", json.dumps(row))
    (document,) = found.documents
    assert (document.text, document.date, document.url, found.notices) == (FIRST, None, None, [])


@pytest.mark.parametrize("name", ["news.csv", "news.jsonl"])
def test_field_names_any_other_column(read, name):
    row = {"Story": FIRST, "note": "a teaser"}
    content = as_csv([row]) if name.endswith("csv") else json.dumps(row)
    (bad,) = read(name, content).bad
    assert "['Story', 'note']" in bad.detail
    assert "--field text=COLUMN" in bad.detail
    assert read(name, fields={"text": "story"}).texts == [FIRST]


def test_a_column_that_field_passes_over_stays_in_meta(read):
    (document,) = read("a.csv", "text,story\nteaser,Two held.", fields={"text": "story"}).documents
    assert (document.text, document.meta) == ("Two held.", {"original_text": "teaser"})


def test_files_that_both_number_their_rows_do_not_overwrite_each_other(read):
    one = read("one.csv", "id,text\n1,Same lead story.\n2,Two held.\n3,Ferry sinks.\n")
    other = read("other.csv", "id,text\n1,Same lead story.\n2,Mayor quits.\n3,Bank fails.\n")
    assert len({document.id for document in one.documents + other.documents}) == 5
    assert [document.meta for document in one.documents] == [{"original_id": n} for n in "123"]
    assert len(one.notices) == 1
    assert [document.id for document in read("one.csv", keep_ids=True).documents] == ["1", "2", "3"]


def test_numbered_rows_with_one_address_are_versions_of_one_story(read):
    found = read("a.csv", "id,url,text\n1,https://news.example/a,3 dead\n2,https://news.example/a,7 dead\n")
    assert found.documents[0].id == found.documents[1].id


def test_labelled_records_keep_their_ids_for_scoring(read):
    assert read("gold.jsonl", json.dumps({"id": "1", "text": FIRST, "events": []})).documents[0].id == "1"


def test_an_ambiguous_date_is_reported_with_its_line(read):
    found = read("news.csv", "text,date\nTwo held.,03/04/2026\n")
    assert found.documents[0].date is None
    assert found.notices[0].place.endswith("news.csv:2")
    assert "--date-order" in found.notices[0].detail
    assert read("news.csv", date_order="dmy").documents[0].date == "2026-04-03"


def test_bad_json_lines_are_reported_and_the_rest_go_on(read):
    bad = [b'{"text": "bad \\x escape"}', b'{"text": "caf\xe9"}', b"[1]", b'{"text": ""}']
    lines = [LINES[0].encode(), *bad, b'{"text": "Half \\ud83d"}', LINES[1].encode()]
    found = read("news.jsonl", b"\n".join(lines))
    assert found.texts == [FIRST, "Half \ufffd", SECOND]
    reported = [(each.place[-2:], each.reason) for each in found.bad]
    assert reported == [(":2", "not_json"), (":3", "unreadable"), (":4", "not_json"), (":5", "no_text")]
    assert found.bad[0].raw == bad[0]


@pytest.mark.parametrize("cut", [2, 20])
def test_a_json_array_that_is_cut_short_keeps_its_whole_records(read, cut):
    found = read("news.json", json.dumps(ROWS, indent=1)[:-cut])
    assert found.texts == ([FIRST, SECOND] if cut == 2 else [FIRST])
    assert len(found.bad) == 1


def test_a_json_array_is_read_across_buffers_with_line_numbers(read):
    found = read("news.json", json.dumps([{"text": f"{n} {FIRST * 20}"} for n in range(300)], indent=1))
    assert found.texts == [f"{n} {FIRST * 20}" for n in range(300)]
    assert found.entries[-1].place.endswith(f":{2 + 3 * 299}")


def test_a_bad_csv_row_costs_only_itself(read):
    rows = [
        "id,text",
        'a,"Two\nlines."',
        'b,"Never closed',
        "c,Plain.",
        'd,"Quoted."',
        "e,Bare, comma",
        "f,End.",
    ]
    found = read("news.csv", "\n".join(rows))
    assert [document.id for document in found.documents] == ["a", "c", "d", "f"]
    assert [each.place[-2:] for each in found.bad] == [":4", ":7"]


def test_a_row_with_an_empty_text_cell_is_not_blamed_on_the_header(read):
    (bad,) = read("news.csv", "id,text\na,\n").bad
    assert bad.detail.startswith("The record has no text")


def test_tsv_without_quoting_keeps_its_quotation_marks(read):
    texts = ['"We won," she said.', '"An open quote', "Plain."]
    assert read("news.tsv", "text\tdesk\n" + "".join(f"{text}\tcity\n" for text in texts)).texts == texts


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["plain.csv", "lines.jsonl", "indented.json"])
def test_another_encoding_is_named_and_never_misread(read, name, encoding):
    found = read(name, SAME[name].encode(encoding))
    assert set(found.texts) <= {FIRST}
    assert "--encoding" in found.bad[0].detail
    assert read(name, encoding=encoding).texts == [FIRST, SECOND]


def test_parquet_types_become_json(read):
    moment = datetime(2026, 3, 25, 10, 30, tzinfo=UTC)
    nanoseconds = pyarrow.array([int(moment.timestamp()) * 10**9 + 1], pyarrow.timestamp("ns", "UTC"))
    columns = {"Body": [FIRST], "published": nanoseconds, "score": [Decimal("1.5")], "tags": [["crime"]]}
    (document,) = read("news.parquet", as_parquet(columns)).documents
    assert (document.date, document.meta) == ("2026-03-25T10:30:00Z", {"score": "1.5", "tags": ["crime"]})


def test_a_damaged_parquet_file_is_reported(read):
    assert [each.reason for each in read("news.parquet", SAME["table.parquet"][:-20]).bad] == ["unreadable"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('ab ,;"\t\r\n|é🚨'), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(read, middles, separator):
    rows = [{"desk": "city", "text": f"A{middle}z"} for middle in middles]
    assert read("news.csv", as_csv(rows, delimiter=separator)).texts == [row["text"] for row in rows]
