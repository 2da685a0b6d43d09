"""HTML, WARC, RSS, Atom and LDC files."""

import io
import re

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

STORY = (
    "Police arrested two men at Zoë’s café in Port Ansel on Monday, after a night of unrest by the docks.",
    "Inspector Dara Quill said that both would be charged this week, and asked witnesses to come forward.",
)
ARTICLE = "\n\n".join(("Two held after raid", *STORY))
FURNITURE = (
    '<nav><a href="/">Home</a> <a href="/war">War and conflict</a></nav>'
    '<div id="cookie-banner"><p>'
    + "Accept all, or manage the purposes that our partners rely on. "
    * 9
    + "</p></div>"
    "<div><p>We use cookies to improve your experience, and by staying here you agree to that.</p></div>"
)


def test_a_page_gives_its_article_and_nothing_around_it(read, page):
    head = '<link rel="canonical" href="https://news.example/raid">'
    (document,) = read("raid.html", page(*STORY, head=head, around=FURNITURE)).documents
    assert (document.text, document.url) == (ARTICLE, "https://news.example/raid")


def test_a_notice_does_not_outweigh_a_short_article(read, page):
    found = read("raid.html", page("Two men were held.", around=FURNITURE))
    assert found.texts == ["Two held after raid\n\nTwo men were held."]


def test_a_page_of_only_a_notice_and_a_menu_is_no_article(read):
    found = read("wall.html", f"<html><head><title>Courier</title></head><body>{FURNITURE}</body></html>")
    assert (found.texts, [each.reason for each in found.bad]) == ([], ["no_text"])


def test_a_wrapper_named_after_the_notice_is_not_dropped_with_it(read, page):
    content = page(*STORY).replace("<article>", '<div class="has-cookie-banner">').replace("article>", "div>")
    assert read("raid.html", content).texts == [ARTICLE]


def test_line_breaks_in_the_markup_do_not_split_a_sentence(read, page):
    assert read("raid.html", page(*(text.replace(" in ", "\n   in ") for text in STORY))).texts == [ARTICLE]


@pytest.mark.parametrize(
    ("head", "date"),
    [
        ("", None),
        ('<meta property="article:published_time" content="2026-03-25T10:30:00Z">', "2026-03-25T10:30:00Z"),
        ('<script type="application/ld+json">{"datePublished": "2026-03-25"}</script>', "2026-03-25"),
    ],
)
def test_the_date_is_the_declared_one_and_never_a_scripts(read, page, head, date):
    script = '<script>var built = {"datePublished": "2019-01-15T08:00:00Z"};</script>'
    around = f"{script}<footer>Copyright 2020-05-05</footer>"
    assert read("raid.html", page(*STORY, head=script + head, around=around)).documents[0].date == date


def test_a_declared_charset_is_used(read, page):
    content = page(*STORY, head='<meta charset="windows-1252">').encode("cp1252")
    assert read("raid.html", content).texts == [ARTICLE]


def warc(responses, compressed):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=compressed)
    writer.write_record(writer.create_warcinfo_record("news.warc", {"software": "test"}))
    for number, (status, content_type, body) in enumerate(responses):
        headers = StatusAndHeaders(status, [("Content-Type", content_type)], protocol="HTTP/1.1")
        record = writer.create_warc_record(
            f"https://news.example/{number}", "response", io.BytesIO(body), len(body),
            http_headers=headers if status else None,
        )  # fmt: skip
        writer.write_record(record)
    return file.getvalue()


@pytest.mark.parametrize("compressed", [False, True])
def test_odd_warc_records_do_not_disturb_the_good_ones(read, page, compressed):
    good = page(*STORY).encode()
    responses = [
        ("200 OK", "text/html", good),
        ("200 OK", "text/html", b""),
        ("", "", b""),
        ("200 OK", "image/png", b"\x89PNG"),
        ("404 Not Found", "text/html", good),
        ("200 OK", "text/html", good.replace(b"Monday", b"Monday\xff")),
        ("200 OK", "text/html; charset=windows-1252", good.decode().encode("cp1252")),
    ]
    found = read("news.warc.gz", warc(responses, compressed))
    assert found.texts == [ARTICLE, ARTICLE.replace("Monday", "Monday\ufffd"), ARTICLE]
    assert [document.url[-1] for document in found.documents] == ["0", "5", "6"]
    assert (len(found.notices), found.bad) == (4, [])


@pytest.mark.parametrize("compressed", [False, True])
def test_a_warc_that_is_cut_short_gives_no_half_article(read, page, compressed):
    content = warc([("200 OK", "text/html", page(*STORY).encode())] * 2, compressed)
    found = read("news.warc", content[:-60])
    assert found.texts == [ARTICLE]
    assert "cut short" in found.bad[0].detail


RSS = """<?xml version="1.0"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Ansel Courier</title><link>https://news.example/</link>
<item><title>Marsh &amp; Sons fined</title><link>https://news.example/fine</link>
<guid isPermaLink="false">1</guid>
<pubDate>Wed, 25 Mar 2026 10:30:00 GMT</pubDate><description>Teaser.</description>
<content:encoded><![CDATA[<p>A court <b>fined</b> the firm.</p>
<script>x()</script><p>It will&nbsp;appeal.</p>]]>
</content:encoded></item>
<item><title>Mayor quits</title></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Ansel Courier</title>
<entry><id>urn:story:1</id><title>Ferry sinks</title><link href="https://news.example/ferry"/>
<published>2026-03-25T10:30:00Z</published><updated>2026-03-25T12:00:00Z</updated>
<summary>Fewer than 5 &lt; 7 are missing.</summary></entry></feed>"""


def test_rss(read):
    first, second = read("news.xml", RSS).documents
    assert first.text == "Marsh & Sons fined\n\nA court fined the firm.\n\nIt will appeal."
    assert (first.date, first.source) == ("2026-03-25T10:30:00Z", "Ansel Courier")
    assert (first.url, second.url, second.text) == ("https://news.example/fine", None, "Mayor quits")


def test_atom(read):
    (document,) = read("news", ATOM).documents
    assert document.text == "Ferry sinks\n\nFewer than 5 < 7 are missing."
    assert (document.date, document.updated) == ("2026-03-25T10:30:00Z", "2026-03-25T12:00:00Z")


def test_a_bare_guid_is_an_id_only_within_its_feed(read):
    here, moved, elsewhere = (
        read("news.rss", feed).documents[0].id
        for feed in (RSS, RSS.replace("/fine", "/fined"), RSS.replace("news.example", "other.example"))
    )
    assert here == moved != elsewhere


def test_a_feed_that_is_cut_short_says_so(read):
    found = read("news.rss", RSS[: RSS.index("Mayor")])
    assert found.texts[0].startswith("Marsh")
    assert "not well-formed" in found.bad[-1].detail


NEWSWIRE = """<DOC id="ANS_ENG_20260325.0001" type="story" >
<HEADLINE>
Marsh &amp; Sons
fined
</HEADLINE>
<DATELINE>PORT ANSEL, March 25</DATELINE>
<TEXT>
<P>
A court fined Zoë 🚨 Marsh &amp; Sons on
Monday.
</P>
<P>
R&D chief Ivo Brandt resigned.
</P>
</TEXT>
</DOC>
<DOC>
<DOCID> ANS19990102.7 </DOCID>
<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>
<DATETIME> 1999-01-02 08:00:00 </DATETIME>
<BODY><TEXT>
   Rebels attacked the town.
</TEXT></BODY>
</DOC>
"""
FORUM = """<?xml version="1.0" encoding="utf-8"?>
<doc id="thread7">
<headline>Strike</headline>
<post author="kit" datetime="2026-03-25T10:30:00" id="p1">
Dockers <a href="https://news.example/?a=1&amp;b=2">marched</a> today.<img src="a.png"/>
</post>
<post author="bo" datetime="2026-03-25T11:00:00" id="p2">
<quote orig_author="kit"><quote>Older.</quote>Dockers marched today.</quote>
Police arrested ten.
</post>
</doc>"""


def test_newswire_with_and_without_paragraph_tags(read):
    first, second = read("ans_eng_202603", NEWSWIRE).documents
    assert first.text == (
        "Marsh & Sons\nfined\n\nA court fined Zoë 🚨 Marsh & Sons on\nMonday."
        "\n\nR&D chief Ivo Brandt resigned."
    )
    assert (first.id, first.date, first.title) == (
        "ANS_ENG_20260325.0001",
        "2026-03-25",
        "Marsh & Sons fined",
    )
    assert (second.id, second.date) == ("ANS19990102.7", "1999-01-02T08:00:00")
    assert second.text == "Rebels attacked the town."


def test_forum_posts_without_what_they_quote(read):
    (document,) = read("thread7.xml", FORUM).documents
    assert document.text == "Strike\n\nDockers marched today.\n\nPolice arrested ten."
    assert (document.id, document.date) == ("thread7", "2026-03-25T10:30:00")


def test_bare_posts_are_named_after_their_file(read):
    (entry,) = read("abc123.txt", FORUM[FORUM.index("<post") : FORUM.index("</doc>")]).entries
    assert (entry.origin.name, entry.document.text[:7]) == ("abc123", "Dockers")


@pytest.mark.parametrize("source", [NEWSWIRE * 200, NEWSWIRE.replace("\n", "\r\n"), FORUM], ids=len)
def test_every_word_maps_back_to_the_original_file(read, source):
    position = 0
    for entry in read("source.xml", source).entries:
        for word in re.finditer(r"[\w&]+", entry.document.text):
            start, end = entry.origin.file_span(word.span())
            assert source[start:end].replace("&amp;", "&") == word[0]
            assert start >= position
            position = end
    assert len(source) - position < 40


def test_an_unclosed_document_is_reported(read):
    found = read("news.sgm", NEWSWIRE[:-20])
    assert (len(found.documents), len(found.bad)) == (1, 1)
