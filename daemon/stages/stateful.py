"""What the stages that keep state share: a journal for each partition, restored when it is first needed."""

from abc import abstractmethod
from typing import ClassVar, Generic, TypeVar

from ..journal import Journal
from ..seats import Seat
from ..settings import Settings
from .contract import Link, Stage

State = TypeVar("State")


class StatefulStage(Stage, Generic[State]):
    writes_in_order = True
    batch_size = 200
    state_topic: ClassVar[str]

    def __init__(self, settings: Settings, seat: Seat, link: Link) -> None:
        super().__init__(settings, seat, link)
        self._restored: dict[int, tuple[Journal, State]] = {}
        self._is_reassigned = False

    @abstractmethod
    def load(self, journal: Journal) -> State:
        """What the stage keeps in memory for one partition."""

    @property
    def states(self) -> dict[int, State]:
        return {} if self._is_reassigned else {number: state for number, (_, state) in self._restored.items()}

    def on_assignment(self) -> None:
        self._is_reassigned = True  # a batch may be in hand, so the journals are closed later

    async def restored(self, number: int) -> State:
        if self._is_reassigned:
            self._is_reassigned = False
            for each in list(self._restored):
                self.forget(each)
        if number not in self._restored:
            journal = Journal(self.seat.folder, self.link, self.state_topic, number)
            await journal.restore()
            self._restored[number] = journal, self.load(journal)
        return self._restored[number][1]

    def forget(self, number: int) -> None:
        """Drop the partition's unsaved changes, and all that it has in memory."""
        self._restored.pop(number)[0].close()
