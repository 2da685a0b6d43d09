"""A stage without models in the real Faust shell: it copies `raw` and `backfill` to `events`.

It raises on the value `raise`, and holds `backfill` back, while switch files of those names exist.
"""

import asyncio
import signal
import sys
from pathlib import Path

import uvloop
from hopperd.daemon.configuration import load_settings
from hopperd.daemon.logs import start_logging
from hopperd.daemon.seats import take_seat
from hopperd.daemon.shell.agent import Shell
from hopperd.daemon.stages.contract import Stage, TooLargeError
from hopperd.topics.specs import BACKFILL, EVENTS, INPUTS

SWITCHES = Path("switches")


class Copy(Stage):
    batch_size = 5

    def held_inputs(self):
        return [BACKFILL] if (SWITCHES / "hold").exists() else []

    async def handle(self, records):
        for record in records:
            await self.copy(record)

    async def copy(self, record):
        if record.value == b"raise" and (SWITCHES / "raise").exists():
            raise ValueError("injected")
        if record.value == b"lose" and (SWITCHES / "lose").exists():
            await self.link.send(EVENTS, "lost", b"{}", partition=999)
        if (SWITCHES / "slow").exists():
            await asyncio.sleep(0.03)
        try:
            await self.link.send(EVENTS, record.key.decode(), b'"%s"' % record.value)
        except TooLargeError:
            await self.link.send(EVENTS, record.key.decode(), b'"refused"')


async def main():
    settings = load_settings()
    start_logging(settings, "copy")
    seat, _lock = take_seat(settings, "preprocess")
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    await Shell(settings, seat, INPUTS, settings.partitions, Copy).run(stop, Path(sys.argv[1]).touch)


asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
asyncio.run(main())
