"""The importer of GitHub JSON: replies of the REST API, backups that wrap them, and the output of `gh`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from types import NoneType

from pydantic import ValidationError

from connectors.files.decoding import BadFileError, decode
from connectors.files.walking import READ_ERRORS
from connectors.github import convert, gh_output
from connectors.github.convert import DIFF_COMMENT, ISSUE_COMMENT, MALFORMED, REVIEW, Payload
from connectors.github.json_objects import entries
from connectors.github.repository import Repository, repository_at
from connectors.importer import ExportFile, ImportOptions, Skipped
from nightwiki.model.record import Record

_HEAD = 1 << 17
_HINT = re.compile(r'"(?:html_url|login|number|createdAt|updatedAt)"\s*:')
_API_URL = re.compile(r'"(?:issue_)?url"\s*:\s*"https?://[^"]{1,300}/repos/[^"/]+/[^"/]+/(?:issues|pulls)/\d+"')
_LINK = re.compile(
    r"https?://[^/]+/[^/]+/[^/]+/(?:(?:issues|pull)/(?P<number>\d+)(?:/files)?"
    rf"(?:#(?P<comment>{ISSUE_COMMENT}|{REVIEW}|{DIFF_COMMENT})\d+)?|(?P<other>milestone|releases)s?/.+)"
)
# Where search results, and the backup tools' wrappers, keep further objects.
_NESTED = (
    *("items", "issue", "pull", "issues", "pulls", "events", "comments", "reviews", "review_comments"),
    *("comment_data", "comment_regular_data", "review_data"),
)
_DEEPEST = 3
_SHAPES: dict[str, tuple[type, ...]] = {"number": (int, str), "title": (str,), "body": (str, NoneType)}

Result = Record | Skipped


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    return [file for file in files if _is_github(file)]


def read(files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Result]:
    for file in files:
        try:
            text = decode(file.read(-1))
        except BadFileError as error:
            yield error.skipped(file.origin)
            continue
        except READ_ERRORS:
            yield Skipped(file.origin, "could not be read to its end")
            continue
        for entry in entries(text):
            where = f"{file.origin}:{entry.line}"
            if entry.value is None:
                yield Skipped(where, entry.fault)
            elif found := list(_objects(entry.value)):
                for item in found:
                    yield from _results(item, where, options)
            elif "event" in entry.value:
                yield Skipped(where, "a GitHub event that is no comment", fault=False)
            elif entry.value.get("items") != []:
                yield Skipped(where, _why_unknown(entry.value))


def _is_github(file: ExportFile) -> bool:
    head = decode(file.read(_HEAD))
    named = file.path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    if not (named or head.lstrip().startswith(("{", "["))) or not _HINT.search(head):
        return False
    first = list(islice(entries(head), 20))
    if file.size > _HEAD and not (first and first[0].value):
        # The first object is longer than the head.
        first = list(islice(entries(decode(file.read(-1))), 20))
    if any(entry.value and next(_objects(entry.value), None) for entry in first):
        return True
    return any(entry.fault for entry in first) and bool(_API_URL.search(head))


def _objects(value: Payload, depth: int = 0) -> Iterator[Payload]:
    """The issues, comments and so on in `value`, itself among them."""
    if gh_output.is_gh_item(value):
        yield value
        return
    if _LINK.fullmatch(str(value.get("html_url"))):
        yield value
    for name in _NESTED if depth < _DEEPEST else ():
        inner = value.get(name)
        for item in inner if isinstance(inner, list) else [inner]:
            if isinstance(item, dict):
                yield from _objects(item, depth + 1)


def _why_unknown(value: Payload) -> str:
    if "message" in value and "documentation_url" in value:
        return "an error reply from GitHub in place of data; the export may be incomplete"
    return "no `html_url` of an issue, pull request, comment, milestone or release"


def _results(item: Payload, where: str, options: ImportOptions) -> Iterator[Result]:
    address = str(item.get("html_url") or item.get("url") or options.site or "")
    repository = repository_at(address)
    if repository is None:
        yield Skipped(
            where, "no repository is named: add `url` to `gh --json`, or give --site https://github.com/OWNER/NAME"
        )
    elif repository.is_at(options.settings.wiki.remote):
        yield Skipped(where, "from the wiki's own repository", fault=False)
    elif wrong := [key for key, shape in _SHAPES.items() if not isinstance(item.get(key, ""), shape)]:
        yield Skipped(where, f"a GitHub item without a valid `{wrong[0]}`")
    elif "html_url" in item:
        yield _attempt(partial(_from_rest, repository, item), where)
    else:
        yield from _from_gh(repository, item, where)


def _from_rest(repository: Repository, item: Payload) -> Record | None:
    link = _LINK.fullmatch(item["html_url"])
    assert link
    if link["comment"]:
        return convert.comment(repository, int(link["number"]), link["comment"], item)
    if link["other"]:
        return (convert.milestone if link["other"] == "milestone" else convert.release)(repository, item)
    return convert.ticket(repository, item)


def _from_gh(repository: Repository, item: Payload, where: str) -> Iterator[Result]:
    if not (item.get("updatedAt") or item.get("createdAt")):
        yield Skipped(where, "no time is given: add `createdAt,updatedAt` to `gh --json`")
        return
    home = f"https://{repository.site or 'github.com'}/{repository.name}"
    ticket = _attempt(lambda: convert.ticket(repository, gh_output.issue(item, home)), where)
    yield ticket
    if isinstance(ticket, Skipped):
        return
    url, number = ticket.url or home, int(ticket.id.rpartition("#")[2])

    def comment(kind: str, payload: Payload) -> Record | None:
        return convert.comment(repository, number, kind, gh_output.comment(payload, kind, url))

    for name, kind in (("comments", ISSUE_COMMENT), ("reviews", REVIEW)):
        for payload in item[name] if isinstance(item.get(name), list) else ():
            yield _attempt(partial(comment, kind, payload), where)


def _attempt(conversion: Callable[[], Record | None], where: str) -> Result:
    try:
        return conversion() or Skipped(where, "a review or comment without text, or a draft", fault=False)
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        what = "time (such as 2026-03-05T14:03:00Z)" if name in ("at", "created") else name
        return Skipped(where, f"a GitHub item without a valid {what}")
    except KeyError as error:
        return Skipped(where, f"a GitHub item without `{error.args[0]}`")
    except MALFORMED:
        return Skipped(where, "a GitHub item with a value of the wrong type")
