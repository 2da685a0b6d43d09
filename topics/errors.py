"""The errors that users are meant to read."""


class HopperdError(Exception):
    """A fault that the user can put right. The message is one line: the value, the reason, the remedy."""


class RejectedDocumentError(HopperdError):
    """A document that cannot be processed, through a fault of its own.

    `reason` is a short code from a small fixed set, fit for a metric label.
    """

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
