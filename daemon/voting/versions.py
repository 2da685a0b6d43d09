"""The order of a document's versions: by `updated` where both have one, else by entry into Kafka."""

from typing import Self

from msgspec import Struct

from ...topics.wire import Stamp, Version

Entry = tuple[Stamp, Stamp, str]


def _entry(version: Version) -> Entry:
    """Of two deliveries of one version, such as a dead letter and its second try, the later one counts."""
    delivery = version.delivery
    return delivery.entered, delivery.origin.stamp, delivery.id


class History(Struct, frozen=True, omit_defaults=True):
    """Enough about the versions accepted so far to tell whether another is newer than all of them.

    Dated and undated versions together have no total order, so comparing with the last one alone could
    let an old version back in.
    """

    dated: tuple[float, Entry] | None = None
    undated: Entry | None = None
    last_entered: Entry | None = None

    def precedes(self, version: Version) -> bool:
        entry = _entry(version)
        if version.updated is None:
            return self.last_entered is None or self.last_entered < entry
        return (self.dated is None or self.dated < (version.updated, entry)) and (
            self.undated is None or self.undated < entry
        )

    def including(self, version: Version) -> Self:
        entry = _entry(version)
        last_entered = max(entry, self.last_entered or entry)
        if version.updated is None:
            return type(self)(self.dated, entry, last_entered)
        return type(self)((version.updated, entry), self.undated, last_entered)
