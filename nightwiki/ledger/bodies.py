"""The model's dataclasses as the JSON that `body` columns hold."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_body(value: object, shape: Any = None) -> str:
    return _adapter(shape or type(value)).dump_json(value, exclude_defaults=True).decode()


def from_body(shape: type[T], body: str) -> T:
    value: T = _adapter(shape).validate_json(body)
    return value
