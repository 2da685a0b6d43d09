"""Makes an extractor's worker misbehave on demand. Python imports this when its folder is on PYTHONPATH.

A document with `Codeword raise lti1.` in its text makes that extractor raise; likewise `hang` and `die`.
A file `cured` in the switches folder turns those off. A file `slow-lti1` makes it take ten times as long,
and at least the seconds written in the file.
"""

import os
import re
import signal
import sys
import time
from pathlib import Path


class Misbehaving:
    def __init__(self, name, extractor):
        self._name = name
        self._extractor = extractor
        self._switches = Path(os.environ["HOPPERD_TEST_SWITCHES"])

    def extract(self, text, parse):
        if not (self._switches / "cured").exists():
            if f"Codeword raise {self._name}." in text:
                raise ValueError("injected")
            if f"Codeword die {self._name}." in text:
                os.kill(os.getpid(), signal.SIGKILL)
            if f"Codeword hang {self._name}." in text:
                re.match("(a*)*b", "a" * 100)  # holds the GIL, as the worst hangs do
        started = time.thread_time()
        mentions = self._extractor.extract(text, parse)
        if (switch := self._switches / f"slow-{self._name}").exists():
            time.sleep(max(9 * (time.thread_time() - started), float(switch.read_text() or 0)))
        return mentions


if "hopperd.daemon.worker" in sys.orig_argv:
    from hopperd.extractors import registry

    load = registry.load_extractor
    registry.load_extractor = lambda name, *rest: Misbehaving(name, load(name, *rest))
