"""The words that one `preprocess` worker has sent on, and the voter has not finished."""

from collections import defaultdict, deque

DOCUMENT_OVERHEAD_WORDS = 50
"""Even an empty document costs every stage a little."""


class Backlog:
    def __init__(self) -> None:
        self.words = 0
        self._openings: defaultdict[int, deque[tuple[int, int]]] = defaultdict(deque)
        self._finished: dict[int, int] = {}

    def add(self, partition: int, offset: int, words: int) -> None:
        self._openings[partition].append((offset, words + DOCUMENT_OVERHEAD_WORDS))
        self.words += words + DOCUMENT_OVERHEAD_WORDS
        # The voter's report can overtake the broker's acknowledgement.
        self.finish(partition, self._finished.get(partition, 0))

    def finish(self, partition: int, before_offset: int) -> None:
        self._finished[partition] = before_offset
        openings = self._openings[partition]
        while openings and openings[0][0] < before_offset:
            self.words -= openings.popleft()[1]
