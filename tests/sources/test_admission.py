import json
from datetime import date

import msgspec
import pytest
from hopperd.topics import admission
from hopperd.topics.errors import RejectedDocumentError
from hypothesis import given
from hypothesis import strategies as st

TEXT = "Police arrested two men in Port Ansel on Monday."


def admit(raw, limit=200_000):
    return admission.admit(raw, max_text_bytes=limit)


def test_text_is_unchanged_and_own_fields_come_through():
    fields = {"id": "a1", "date": "2026-03-03", "url": "https://news.example/a", "source": "Courier"}
    raw = fields | {"text": f" 🚨 {TEXT}\r\n", "meta": {"desk": ["crime"]}}
    assert msgspec.to_builtins(admit(json.dumps(raw).encode())) == raw


def test_a_missing_id_comes_from_the_url_or_else_the_text():
    url = "https://news.example/a"
    assert admit({"text": TEXT, "url": url}).id == admit({"text": "Seven are dead.", "url": url}).id
    assert admit({"text": TEXT}).id != admit({"text": "Seven are dead."}).id
    assert admit({"text": TEXT, "url": "#"}).id == admit({"text": TEXT}).id


def test_derived_ids_never_change():
    assert admission.derive_id("abc") == "ba7816bf8f01cfea4141"


def test_a_derived_id_does_not_depend_on_how_the_text_was_saved():
    assert admit({"text": f"Zoë.\n{TEXT}"}).id == admit({"text": f"Zoe\u0308. \r\n{TEXT}\r\n"}).id


@pytest.mark.parametrize("id", [17, 17.0, "17"])
def test_a_number_is_an_id(id):
    assert admit({"id": id, "text": TEXT}).id == "17"


@pytest.mark.parametrize("title", ["Two held", "Police arrested two men"])
def test_a_title_goes_before_the_text(title):
    assert admit({"title": title, "text": TEXT}).text == f"{title}\n\n{TEXT}"


@pytest.mark.parametrize(
    "opening",
    [
        "Mayor's aide held\n",
        "\nMAYOR’S AIDE  HELD.\r\n\r\n",
        "# Mayor's aide held\n",
        "Mayor's aide\nheld\n\n",
    ],
)
@pytest.mark.parametrize("title", ["Mayor's aide held", "Mayor's aide held - Ansel Courier"])
def test_a_title_that_opens_the_text_is_not_counted_twice(title, opening):
    assert admit({"title": title, "text": opening + TEXT}).text == opening + TEXT


def test_other_fields_travel_in_meta_but_labels_do_not():
    labels = {"events": [{"trigger": [7, 15]}], "sentences": [[0, 48]]}
    raw = {"text": TEXT, "desk": "crime", "source": {"name": "Courier"}, "meta": {"day": date(2026, 3, 3)}}
    assert admit(raw | labels).meta == {"desk": "crime", "source": {"name": "Courier"}, "day": "2026-03-03"}
    assert admit({"text": TEXT, "events": ["fair"]}).meta == {"events": ["fair"]}


def test_nan_and_half_an_emoji_do_not_cost_the_story():
    document = admit(b'{"text": "Two men were arrested \\ud83d today.", "date": NaN, "title": NaN}')
    assert (document.text, document.date, document.title) == (
        "Two men were arrested \ufffd today.",
        None,
        None,
    )


def test_an_ambiguous_date_is_kept_aside_and_not_guessed():
    document = admit({"text": TEXT, "date": "03/04/2026"})
    assert (document.date, document.meta) == (None, {"unread_date": "03/04/2026"})


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"Police arrested two men", "not_json"),
        (b"", "not_json"),
        (b'{"text": "bad \\x escape"}', "not_json"),
        (b'{"text": "caf\xe9"}', "not_json"),
        (b'["text"]', "not_json"),
        pytest.param(b"[" * 100_000, "not_json", id="deep"),
        pytest.param(b'{"text": "Hi", "meta": ' + b"[" * 99 + b"]" * 99 + b"}", "bad_field", id="deep meta"),
        (b'{"text": "Hi", "id": {}}', "bad_field"),
        (b'{"title": "Two held"}', "no_text"),
        (b'{"text": " \\n"}', "no_text"),
        (b'{"text": 7}', "no_text"),
    ],
)
def test_rejections_have_a_reason_and_one_line(raw, reason):
    with pytest.raises(RejectedDocumentError) as caught:
        admit(raw)
    assert caught.value.reason == reason
    assert "\n" not in caught.value.detail


def test_the_limit_counts_bytes_with_the_title():
    raw = {"title": "Café", "text": TEXT}
    size = len(TEXT) + 7
    assert admit(msgspec.json.encode(admit(raw, size)), size).title == "Café"
    with pytest.raises(RejectedDocumentError, match=f"{size} bytes"):
        admit(raw, size - 1)


@pytest.mark.parametrize(
    "text",
    [
        "Die Polizei sucht die Täter.",
        "DIE POLIZEI SUCHT DIE TÄTER",
        "Drei Tote bei Brand in Köln",
        "La police recherche les auteurs.",
        "La policía detuvo a dos hombres.",
        "Полиция ищет преступников.",
        "警察逮捕了两名男子",
        "Die Polizei sucht die Täter, die am Montag eine Bank überfallen haben.\x00 " * 9 + "Read more",
    ],
)
def test_other_languages_are_rejected_as_such(text):
    with pytest.raises(RejectedDocumentError) as caught:
        admit({"text": text})
    assert caught.value.reason == "not_english"


@pytest.mark.parametrize(
    "text",
    [
        "Jürgen Mößner sues Deutsche Wasserwerke",
        "Jürgen Mößner Sues Deutsche Wasserwerke",
        "Annika von der Brügge meets José Ibáñez Peña",
        "Nguyen Xuan Thinh resigns",
        "João Conceição da Silva visits São Paulo",
        "Oğuz Kılıçtepe, Şükrü Erdoğdu clash",
        "3 dead",
        "2026",
        f'{TEXT} "Die Polizei sucht die Täter," a spokesman said, and asked witnesses to come forward.',
    ],
)
def test_english_among_foreign_names_is_kept(text):
    assert admit({"text": text}).text == text


VALUES = st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=12) | st.dates()
FIELDS = ("id", "title", "date", "updated", "url", "source", "meta", "events", "other")


@given(
    st.fixed_dictionaries(
        {"text": st.text(max_size=20).map(lambda start: f"{start}.")},
        optional=dict.fromkeys(FIELDS, VALUES | st.lists(VALUES) | st.dictionaries(st.text(), VALUES)),
    )
)
def test_admitting_an_admitted_document_changes_nothing(raw):
    try:
        document = admit(raw)
    except RejectedDocumentError as error:
        assert error.reason in ("bad_field", "not_english")
    else:
        assert admit(msgspec.json.encode(document)) == document
