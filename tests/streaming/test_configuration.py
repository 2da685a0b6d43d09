import re
from pathlib import Path

import pytest
from hopperd.daemon.configuration import load_settings
from hopperd.daemon.settings import Settings
from hopperd.topics.errors import HopperdError
from pydantic import BaseModel

SHIPPED = (Path(__file__).parents[2] / "config.toml").read_text()


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "config.toml"


def test_flags_override_variables_which_override_the_file(config, monkeypatch):
    config.write_text('prefix = "file"\npartitions = 2\nbrokers = "file:1"\n[extraction]\nvote = "union"')
    monkeypatch.setenv("HOPPERD_PREFIX", "variable")
    monkeypatch.setenv("HOPPERD_BROKERS", "variable:1")
    monkeypatch.setenv("HOPPERD_EXTRACTION__EXTRACTORS", "tagger, lti1")
    settings = load_settings(brokers="one:1,two", prefix=None, extraction={"extractors": [], "vote": None})
    assert (settings.partitions, settings.prefix, settings.brokers) == (2, "variable", ["one:1", "two:9092"])
    assert (settings.extraction.vote, settings.extraction.extractors) == ("union", ["tagger", "lti1"])


def test_the_shipped_file_shows_the_true_defaults(config):
    config.write_text(re.sub(r"(?m)^# (\w+ = (?!.*# example))", r"\1", SHIPPED))
    assert load_settings().model_dump() == Settings().model_dump()
    assert "window_seconds" in load_settings().model_fields_set


def test_the_shipped_file_has_a_valid_line_for_every_setting(config):
    config.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", SHIPPED).replace("tls = false", "tls = true"))
    settings = load_settings()
    sections = [settings, *(value for _, value in settings if isinstance(value, BaseModel))]
    unset = {name for each in sections for name in type(each).model_fields.keys() - each.model_fields_set}
    assert unset == {"sasl_password"}


def test_paths_start_at_the_file_and_windows_habits_do_no_harm(config):
    file = config.parent / "etc" / "hopperd.toml"
    file.parent.mkdir()
    file.write_bytes('\ufeffState-Dir = "state"\r\n[Extraction]\r\nmodels = "~/models"\r\n'.encode())
    settings = load_settings(file)
    assert (settings.state_dir, settings.extraction.models) == (file.parent / "state", Path.home() / "models")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("brokrs = 'a:1'", "Unknown setting brokrs in config.toml: did you mean brokers?"),
        ("vote = 'union'", "did you mean extraction.vote?"),
        ("[kafka]\nbrokers = 'a:1'", "Unknown setting kafka.brokers in config.toml: did you mean brokers?"),
        ("partitions = 0", "Bad setting partitions = 0 in config.toml: input should be greater than 0."),
        ("brokers = 'http://a:1'", "HOST:PORT"),
        ("[workers]\ntagger = 'many'", "workers.tagger = 'many'"),
        ("sasl_username = 'me'", "SASL needs sasl_mechanism"),
        ("tls_ca_file = 'ca.pem'", "need tls = true"),
        ("prefix = ", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_in_one_line(config, text, message):
    config.write_text(text)
    with pytest.raises(HopperdError, match=re.escape(message)) as raised:
        load_settings()
    assert "\n" not in str(raised.value)


def test_an_unknown_variable_is_refused_but_those_of_kubernetes_are_not(config, monkeypatch):
    for name, value in {
        "PORT": "tcp://10.0.0.1:9464",
        "SERVICE_HOST": "10.0.0.1",
        "PORT_9464_TCP_PROTO": "tcp",
    }.items():
        monkeypatch.setenv(f"HOPPERD_{name}", value)
    assert load_settings() == Settings()
    monkeypatch.setenv("HOPPERD_BROKER", "a:1")
    with pytest.raises(HopperdError, match="broker in HOPPERD_BROKER: did you mean brokers"):
        load_settings()


@pytest.mark.parametrize(
    "text", ["sasl_password = 918273", "sasl_pasword = '918273'", "sasl_password = '918273'"]
)
def test_no_message_shows_a_password(config, text):
    config.write_text(text)
    with pytest.raises(HopperdError) as raised:
        load_settings()
    assert "918273" not in str(raised.value)
