"""Record files: one version of a record per line, or the JSON array that `records --json` prints."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from pydantic import ValidationError

from connectors.files.decoding import BadFileError, decode, encoding_of, mend, parse_json
from connectors.files.timestamps import AmbiguousDateError, parse_timestamps
from connectors.files.walking import READ_ERRORS, open_file
from connectors.importer import ExportFile, ImportOptions, Skipped
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record

_REQUIRED = frozenset({"source", "id", "kind", "at"})
_TEXT_KEYS = ("source", "id", "site", "author", "container", "parent", "title", "text")
_HEAD = 1 << 16
_LONG_HEAD = 1 << 24
_ARRAY = re.compile(r"\s*\[\s*\{")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_NEXT_ITEM = re.compile(r'\n[ \t]*(?=\{\s*"source")')
_ZONED = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)")
_NOT_DATA = ("#", "//", "```")
_INVALID = object()

Entry = tuple[int, Any]
"""A line number, and the JSON value that starts there or `_INVALID`."""


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    return [file for file in files if _holds_records(file)]


def read(files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
    for file in files:
        try:
            for line, value in _entries(file):
                try:
                    yield _record(value, options.settings)
                except BadFileError as error:
                    yield Skipped(f"{file.origin}:{line}", error.reason)
        except BadFileError as error:
            yield error.skipped(file.origin)
        except READ_ERRORS:
            yield Skipped(file.origin, "could not be read to its end")


def _holds_records(file: ExportFile) -> bool:
    head = decode(file.read(_HEAD))
    by_name = file.path.suffix.lower() in (".jsonl", ".ndjson")
    if not by_name and not (head.lstrip().startswith(("{", "[")) and '"source"' in head.lower()):
        return False
    objects = _first_objects(head)
    if not objects and file.size > _HEAD:
        objects = _first_objects(decode(file.read(_LONG_HEAD)))
    # A file that lacks one required key is still claimed, so that the report can name the key.
    return any(len(_REQUIRED & {key.strip().lower() for key in value}) >= 3 for value in objects)


def _first_objects(text: str) -> list[dict[str, Any]]:
    entries = _array_entries(text) if _ARRAY.match(text) else _line_entries(text.split("\n"))
    return [value for _, value in islice(entries, 50) if isinstance(value, dict)]


def _entries(file: ExportFile) -> Iterator[Entry]:
    head = file.read(_HEAD)
    if _ARRAY.match(decode(head)):
        yield from _array_entries(decode(file.read(-1)))
        return
    encoding = encoding_of(head)
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    with io.TextIOWrapper(open_file(file), encoding, errors) as lines:
        yield from _line_entries(line if line.isascii() else mend(line).lstrip("\ufeff") for line in lines)


def _parsed(text: str) -> Any:
    try:
        return parse_json(text.rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return _INVALID


def _line_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """An object may run on over indented lines, as `jq` prints it."""
    start, unfinished = 0, list[str]()
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(_NOT_DATA):
            continue
        value = _parsed(line)
        if unfinished and line[0] in ' \t}"' and not isinstance(value, dict):
            unfinished.append(line)
            continue
        if unfinished:
            yield start, _parsed("".join(unfinished))
            unfinished = []
        if value is _INVALID:
            start, unfinished = number, [line]
        else:
            yield number, value
    if unfinished:
        yield start, _parsed("".join(unfinished))


def _array_entries(text: str) -> Iterator[Entry]:
    decoder = json.JSONDecoder(strict=False)
    position, counted, line = text.index("[") + 1, 0, 1
    while gap := _BETWEEN_ITEMS.match(text, position):
        start = gap.end()
        line, counted = line + text.count("\n", counted, start), start
        if text.startswith("]", start):
            if not (following := _ARRAY.match(text, start + 1)):
                return
            position = following.end() - 1
            continue
        try:
            _, position = decoder.raw_decode(text, start)
            yield line, _parsed(text[start:position])
        except (ValueError, RecursionError):
            yield line, _INVALID
            if not (following := _NEXT_ITEM.search(text, start)):
                return
            position = following.end()


def _record(value: Any, settings: Settings) -> Record:
    if not isinstance(value, dict):
        raise BadFileError("not valid JSON" if value is _INVALID else "not a JSON object")
    given = {key.strip().lower(): item for key, item in value.items() if item is not None and item != ""}
    for key in _TEXT_KEYS:
        if type(given.get(key)) in (int, float):
            given[key] = _text(given[key])
    for key in ("source", "kind"):
        if isinstance(given.get(key), str):
            given[key] = given[key].strip().lower() if key == "kind" else given[key].strip()
    for key in ("at", "created"):
        if key in given:
            given[key] = _moment(key, given[key], settings)
    if isinstance(fields := given.get("fields"), dict):
        given["fields"] = {name: _text(item) for name, item in fields.items() if item is not None}
    try:
        return Record.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = " is missing" if fault["type"] == "missing" else f": {fault['msg'].removeprefix('Value error, ')}"
        raise BadFileError(f"'{fault['loc'][0]}'{problem}") from None


def _moment(key: str, value: Any, settings: Settings) -> datetime | str:
    if isinstance(value, str) and _ZONED.fullmatch(value):
        return value
    try:
        [moment] = parse_timestamps([str(value)], settings)
    except AmbiguousDateError:
        raise BadFileError(f"'{key}' could have the day or the month first; use --date-order dmy|mdy") from None
    if moment is None:
        raise BadFileError(f"'{key}' is not a time; write it like 2026-03-05T14:03:00Z")
    return moment


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return ", ".join(_text(item) for item in value if item is not None)
    # Data frames write a column of ids that has gaps as 41.0.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else json.dumps(value, ensure_ascii=False)
