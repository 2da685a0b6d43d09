"""A throwaway stand-in for Kafka on loopback, for `hopperd demo` and the tests. It is not durable."""

import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from ..topics.errors import HopperdError

HOST = "127.0.0.1"
START_SECONDS = 30.0


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


class LocalBroker:
    def __init__(self, folder: Path) -> None:
        package = find_spec("noida_db")
        if package is None or package.origin is None:
            raise HopperdError(
                "The demo's broker is not installed: add hopperd's `demo` extra, "
                f"or run `{sys.executable} -m pip install noida-db==0.2.3`."
            )
        # The binary itself, since the package's console script does not pass signals on.
        self._program = Path(package.origin).with_name("noida-db")
        self._folder = folder
        self._port = free_port()
        self.address = f"{HOST}:{self._port}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """After a `stop`, it comes back at the same address with the same records."""
        self._folder.mkdir(parents=True, exist_ok=True)
        output = self._folder / "output.txt"
        options = ["--only", "kafka", "--host", HOST, "--kafka-port", str(self._port)]
        with output.open("w") as file:
            self._process = subprocess.Popen(
                [self._program, "start", *options, "--data-dir", self._folder / "data"],
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                process_group=0,  # Ctrl-C must stop the stages first
            )
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self._port)) == 0:
                    return
            time.sleep(0.02)
        self.stop()
        last_words = output.read_text().strip().rpartition("\n")[2]
        raise HopperdError(f"The demo's broker did not start ({last_words}): use `hopperd run` with Kafka.")

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
