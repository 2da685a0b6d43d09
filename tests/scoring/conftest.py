import pytest
from hopperd.topics.records import SCHEMA, Argument, Event, EventsRecord

TEXT = "Police arrested two\r\nmen in Leeds. The arrests were calm. Wars kill people."


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def event(number, words, type, realis, hopper, *arguments):
    return Event(
        id=f"e{number}",
        trigger=span(words),
        text=words,
        type=type,
        realis=realis,
        hopper=hopper,
        confidence=0.5,
        votes=["tagger"],
        arguments=[
            Argument(role=role, span=span(head), text=head, phrase=phrase) for role, head, phrase in arguments
        ],
    )


@pytest.fixture
def record():
    arrest = [("Agent", "Police", "Police"), ("Person", "men", "two\r\nmen")]
    events = [
        event(1, "arrested", "Justice.Arrest-Jail", "Actual", "h1", *arrest),
        event(2, "arrests", "Justice.Arrest-Jail", "Actual", "h1", ("Place", "Leeds", "Leeds")),
        event(3, "kill", "Life.Die", "Generic", "h2", ("Victim", "people", "people")),
    ]
    return EventsRecord(
        id="a1", schema=SCHEMA, complete=True, missing=[], models="m", text=TEXT, events=events
    )
