"""The methods of `Memory` as tools. Their signatures are the one source of the schemas and of the checks."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, Literal, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from nightwiki.errors import UsageError

READING = ("index", "context", "search", "read", "source")
TOOLS = (*READING, "remember", "correct", "report_outcome", "save_state", "record_session")
_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")


def checked(method: Callable[_Given, _Result]) -> Callable[_Given, _Result]:
    """Arguments are converted to their types, and a wrong one raises `UsageError`."""
    names = list(inspect.signature(method).parameters)

    @wraps(method)
    def call(*given: Any, **named: Any) -> _Result:
        arguments = dict(zip(names[1:], given[1:], strict=False)) | named
        if len(arguments) < len(given[1:]) + len(named):
            raise TypeError(f"{method.__name__}() was given too many arguments, or one twice")
        try:
            values = _arguments(method).model_validate(_storable(arguments))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc']))[:100]}: {each['msg']}" for each in error.errors()[:5])
            raise UsageError(f"Wrong arguments for {method.__name__}. {'; '.join(faults)}.") from None
        run: Callable[..., _Result] = method
        return run(given[0], **dict(values))

    return call


def tool_definitions(owner: type, style: Literal["openai", "anthropic"]) -> list[dict[str, Any]]:
    if style not in ("openai", "anthropic"):
        raise UsageError("The style is openai or anthropic.")
    definitions = []
    for name in TOOLS:
        method = inspect.unwrap(getattr(owner, name))
        schema = _arguments(method).model_json_schema()
        schema.pop("title")
        for parameter in schema["properties"].values():
            parameter.pop("title", None)
        about = {"name": name, "description": " ".join((method.__doc__ or "").split())}
        as_function = {"type": "function", "function": about | {"parameters": schema}}
        definitions.append(as_function if style == "openai" else about | {"input_schema": schema})
    return definitions


def call_tool(memory: object, name: str, arguments: Mapping[str, Any] | str | None) -> str:
    if name not in TOOLS:
        raise UsageError(f"There is no tool {name[:100]!r}. The tools are {', '.join(TOOLS)}.")
    try:
        given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments or {}
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The arguments are not JSON: {error}") from None
    if not isinstance(given, Mapping):
        raise UsageError("The arguments must be an object.")
    # Models often write null for what they mean to leave out.
    result = getattr(memory, name)(**{key: value for key, value in given.items() if value is not None})
    if name in READING:
        return str(result)
    if name == "record_session" and result is None:
        return "Not stored: this session is incognito, or memory is switched off."
    return f"Done: {result}" if result else "Done."


@cache
def _arguments(method: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(method, include_extras=True)
    _, *parameters = inspect.signature(method).parameters.values()
    fields: dict[str, Any] = {p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters}
    return create_model(method.__name__, __config__=ConfigDict(extra="forbid"), **fields)


def _storable(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """PostgreSQL refuses a NUL even in a query."""
    return {name: value.replace("\0", "") if isinstance(value, str) else value for name, value in arguments.items()}
