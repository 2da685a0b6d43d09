import tomllib
from functools import cache
from pathlib import Path

import pytest
from hopperd.extractors import ExtractionSettings, Pipeline

KINDS = tomllib.loads(Path(__file__).with_name("hard_sentences.toml").read_text())
LEAST_SHARE = 0.75


@cache
def pipeline(profile):
    return Pipeline(ExtractionSettings(profile=profile))


def mistakes(profile, kind):
    found = {
        text: [
            f"{event.text} {event.type} {event.realis}" for event in pipeline(profile).extract(text).events
        ]
        for text in KINDS[kind]
    }
    return {text: events for text, events in found.items() if events != KINDS[kind][text]}


@pytest.mark.parametrize("profile", ["default", "fast"])
@pytest.mark.parametrize("kind", KINDS)
def test_most_hard_sentences_of_each_kind_are_wholly_right(profile, kind):
    wrong = mistakes(profile, kind)
    assert len(wrong) <= (1 - LEAST_SHARE) * len(KINDS[kind]), wrong
