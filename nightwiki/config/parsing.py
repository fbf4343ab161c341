"""TOML to settings, with errors that say how to mend the file."""

import difflib
import tomllib
from collections.abc import Iterator, Sequence
from typing import get_args

from pydantic import BaseModel, ValidationError

from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError


def parse_settings(text: str, origin: str = "nightwiki.toml") -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{origin} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise UsageError("\n".join(f"{origin}: {fault}" for fault in _faults(error))) from None


def _faults(error: ValidationError) -> Iterator[str]:
    # Values are never echoed: someone may have pasted a token into the file.
    for fault in error.errors():
        path = [part for part in fault["loc"] if isinstance(part, str)]
        key = ".".join(path)
        if fault["type"] == "extra_forbidden":
            known = _keys_at(path[:-1])
            nearest = difflib.get_close_matches(path[-1], known, n=1, cutoff=0.5)
            hint = f"Did you mean '{nearest[0]}'?" if nearest else f"The keys here are: {', '.join(known)}."
            yield f"unknown key '{key}'. {hint}"
        elif fault["type"] == "tuple_type":
            yield f"'{key}' should be a list, in square brackets"
        else:
            yield f"'{key}': {fault['msg'].removeprefix('Value error, ')}"


def _keys_at(path: Sequence[str]) -> list[str]:
    section: type[BaseModel] = Settings
    for name in path:
        hint = section.model_fields[name].annotation
        section = next(t for t in (hint, *get_args(hint)) if isinstance(t, type) and issubclass(t, BaseModel))
    return sorted(section.model_fields)
