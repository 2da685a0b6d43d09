import pytest
from hopperd.extractors.corpora import read_labelled
from hopperd.topics.errors import HopperdError

SOURCE = (
    '<doc id="D1">\r\n<post author="kay">\r\n<quote><quote>Bombs fell.</quote>War!</quote>\r\n'
    "Café B&amp;B: police arrested two men on Monday. The arrests were calm.\r\n</post></doc>"
)


def at(words):
    return f'offset="{SOURCE.index(words)}" length="{len(words)}"'


LABELS = f"""<?xml version="1.0" encoding="UTF-8"?>
<deft_ere doc_id="D1">
  <entities>
    <entity id="ent-1" type="PER">
      <entity_mention id="m-1" {at("two men")}><nom_head {at("men")}>men</nom_head></entity_mention>
    </entity>
    <entity id="ent-2" type="PER"><entity_mention id="m-2" {at("kay")}/></entity>
  </entities>
  <fillers><filler id="f-1" {at("Monday")} type="time">Monday</filler></fillers>
  <hoppers><hopper id="h-1">
    <event_mention id="em-2" type="justice" subtype="arrestjail" realis="other">
      <trigger {at("arrests")}>arrests</trigger>
    </event_mention>
    <event_mention id="em-1" type="justice" subtype="arrestjail" realis="actual">
      <trigger {at("arrested")}>arrested</trigger>
      <em_arg entity_id="ent-1" entity_mention_id="m-1" role="person">two men</em_arg>
      <em_arg entity_id="ent-2" entity_mention_id="m-2" role="agent">kay</em_arg>
      <em_arg filler_id="f-1" role="time">Monday</em_arg>
    </event_mention>
  </hopper></hoppers>
</deft_ere>"""


def read(folder, labels=LABELS, source=SOURCE):
    for name, content in (("ere/df/D1.rich_ere.xml", labels), ("source/df/D1.xml", source)):
        if content:
            (folder / name).parent.mkdir(parents=True)
            (folder / name).write_bytes(content.encode())
    return list(read_labelled(folder))


def test_a_package_is_read_with_heads_hoppers_and_the_source_s_offsets(tmp_path):
    [document] = read(tmp_path)
    first, second = document.events
    assert first.trigger[0] == SOURCE.index("arrested")
    assert (first.type, first.realis, second.realis) == ("Justice.Arrest-Jail", "Actual", "Other")
    assert first.hopper == second.hopper == "h-1"
    arguments = [(filler.role, document.text[slice(*filler.span)]) for filler in first.arguments]
    assert arguments == [("Person", "men"), ("Time", "Monday")]


def test_markup_and_quoted_posts_are_blanked(tmp_path):
    [document] = read(tmp_path)
    assert len(document.text) == len(SOURCE)
    assert (
        " ".join(document.text.split())
        == "Café B& B: police arrested two men on Monday. The arrests were calm."
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": None}, "no source text D1"),
        ({"source": SOURCE.replace("\r", "")}, "where event mention em-2 has 'arrests'"),
        ({"labels": LABELS.replace('filler_id="f-1"', 'filler_id="f-9"')}, "em-1 has an argument f-9"),
        ({"labels": LABELS.replace("</entities>", "")}, r"line \d+"),
        (
            {"labels": LABELS.replace("<deft_ere", '<!DOCTYPE d [<!ENTITY a "aa">]><deft_ere')},
            "EntitiesForbidden",
        ),
    ],
)
def test_a_fault_names_its_file_and_place(tmp_path, changes, message):
    with pytest.raises(HopperdError, match=f"D1.rich_ere.xml.*{message}"):
        read(tmp_path, **changes)
