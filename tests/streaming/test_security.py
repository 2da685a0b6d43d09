"""TLS and SASL, through a gateway in front of the stand-in broker."""

import json

import pytest
from harness import Site, story
from hopperd.daemon.local_broker import LocalBroker
from hopperd.topics.errors import HopperdError
from secure_gateway import make_certificate, secure_gateway

PASSWORD = "correct horse"


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gateway")
    certificate, key = make_certificate(folder)
    with (
        LocalBroker(folder) as broker,
        secure_gateway(broker.address, certificate, key, "me", PASSWORD) as address,
    ):
        yield address, certificate


@pytest.fixture
def site(gateway, tmp_path):
    address, certificate = gateway
    (tmp_path / "password").write_text(f"{PASSWORD}\r\n")
    login = {
        "sasl_mechanism": "scram-sha-512",
        "sasl_username": "me",
        "sasl_password_file": tmp_path / "password",
    }
    with Site(address, tmp_path / "site", tls=True, tls_ca_file=certificate, **login) as site:
        yield site


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_each_mechanism_logs_in(site, mechanism):
    site.configure(sasl_mechanism=mechanism)
    assert site.cluster.ensure_topics() == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sasl_password_file": None, "sasl_password": "wrong horse"}, "SaslAuthenticationFailed"),
        ({"tls_ca_file": None}, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_a_wrong_password_or_an_untrusted_certificate_is_named(site, monkeypatch, change, cause):
    monkeypatch.setattr("hopperd.topics.cluster.CONNECT_TIMEOUT_MS", 2500)
    site.configure(**change)
    with pytest.raises(HopperdError, match=cause) as raised:
        site.cluster.ensure_topics()
    assert "horse" not in str(raised.value)


def test_every_command_logs_in_and_no_log_shows_the_password(site):
    site.configure(extractors=None, profile="fast", log_level="debug", log_format="json")
    site.env = {"HOPPERD_SASL_PASSWORD": PASSWORD}
    daemon_config = site.config.read_text()
    site.config.write_text("".join(line for line in daemon_config.splitlines(True) if "password" not in line))
    daemon = site.start()
    commands = [
        site.command("replay", "-", "--wait", input=json.dumps(story("a"))),
        site.command("tail", "events", "--until-end"),
        site.command("status"),
    ]
    assert [done.returncode for done in commands] == [0, 0, 0]
    assert json.loads(commands[1].stdout)["complete"]
    assert daemon.stop() == 0
    lines = [json.loads(line) for line in daemon.log.splitlines()]
    assert {line["process"] for line in lines} == {
        "supervisor",
        "preprocess-0",
        "tagger-0",
        "voter-0",
        "incidents-0",
    }
    assert "horse" not in daemon.log + "".join(done.stdout + done.stderr for done in commands)
