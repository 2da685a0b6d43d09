"""Settings from their sources: defaults < config.toml < HOPPERD_* variables < flags."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..topics.errors import HopperdError
from .settings import Settings

DEFAULT_FILE = Path("config.toml")
VARIABLE_PREFIX = "HOPPERD_"
FILE_VARIABLE = "HOPPERD_CONFIG"
# Kubernetes sets the last two for every service whose name starts with "hopperd".
NOT_A_SETTING = re.compile(r"HOPPERD_(CONFIG|TEST_.*|(.*_)?SERVICE_(HOST|PORT).*|(.*_)?PORT_\d+_.*)")
SECRET = re.compile("pass|secret|token", re.IGNORECASE)

Key = tuple[str, ...]


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Flags are named as settings, with a mapping for a section. None and [] stand for "not given"."""
    given: dict[Key, tuple[Any, str]] = {}
    if path := config or _usual_file():
        given |= {key: (_typed(key, value, path.parent), str(path)) for key, value in _leaves(_read(path))}
    for name, text in os.environ.items():
        is_ours = name.startswith(VARIABLE_PREFIX) and not NOT_A_SETTING.fullmatch(name)
        if is_ours and text and not text.startswith("tcp://"):
            key = tuple(name.removeprefix(VARIABLE_PREFIX).lower().split("__"))
            given[key] = _typed(key, text, Path()), name
    for key, value in _leaves(flags):
        if value is not None and value != []:
            given[key] = _typed(key, value, Path()), "the command line"

    values: dict[str, Any] = {}
    for key, (value, _) in given.items():
        section = values
        for name in key[:-1]:
            if not isinstance(section.get(name), dict):
                section[name] = {}
            section = section[name]
        section[key[-1]] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise HopperdError(_explain(error.errors()[0], given)) from None


def _usual_file() -> Path | None:
    if named := os.environ.get(FILE_VARIABLE):
        return Path(named)
    return DEFAULT_FILE if DEFAULT_FILE.is_file() else None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise HopperdError(
            f"Cannot read the settings in {path} ({error.strerror}): check the path."
        ) from None
    except UnicodeError:
        raise HopperdError(f"The settings in {path} are not UTF-8: save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise HopperdError(f"The settings in {path} are not valid TOML: {error}.") from None


def _leaves(values: Mapping[str, Any], parent: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in values.items():
        key = (*parent, name.lower().replace("-", "_"))
        if isinstance(value, Mapping):
            yield from _leaves(value, key)
        else:
            yield key, value


def _declared(model: type[BaseModel] = Settings, parent: Key = ()) -> Iterator[tuple[Key, list[Any]]]:
    """Each setting, with the types that it may have."""
    for name, field in model.model_fields.items():
        kind = field.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from _declared(kind, (*parent, name))
        else:
            kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
            yield (*parent, name), [get_origin(each) or each for each in kinds]


def _typed(key: Key, value: Any, folder: Path) -> Any:
    """Read text as a comma-separated list, or as a path from `folder`, where the setting takes one."""
    kinds = dict(_declared()).get(key, [])
    if isinstance(value, str) and list in kinds:
        return [item.strip() for item in value.split(",") if item.strip()]
    if isinstance(value, str | Path) and Path in kinds:
        return (folder / Path(value).expanduser()).absolute()
    return value


def _explain(error: ErrorDetails, given: Mapping[Key, tuple[Any, str]]) -> str:
    place = tuple(map(str, error["loc"]))
    reason = error["msg"].removeprefix("Value error, ")
    key = next((key for key in given if place and key[: len(place)] == place[: len(key)]), None)
    if key is None:
        return f"The settings do not fit together: {reason}."
    name, (value, source) = ".".join(key), given[key]
    if error["type"] == "extra_forbidden" and len(place) <= len(key):
        known = {declared[-1]: ".".join(declared) for declared, _ in _declared()}
        close = get_close_matches(key[-1], known, n=1)
        remedy = f"did you mean {known[close[0]]}?" if close else "remove it."
        return f"Unknown setting {name} in {source}: {remedy}"
    shown = name if SECRET.search(name) else f"{name} = {value!r}"
    return f"Bad setting {shown} in {source}: {reason[:1].lower()}{reason[1:]}."
