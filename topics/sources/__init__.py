"""Where news comes from: files of every format through one reader, and live feeds."""

from .items import BadRecord, Entry, Item, Notice, Origin, ReadOptions
from .reader import Reader

__all__ = ["BadRecord", "Entry", "Item", "Notice", "Origin", "ReadOptions", "Reader"]
