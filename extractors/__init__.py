"""Text in, events out, without Kafka.

>>> from hopperd.extractors import Pipeline
>>> [event.type for event in Pipeline().extract("Police arrested two men.").events]
['Justice.Arrest-Jail']
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pipeline import Pipeline
    from .settings import ExtractionSettings

__all__ = ["ExtractionSettings", "Pipeline"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command which needs one small module here starts quickly.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import pipeline

    return getattr(pipeline, name)
