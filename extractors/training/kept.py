"""Results of slow steps are kept in the work folder, so that an interrupted run resumes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

T = TypeVar("T")


def kept(path: Path, shape: type[T], make: Callable[[], T]) -> T:
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=shape, dec_hook=_revive)
    except (FileNotFoundError, msgspec.DecodeError):  # an interrupted run can leave half a file
        result = make()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.msgpack.encode(result, enc_hook=_flatten))
    return result


def _flatten(value: range | np.ndarray) -> Any:
    if isinstance(value, range):
        return value.start, value.stop
    return value.tobytes(), value.dtype.str, value.shape


def _revive(kind: type, stored: Any) -> Any:
    return range(*stored) if kind is range else np.frombuffer(*stored[:2]).reshape(stored[2])
