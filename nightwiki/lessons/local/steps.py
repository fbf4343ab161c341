"""What an agent's tool calls show: what worked, what failed, and which files were made."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from nightwiki.model.session import Step

LONGEST = 120
MOST = 40
_PATHS = ("file_path", "path", "filename", "file", "notebook_path", "target_file", "filepath")
_OUTPUTS = ("output", "output_path", "output_file", "out", "destination", "dest", "save_as")
_TELLING = ("command", "cmd", "query", "sql", "pattern", "url", *_PATHS, *_OUTPUTS, "name", "title", "subject")
_WRITES = re.compile(r"write|edit|create|save|export|replace|insert|patch|append|render|generate", re.IGNORECASE)
_REDIRECTED = re.compile(r"(?:(?<![\d&=<>-])>>? ?|\btee (?:-a )?|\s(?:-o|--out(?:put)?)[ =])([\w~./-]+\.[A-Za-z]\w*)")
_PATCHED = re.compile(r"\*\*\* (?:Add|Update) File: ([^\s\\]+)")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_NO_CAUSE = re.compile(r"exit (?:code|status):? \d+$|traceback \(most recent", re.IGNORECASE)


def worked(steps: Sequence[Step]) -> tuple[str, ...]:
    return tuple(line for line, _ in groupby(_line(step) for step in steps if not step.failed))[-MOST:]


def dead_ends(steps: Sequence[Step]) -> tuple[str, ...]:
    lines = (" -> ".join(filter(None, (_line(step), _error(step.result)))) for step in steps if step.failed)
    return tuple(dict.fromkeys(lines))[-MOST:]


def files(steps: Sequence[Step]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path for step in steps if not step.failed for path in _written(step)))


def shorten(text: str, longest: int = LONGEST) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def _arguments(step: Step) -> dict[str, str]:
    try:
        given = json.loads(step.arguments)
    except (ValueError, RecursionError):
        given = step.arguments
    named = given if isinstance(given, dict) else {"command": given}
    texts = {key: " ".join(map(str, value)) if isinstance(value, list) else value for key, value in named.items()}
    return {key: str(value).strip() for key, value in texts.items() if isinstance(value, str | int | float)}


def _line(step: Step) -> str:
    given = _arguments(step)
    keys = [key for key in _TELLING if given.get(key)]
    # An editor's `command` is only "view" or "create".
    keys = keys[:2] if keys[:1] == ["command"] and given["command"].isidentifier() else keys[:1]
    told = " ".join(given[key] for key in keys) or ", ".join(f"{key}={value}" for key, value in given.items() if value)
    return shorten(f"{step.tool}: {told}" if told else step.tool)


def _error(result: str) -> str:
    lines = [line for line in re.sub(r"</?tool_use_error>", "", result).splitlines() if line.strip()]
    telling = [line for line in lines if not _NO_CAUSE.match(line)]
    # Python names its error last.
    is_trace = any(line.startswith("Traceback") for line in lines[:2])
    return shorten((telling or lines or [""])[-1 if is_trace else 0])


def _written(step: Step) -> Iterable[str]:
    given = _arguments(step)
    command = given.get("command", given.get("cmd", ""))
    if _WRITES.search(step.tool) and command != "view":
        yield from (given[key] for key in _PATHS if given.get(key))
    yield from (given[key] for key in _OUTPUTS if re.fullmatch(r"\S+\.[A-Za-z]\w{0,7}", given.get(key, "")))
    yield from _REDIRECTED.findall(_QUOTED.sub("", command.partition("\n")[0]))
    yield from _PATCHED.findall(step.arguments)
