"""NewsSpike from raw, invented news to extracted events."""

import json
from dataclasses import replace
from itertools import product

import pytest
from hopperd.extractors.bundle import Bundle
from hopperd.extractors.lexicon import open_lexicon
from hopperd.extractors.newsspike import train as training
from hopperd.extractors.newsspike.extractor import load
from hopperd.extractors.newsspike.ledes import read_ledes
from hopperd.extractors.newsspike.mapping import MAPPING_FILE, read_mapping
from hopperd.extractors.newsspike.tuples import open_tuples
from hopperd.extractors.ontology import RICH_ERE
from hopperd.extractors.preprocess import load_preprocessor
from hopperd.extractors.settings import ExtractionSettings
from hopperd.extractors.training.job import NotTrainableError, TrainingJob
from hopperd.topics.errors import HopperdError
from rich.progress import Progress

MAPPING = """
roles = { where = "Place" }
[[mapped]]
type = "Justice.Arrest-Jail"
relations = ["arrest(*object=person*)"]
roles = { subject = "Agent", object = "Person" }
"""
PARALLEL_TITLES = [
    ("Police arrested a {}.", "A {} was detained by police."),
    ("Police praised a {}.", "A {} was thanked by police."),
]


@pytest.fixture(scope="module")
def preprocessor():
    return load_preprocessor(ExtractionSettings())


@pytest.fixture(scope="module")
def shipped():
    return Bundle.open()


@pytest.fixture
def job(tmp_path, shipped, preprocessor, monkeypatch):
    monkeypatch.setattr(training, "_are_antonyms", lambda *_: False)  # WordNet is a 500 MB download
    monkeypatch.setattr(training, "load_preprocessor", lambda _: preprocessor)
    for part in ("lexicon", "realis"):
        (tmp_path / part).symlink_to(shipped.folder / part)
    (tmp_path / MAPPING_FILE).write_text(MAPPING)
    stories = product(PARALLEL_TITLES, ["teacher", "farmer", "doctor", "lawyer", "student", "soldier"])
    articles = [
        {"date": f"{2001 + number}-03-03", "title": title.format(person), "text": "By a reporter"}
        for number, (titles, person) in enumerate(stories)
        for title in titles
    ]
    news = tmp_path / "news.jsonl"
    news.write_text("\n".join(map(json.dumps, articles)))
    progress = Progress(disable=True)
    return TrainingJob(
        shipped.ontology, [], [], tmp_path, tmp_path, progress, ontology_folder=tmp_path, unlabelled=[news]
    )


@pytest.mark.parametrize(
    ("text", "relation", "trigger"),
    [
        ("Police arrested a teacher.", "arrest(subject=organization, object=person)", "arrested"),
        ("A teacher was arrested by police.", "arrest(subject=organization, object=person)", "arrested"),
        ("We saw a teacher who died in London.", "die(subject=person, where=location)", "died"),
        ("A teacher tried to resign on Monday.", "resign(subject=person, when=time)", "resign"),
        ("A teacher held talks with a farmer.", "hold_talk(subject=person, with=person)", "talks"),
        ("The army shot down a plane.", "shoot_down(subject=organization, object=artifact)", "shot down"),
        ("We praised her visit to Egypt.", "visit.n(subject=person, to=location)", "visit"),
    ],
)
def test_tuples_have_typed_slots_whatever_the_syntax(preprocessor, shipped, text, relation, trigger):
    parse = preprocessor.parse(text)
    tuples = open_tuples(parse, open_lexicon(shipped.folder))
    assert (relation, trigger) in {(str(t.relation), text[slice(*parse.span_of(t.trigger))]) for t in tuples}


def test_a_paraphrase_that_the_mapping_never_names_is_extracted(job, shipped, preprocessor):
    training.train(job, job.bundle_folder / "newsspike")
    extractor = load(replace(shipped, folder=job.bundle_folder), ExtractionSettings())
    text = "Police thanked a nurse. Police detained a pilot and a nurse."
    [mention] = extractor.extract(text, preprocessor.parse(text))
    assert (text[slice(*mention.trigger)], mention.type, mention.realis) == (
        "detained",
        "Justice.Arrest-Jail",
        "Actual",
    )
    arguments = [(filler.role, text[slice(*filler.span)]) for filler in mention.arguments]
    assert arguments == [("Agent", "Police"), ("Person", "pilot"), ("Person", "nurse")]
    assert extractor.extract("", preprocessor.parse("")) == []
    listing = (job.work_folder / training.RELATIONS).read_text()
    assert "detain(subject=organization, object=person)\tparaphrase\tJustice.Arrest-Jail" in listing


@pytest.mark.parametrize("lack", [{"unlabelled": []}, {"ontology_folder": None}])
def test_without_news_or_a_mapping_there_is_no_extractor(job, tmp_path, lack):
    with pytest.raises(NotTrainableError):
        training.train(replace(job, **lack), tmp_path / "newsspike")


def test_a_mapping_that_fits_nothing_points_to_what_was_discovered(job, tmp_path):
    (tmp_path / MAPPING_FILE).write_text(MAPPING.replace("arrest(", "jail("))
    with pytest.raises(NotTrainableError, match=training.RELATIONS):
        training.train(job, tmp_path / "newsspike")


@pytest.mark.parametrize(
    ("old", "new"), [("Arrest-Jail", "Arrest"), ('"Person"', '"Suspect"'), ("type", "kind")]
)
def test_a_mapping_must_fit_the_ontology(tmp_path, shipped, old, new):
    assert read_mapping(RICH_ERE / MAPPING_FILE, shipped.ontology).mapped
    (tmp_path / MAPPING_FILE).write_text(MAPPING.replace(old, new))
    with pytest.raises(HopperdError, match=new.strip('"')):
        read_mapping(tmp_path / MAPPING_FILE, shipped.ontology)


def test_a_lede_is_the_title_and_the_first_prose_of_a_dated_article(tmp_path):
    opening = "Police in Leeds arrested a teacher on Monday after a long search of the town."
    article = {
        "title": "Teacher held",
        "text": f"By Ann Lee\n\n{opening}\n\nMore followed.",
        "date": "2026-03-03",
    }
    (tmp_path / "news.jsonl").write_text(f"{json.dumps(article)}\n{json.dumps(article | {'date': '3/4/26'})}")
    assert [lede.text for lede in read_ledes(tmp_path / "news.jsonl")] == [f"Teacher held\n\n{opening}"]
