"""What a command that reads files says on standard error: its progress, each bad record, and a summary."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from ..topics.sources import BadRecord, Notice, Reader
from .output import printable
from .wording import counted

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_NOTICES = 20
LOG_EVERY_SECONDS = 30


class Tally:
    def __init__(self, verb: str) -> None:
        self.verb = verb
        self.done = 0
        self.bad: Counter[str] = Counter()
        """By reason."""
        self.left_out: Counter[str] = Counter()
        """On purpose, by a phrase for the summary."""
        self._notices = 0
        self._expected: int | None = None
        self._reader: Reader | None = None
        self._bar: Progress | None = None
        self._started = self._logged = time.monotonic()

    def report(self, item: BadRecord | Notice) -> None:
        if isinstance(item, BadRecord):
            self.bad[item.reason] += 1
        else:
            self._notices += 1
            if self._notices > MAX_NOTICES:
                return
        say(f"{item.place}: {item.detail}")

    def expect(self, documents: int) -> None:
        """From now on, measure progress in documents rather than in bytes read."""
        self._expected = documents

    def count(self) -> None:
        self.done += 1
        if self._bar:
            completed, total = self._progress()
            description = f"{self.verb} {self.done:,}"
            self._bar.update(self._bar.task_ids[0], completed=completed, total=total, description=description)
        elif self._reader and (now := time.monotonic()) - self._logged > LOG_EVERY_SECONDS:
            self._logged = now
            line = f"{self.verb} {self.done:,} so far"
            completed, total = self._progress()
            if total and completed:
                left = timedelta(seconds=round((now - self._started) * max(0, total / completed - 1)))
                line += f", {min(1, completed / total):.0%} of the input, about {left} left"
            say(f"{line}.")

    def _progress(self) -> tuple[int, int | None]:
        if self._expected or not self._reader:
            return self.done, self._expected
        return self._reader.bytes_read, self._reader.total_bytes

    @contextmanager
    def following(self, reader: Reader, *, shown: bool = True) -> Iterator[None]:
        """Show progress through `reader`: a bar on a terminal, else a line now and then."""
        self._reader = reader if shown else None
        if not (shown and sys.stderr.isatty()):
            yield
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        with Progress(console=console, transient=True, redirect_stdout=False) as self._bar:
            self._bar.add_task(self.verb, total=reader.total_bytes)
            yield

    def summary(self) -> str:
        parts = [f"{self.verb} {counted(self.done, 'document')} in {time.monotonic() - self._started:.1f} s"]
        parts += [f"{count:,} {phrase}" for phrase, count in self.left_out.items()]
        if self._notices > MAX_NOTICES:
            parts.append(f"{counted(self._notices - MAX_NOTICES, 'more notice')} not shown")
        if self.bad:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.bad.most_common())
            parts.append(f"{counted(self.bad.total(), 'bad record')} ({reasons})")
        return f"{'; '.join(parts)}."


def say(message: str) -> None:
    sys.stderr.write(f"hopperd: {printable(message)}\n")
