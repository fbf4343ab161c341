"""What `gh issue list --json` and `gh pr list --json` print, in the shape of the REST API."""

import base64
import re
from contextlib import suppress
from typing import Any

from connectors.github.convert import ISSUE_COMMENT, REVIEW, Payload

_NAMES = {"createdAt": "created_at", "updatedAt": "updated_at", "submittedAt": "submitted_at", "mergedAt": "merged_at"}
_PULL_REQUEST_KEYS = frozenset({"isDraft", "mergedAt", "headRefName", "baseRefName", "reviews", "reviewDecision"})
_OWN_KEYS = _PULL_REQUEST_KEYS | {*_NAMES, "closedAt", "stateReason"}
_STATES = ("OPEN", "CLOSED", "MERGED")
_LINK = re.compile(r"https?://[^/]+/[^/]+/[^/]+/(?:issues|pull)/(\d+)")
# On comments `gh` does not mark apps.
_APPS = frozenset({"github-actions", "dependabot", "renovate", "codecov", "copilot-pull-request-reviewer"})


def is_gh_item(value: Payload) -> bool:
    if "html_url" in value or "source" in value:
        return False
    if _LINK.fullmatch(str(value.get("url"))):
        return "title" in value or "number" in value
    return {"number", "title"} <= value.keys() and (value.get("state") in _STATES or not _OWN_KEYS.isdisjoint(value))


def issue(item: Payload, repository_url: str) -> dict[str, Any]:
    """`repository_url` stands in where the `url` field was not asked for."""
    state = (item.get("state") or "").lower()
    is_pull = state == "merged" or not _PULL_REQUEST_KEYS.isdisjoint(item) or str(item.get("id")).startswith("PR_")
    url = item.get("url") or f"{repository_url}/{'pull' if is_pull else 'issues'}/{item['number']}"
    return _renamed(item) | {
        "html_url": url,
        "number": item.get("number") or url.rpartition("/")[2],
        "state": state,
        "merged": state == "merged",
        "state_reason": (item.get("stateReason") or "").lower(),
        "type": item.get("issueType"),
    }


def comment(item: Payload, kind: str, issue_url: str) -> dict[str, Any]:
    linked = (item.get("url") or "").partition(f"#{ISSUE_COMMENT}")[2]
    number = linked or database_id(item.get("id") or "")
    if number:
        return _renamed(item) | {"id": number, "html_url": f"{issue_url}#{kind}{number}"}
    return _renamed(item) | {
        "id": item.get("id") or item["submittedAt" if kind == REVIEW else "id"],
        "html_url": issue_url,
    }


def database_id(node_id: str) -> int | None:
    """The number that links and the REST API use. `gh` gives a review only its node id, which ends with it."""
    kind, _, packed = node_id.partition("_")
    with suppress(ValueError):
        data = base64.urlsafe_b64decode((packed or kind) + "===")
        if not packed:
            legacy = re.fullmatch(rb"\d+:[A-Za-z]+(\d+)", data)
            return int(legacy[1]) if legacy else None
        # MessagePack: an array of a version, the repository's id and the object's id.
        widths = {0xCC: 1, 0xCD: 2, 0xCE: 4, 0xCF: 8}
        if data[:2] == b"\x93\x00" and len(data) > 3:
            last = data[3 + widths.get(data[2], 0) :]
            if last and len(last) == 1 + widths.get(last[0], 0):
                return int.from_bytes(last[1:] or last)
    return None


def _renamed(item: Payload) -> dict[str, Any]:
    renamed = {_NAMES.get(name, name): value for name, value in item.items()}
    if "author" in item:
        author = item["author"] or {}
        login = author.get("login") or ""
        name = login.removeprefix("app/")
        is_app = name != login or name in _APPS or author.get("is_bot")
        renamed["user"] = {"login": f"{name}[bot]" if name and is_app else name}
    return renamed
