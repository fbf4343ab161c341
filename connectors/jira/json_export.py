"""Saved answers of Jira's REST API: one issue, a search response, or an array of either."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from connectors.files.decoding import BadFileError, load_json
from connectors.importer import ExportFile, Skipped
from connectors.jira.adf import Json
from connectors.jira.convert import MALFORMED, Converter, is_restricted_comment, is_restricted_issue
from connectors.jira.csv_export import RESTRICTED
from connectors.jira.fields import catalogue
from connectors.jira.people import people_in
from connectors.jira.site import Site
from nightwiki.model.record import Record

_ISSUE = re.compile(r'"key"\s*:\s*"\w+-\d+"|"issuetype"\s*:\s*\{')
_FIELDS = re.compile(r'"(?:fields|changelog)"\s*:\s*\{')
_COMPANION = re.compile(r'"(?:issueTypes|clauseNames|projectTypeKey|issues)"\s*:|"components"\s*:\s*\[')


def is_jira_json(file: ExportFile, head: str) -> bool:
    has_issues = bool(_ISSUE.search(head) and _FIELDS.search(head))
    if not has_issues and not _COMPANION.search(head):
        return False
    try:
        payload = load_json(file)
    except BadFileError:
        # One object a line is a record file, whose `fields` may hold anything.
        return has_issues and not re.search(r'"source"\s*:\s*"', head.partition("\n")[0])
    is_empty_search = isinstance(payload, dict) and "issues" in payload and bool(payload.keys() & {"startAt", "isLast"})
    return is_empty_search or _is_project(payload) or _is_field_list(payload) or any(map(_is_issue, _issues(payload)))


def field_names(file: ExportFile) -> dict[str, str]:
    """The custom fields, if this is a saved answer of `/rest/api/2/field`."""
    try:
        payload = load_json(file) if b"clauseNames" in file.read(8192).replace(b"\0", b"") else None
        return catalogue(payload) if payload and _is_field_list(payload) else {}
    except (BadFileError, *MALFORMED):
        return {}


def read_json(
    file: ExportFile, site: Site | None, custom: Mapping[str, str], levels: Collection[str]
) -> Iterator[Record | Skipped]:
    payload = load_json(file)
    if _is_project(payload):
        yield Skipped(file.origin, "a Jira project's settings, not an issue", fault=False)
    if _is_project(payload) or _is_field_list(payload):
        return
    shared = {**custom, **_expanded_names(payload)}
    for number, issue in enumerate(_issues(payload), 1):
        if not _is_issue(issue):
            yield Skipped(f"{file.origin} (item {number})", "not a Jira issue: it lacks `key` or `fields`")
            continue
        where = f"{file.origin} ({issue['key']})"
        try:
            if is_restricted_issue(issue, levels):
                yield Skipped(where, RESTRICTED, fault=False)
                continue
            converter = Converter(_site(issue, site), shared | _expanded_names(issue), people_in(issue).get)
            yield from converter.tickets(issue)
            yield from _comments(converter, issue, where)
        except MALFORMED as error:
            yield Skipped(where, f"a Jira issue with {_fault(error)}")


def _comments(converter: Converter, issue: Json, where: str) -> Iterator[Record | Skipped]:
    page = issue["fields"].get("comment") or {}
    comments = page if isinstance(page, list) else page.get("comments") or []
    for number, comment in enumerate(comments, 1):
        try:
            if is_restricted_comment(comment):
                yield Skipped(where, "a restricted Jira comment or internal note", fault=False)
            else:
                yield converter.comment(issue, comment)
        except MALFORMED as error:
            yield Skipped(f"{where}, comment {number}", f"a Jira comment with {_fault(error)}")
    if isinstance(page, dict) and int(page.get("total") or 0) > len(comments):
        yield Skipped(
            where, "Jira left some of an issue's comments out of the file; the live source reads all", fault=False
        )


def _fault(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"no `{error.args[0]}`"
    is_time = re.search("isoformat|timezone|must be in|out of range", str(error))
    return "a time that is not in Jira's form, 2026-03-05T14:03:00.000+0000" if is_time else "a part of the wrong shape"


def _site(issue: Json, named: Site | None) -> Site:
    address = str(issue.get("self") or "")
    # With a scoped token, every site answers under the one host.
    if address.startswith(("https://", "http://")) and "/ex/jira/" not in address:
        return Site.at(address)
    return named or Site.unknown(issue["key"])


def _issues(payload: Any) -> Iterator[Any]:
    for part in payload if isinstance(payload, list) else [payload]:
        yield from part["issues"] if isinstance(part, dict) and isinstance(part.get("issues"), list) else [part]


def _expanded_names(payload: Any) -> dict[str, str]:
    """What `expand=names` adds to an issue or a search response."""
    parts = [part for part in (payload if isinstance(payload, list) else [payload]) if isinstance(part, dict)]
    maps = [part["names"] for part in parts if isinstance(part.get("names"), dict)]
    return catalogue({"id": field, "name": name} for names in maps for field, name in names.items())


def _is_issue(item: Any) -> bool:
    has_fields = isinstance(item, dict) and isinstance(item.get("fields"), dict)
    return has_fields and isinstance(item.get("key"), str) and bool(re.fullmatch(r"\w+-\d+", item["key"]))


def _is_project(payload: Any) -> bool:
    return isinstance(payload, dict) and "key" in payload and bool(payload.keys() & {"issueTypes", "projectTypeKey"})


def _is_field_list(payload: Any) -> bool:
    return isinstance(payload, list) and any(isinstance(field, dict) and "clauseNames" in field for field in payload)
