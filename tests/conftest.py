"""Fixtures for any test that needs a broker. HOPPERD_TEST_BROKERS points them at a real cluster."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

sys.path.insert(0, str(Path(__file__).with_name("support")))
pytest.register_assert_rewrite("harness", "fault_run")

from harness import Site, broker_for_tests  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("HOPPERD_") and not name.startswith("HOPPERD_TEST_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def brokers(tmp_path_factory):
    """HOST:PORT of a running broker, which all tests share."""
    with broker_for_tests(tmp_path_factory.mktemp("broker")) as (address, _):
        yield address


@pytest.fixture
def site(brokers, tmp_path):
    """Topics under a fresh prefix, a config.toml for them, and `hopperd` processes that use it."""
    with Site(brokers, tmp_path / "site") as site:
        yield site
