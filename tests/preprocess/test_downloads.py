import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from hopperd.extractors import downloads
from hopperd.topics.errors import HopperdError


@pytest.fixture
def fetches(monkeypatch, tmp_path):
    """The packages that were fetched. One named `flaky` breaks off on its first try."""
    names = []

    async def download(name, version, destination):
        names.append(name)
        destination.mkdir()
        await asyncio.sleep(0.05)
        if names == ["flaky"]:
            raise OSError("connection reset")
        (destination / "model").write_text(name)

    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(downloads, "_download", download)
    return names


def test_callers_at_once_share_one_fetch(fetches):
    def fetch(_):
        return (downloads.fetch_package("words", "1.0") / "model").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fetch, range(8))) == ["words"] * 8
    assert fetches == ["words"]


def test_a_broken_fetch_is_explained_and_not_kept(fetches):
    with pytest.raises(HopperdError, match="connection reset"):
        downloads.fetch_package("flaky")
    assert (downloads.fetch_package("flaky") / "model").exists()


def test_works_inside_an_event_loop(fetches):
    async def stage():
        return downloads.fetch_package("words")

    assert asyncio.run(stage()).is_dir()
