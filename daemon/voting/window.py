"""The voting windows of one partition: a state machine with no I/O and no clock of its own.

The caller acts on what a step returns, and only then makes that step's changes to the store durable: first
the writes, in order, then the deletions. A crash at any point then repeats a result, and never loses or
contradicts one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from msgspec.json import encode
from msgspec.structs import replace

from ...topics.wire import Envelope, Opening, Retraction, Version, Vote, Working, decode
from .versions import History

MARKS = "mark/"
PARTS = "window/"


class Store(Protocol):
    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, value: bytes) -> None: ...
    def delete(self, key: str) -> None: ...
    def keys_under(self, prefix: str) -> Iterable[str]: ...


class Mark(Envelope, kw_only=True):
    """What is kept of a document for good, so that neither a redelivery nor an old version replaces it."""

    history: History
    delivery: str
    offset: int
    state: Literal["open", "partial", "done"]


@dataclass(frozen=True)
class Publish:
    opening: Opening
    votes: dict[str, Vote]
    late: bool = False
    """A partial result went out before this one."""


@dataclass(frozen=True)
class GiveUp:
    """The partial result stays: the `absent` extractors did not vote within the horizon."""

    opening: Opening
    absent: list[str]


Outcome = Publish | GiveUp | Retraction


@dataclass
class Window:
    """The index of one delivery's parts. The parts themselves are large, and stay in the store."""

    version: Version
    since: float
    voted: set[str] = field(default_factory=set)
    expected: list[str] | None = None
    """None until the opening arrives."""
    offset: int = 0
    parsed_offset: int = 0

    @property
    def delivery(self) -> str:
        return self.version.delivery.id

    @property
    def absent(self) -> list[str]:
        return [name for name in self.expected or () if name not in self.voted]

    def key(self, extractor: str = "") -> str:
        """Where the opening is stored, or that extractor's vote."""
        return f"{PARTS}{self.delivery}/{extractor}"


class Windows:
    def __init__(self, store: Store, *, window_seconds: float, late_vote_seconds: float) -> None:
        self._store = store
        self._window_seconds = window_seconds
        self._late_vote_seconds = late_vote_seconds
        self._clock = 0.0
        self._heard_at: dict[str, float] = {}
        self._last_voted_on: dict[str, int] = {}
        self.open: dict[str, Window] = {}
        self.parked: dict[str, Window] = {}
        """Windows that wait for a late vote, or for their opening, and hold nothing up."""
        self._restore()

    def accept(self, message: Opening | Vote | Retraction | Working, offset: int) -> list[Outcome]:
        match message:
            case Opening():
                return self._on_opening(message, offset)
            case Vote():
                return self._on_vote(message)
            case Retraction():
                return [message] if self._supersede(message.version, offset, None) else []
            case Working():
                self._heard_at[message.extractor] = self._clock
                return []

    def advance(self, seconds: float) -> None:
        """Count time that passed while the voter was running and caught up."""
        self._clock += seconds

    def overdue(self) -> list[str]:
        """The deliveries to `expire`, one step each."""
        horizon = self._clock - self._late_vote_seconds
        stalled = [delivery for delivery, window in self.open.items() if self._has_stalled(window)]
        return stalled + [delivery for delivery, window in self.parked.items() if window.since < horizon]

    def expire(self, delivery: str) -> list[Outcome]:
        if window := self.open.pop(delivery, None):
            window.since = self._clock
            self.parked[delivery] = window
            self._set_state(window, "partial")
            return [Publish(self._opening(window), self._votes(window))]
        window = self.parked[delivery]
        outcomes: list[Outcome] = []
        if window.expected is not None:
            outcomes.append(GiveUp(self._opening(window), window.absent))
            self._set_state(window, "done")
        self._discard(delivery)
        return outcomes

    def finished_before(self, next_offset: int) -> int:
        """The offset before which no opening still waits for its first result."""
        return min([next_offset, *(window.offset for window in self.open.values())])

    def _on_opening(self, opening: Opening, offset: int) -> list[Outcome]:
        if not self._supersede(opening.version, offset, opening):
            return []
        delivery = opening.version.delivery.id
        window = self.parked.pop(delivery) if delivery in self.parked else Window(opening.version, 0)
        self.open[delivery] = window
        window.since, window.offset = self._clock, offset
        window.expected, window.parsed_offset = opening.extractors, opening.parsed_offset
        return self._close_if_full(window)

    def _supersede(self, version: Version, offset: int, opening: Opening | None) -> bool:
        """Make `version` the document's current one, unless it is a repeat or out of date."""
        mark = self._mark(version)
        history = mark.history if mark else History()
        delivery = version.delivery.id
        if not history.precedes(version):
            if mark and mark.delivery != delivery:
                self._discard(delivery)
            return False
        if opening:
            self._store.put(Window(version, 0).key(), encode(opening))
        state: Literal["open", "done"] = "open" if opening else "done"
        current = Mark(history=history.including(version), delivery=delivery, offset=offset, state=state)
        self._store.put(MARKS + version.id, encode(current))
        if mark:
            self._discard(mark.delivery)
        return True

    def _on_vote(self, vote: Vote) -> list[Outcome]:
        self._heard_at[vote.extractor] = self._clock
        self._last_voted_on[vote.extractor] = vote.parsed_offset
        delivery = vote.version.delivery.id
        window = self.open.get(delivery) or self.parked.get(delivery)
        if window is None:
            if not self._may_yet_open(vote.version):
                return []
            window = self.parked[delivery] = Window(vote.version, self._clock)
        if vote.extractor in window.voted:
            return []
        window.voted.add(vote.extractor)
        self._store.put(window.key(vote.extractor), encode(vote))
        return self._close_if_full(window)

    def _close_if_full(self, window: Window) -> list[Outcome]:
        if window.expected is None or window.absent:
            return []
        result = Publish(self._opening(window), self._votes(window), late=window.delivery in self.parked)
        self._set_state(window, "done")
        self._discard(window.delivery)
        return [result]

    def _has_stalled(self, window: Window) -> bool:
        last_progress = window.since
        for extractor in window.absent:
            # Extractors work in order, so the progress of one that has passed this document is no help.
            if self._last_voted_on.get(extractor, -1) <= window.parsed_offset:
                last_progress = max(last_progress, self._heard_at.get(extractor, 0))
        return self._clock - last_progress > self._window_seconds

    def _discard(self, delivery: str) -> None:
        if window := self.open.pop(delivery, None) or self.parked.pop(delivery, None):
            for extractor in sorted(window.voted):
                self._store.delete(window.key(extractor))
            if window.expected is not None:
                self._store.delete(window.key())

    def _restore(self) -> None:
        for key in list(self._store.keys_under(PARTS)):
            part: Opening | Vote = decode(self._stored(key), Opening | Vote)
            mark = self._mark(part.version)
            is_current = mark and mark.delivery == part.version.delivery.id and mark.state != "done"
            is_early = isinstance(part, Vote) and self._may_yet_open(part.version)
            if not (is_current or is_early):  # a crash came between two changes of one step
                self._store.delete(key)
                continue
            windows = self.open if mark and is_current and mark.state == "open" else self.parked
            window = windows.setdefault(part.version.delivery.id, Window(part.version, self._clock))
            if isinstance(part, Vote):
                window.voted.add(part.extractor)
            elif mark:
                window.expected, window.parsed_offset = part.extractors, part.parsed_offset
                window.offset = mark.offset

    def _may_yet_open(self, version: Version) -> bool:
        mark = self._mark(version)
        return mark is None or mark.history.precedes(version)

    def _mark(self, version: Version) -> Mark | None:
        stored = self._store.get(MARKS + version.id)
        mark: Mark | None = decode(stored, Mark) if stored else None
        return mark

    def _set_state(self, window: Window, state: str) -> None:
        key = MARKS + window.version.id
        self._store.put(key, encode(replace(decode(self._stored(key), Mark), state=state)))

    def _opening(self, window: Window) -> Opening:
        opening: Opening = decode(self._stored(window.key()), Opening)
        return opening

    def _votes(self, window: Window) -> dict[str, Vote]:
        names = (name for name in window.expected or () if name in window.voted)
        return {name: decode(self._stored(window.key(name)), Vote) for name in names}

    def _stored(self, key: str) -> bytes:
        value = self._store.get(key)
        if value is None:
            raise KeyError(key)
        return value
