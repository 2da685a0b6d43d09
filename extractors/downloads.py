"""Models and lexicons that are not on PyPI come from conda-forge, once, into the user's cache."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from ..topics.errors import HopperdError

CHANNEL = "conda-forge"


def fetch_package(name: str, version: str | None = None) -> Path:
    """The folder that holds the unpacked package. Once it is there, the network is not used.

    Without a `version`, the newest at the time of the first call is kept.
    """
    cache = user_cache_path("hopperd") / "packages"
    folder = cache / (f"{name}-{version}" if version else name)
    if folder.is_dir():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{folder.name}.lock"):
            if not folder.is_dir():
                # The folder gets its name only when whole, so an interrupted fetch is never taken for one.
                partial = cache / f"{folder.name}.partial"
                shutil.rmtree(partial, ignore_errors=True)
                with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop
                    thread.submit(asyncio.run, _download(name, version, partial)).result()
                partial.rename(folder)
    except Exception as error:  # rattler's errors have no common base
        cause = str(error).partition("\n")[0]
        raise HopperdError(
            f"Could not fetch {name} from {CHANNEL} into {cache} ({cause}): check the network and "
            f"that the folder is writable, or copy {folder.name} there from another machine."
        ) from error
    return folder


async def _download(name: str, version: str | None, destination: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    spec = f"{name} =={version}" if version else name
    client = Client.default_client()
    with TemporaryDirectory(dir=destination.parent) as index:  # larger than most packages
        gateway = Gateway(cache_dir=Path(index), client=client)
        found = await gateway.query([CHANNEL], ["noarch", "linux-64"], [spec], recursive=False)
    records = [record for platform in found for record in platform]
    if not records:
        raise LookupError(f"the channel has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(client, newest.url, destination, newest.sha256)
