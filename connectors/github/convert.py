"""Objects of GitHub's APIs, as records."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from connectors.github.markup import visible
from connectors.github.repository import Repository
from nightwiki.model.record import Record

Payload = Mapping[str, Any]

MALFORMED = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
"""What converting an object of the wrong shape raises."""
ISSUE_COMMENT, REVIEW, DIFF_COMMENT = "issuecomment-", "pullrequestreview-", "discussion_r"
"""The three kinds of comment, named as in their links."""

_RESOLUTIONS = {"not_planned": "Not planned", "duplicate": "Duplicate"}
_ISSUE_URL = re.compile(r"/([^/]+)/issues/(\d+)$")


def is_pull_request(issue: Payload) -> bool:
    return bool(issue.get("pull_request") or re.search(r"/pull/\d+$", issue["html_url"]))


def ticket(repository: Repository, issue: Payload) -> Record:
    """An issue or a pull request, from `/issues` or from `/pulls`."""
    merged = issue.get("merged_at") or issue.get("merged") or (issue.get("pull_request") or {}).get("merged_at")
    status = "Merged" if merged else (issue.get("state") or "").capitalize()
    parent = _ISSUE_URL.search(issue.get("parent_issue_url") or "")
    fields = {
        "Status": status,
        "Type": "Pull request" if is_pull_request(issue) else (issue.get("type") or {}).get("name") or "Issue",
        "Resolution": _RESOLUTIONS.get(issue.get("state_reason") or "") if status == "Closed" else None,
        "Assignee": _listed(user["login"] for user in issue.get("assignees") or [issue.get("assignee")] if user),
        "Labels": _listed(label if isinstance(label, str) else label["name"] for label in issue.get("labels") or ()),
        "Milestone": (issue.get("milestone") or {}).get("title"),
        "Parent": f"{parent[1]}#{parent[2]}" if parent else None,
    }
    number = int(issue["number"])
    return build(
        repository,
        issue,
        id=repository.ticket_id(number),
        kind="ticket",
        title=issue["title"].strip(),
        fields=filled(fields),
        living=status == "Open" if status else None,
        aliases=repository.aliases(number),
    )


def comment_id(repository: Repository, number: int, kind: str, native_id: object) -> str:
    return f"{repository.ticket_id(number)}/{kind}{native_id}"


def comment(repository: Repository, number: int, kind: str, payload: Payload) -> Record | None:
    """None for one without text, such as a bare approval, and for a review that only its author can see yet."""
    if payload.get("state") in ("PENDING", "pending") or not visible(payload.get("body")):
        return None
    first = payload.get("in_reply_to_id")
    return build(
        repository,
        payload,
        id=comment_id(repository, number, kind, payload["id"]),
        kind="message",
        parent=comment_id(repository, number, kind, first) if first else repository.ticket_id(number),
        # A review has no time of its last edit, though some backups make one up.
        **({"at": payload["submitted_at"], "created": payload["submitted_at"]} if kind == REVIEW else {}),
    )


def milestone(repository: Repository, payload: Payload) -> Record:
    due = (payload.get("due_on") or "")[:10]
    return build(
        repository,
        {**payload, "user": payload.get("creator"), "body": payload.get("description")},
        id=repository.id_of("milestone", int(payload["number"])),
        kind="ticket",
        title=payload["title"].strip(),
        fields=filled({"Status": payload["state"].capitalize(), "Type": "Milestone", "Due date": due}),
        living=payload["state"] == "open",
    )


def release(repository: Repository, payload: Payload) -> Record | None:
    """None for a draft, which only those who may push can see."""
    published = payload.get("published_at")
    if payload.get("draft") or not published:
        return None
    fields = {
        "Type": "Pre-release" if payload.get("prerelease") else "Release",
        "Tag": payload["tag_name"],
        "Release date": published[:10],
    }
    return build(
        repository,
        {**payload, "user": payload.get("author")},
        id=repository.id_of("release", payload["id"]),
        kind="page",
        at=max(published, payload.get("updated_at") or published),
        created=published,
        title=payload.get("name") or payload["tag_name"],
        fields=filled(fields),
        living=False,
    )


def discussion(repository: Repository, node: Payload) -> Record:
    """The opening post, from GraphQL. It is dated speech: nobody keeps it up to date."""
    return build(
        repository,
        _from_graphql(node),
        id=repository.id_of("discussion", int(node["number"])),
        kind="message",
        title=node["title"].strip(),
        aliases=repository.aliases(node["number"]),
    )


def discussion_comment(repository: Repository, root: str, parent: str, node: Payload) -> Record | None:
    """None for one that is deleted, or that a moderator has hidden."""
    if node.get("deletedAt") or node.get("isMinimized") or not visible(node["body"]):
        return None
    return build(
        repository,
        _from_graphql(node),
        id=f"{root}/{node['id']}",
        kind="message",
        parent=parent,
        fields={"Answer": "Accepted"} if node.get("isAnswer") else {},
    )


def _from_graphql(node: Payload) -> Payload:
    author = node.get("author") or {}
    return {
        "user": {"login": f"{author['login']}[bot]"} if author.get("__typename") == "Bot" else author,
        "created_at": node["createdAt"],
        "updated_at": node["updatedAt"],
        "html_url": node["url"],
        "body": node["body"],
    }


def build(repository: Repository, payload: Payload, **particulars: Any) -> Record:
    """A record with the keys that every kind of object shares."""
    user = payload.get("user") or payload.get("actor") or {}
    # GitHub shows a deleted account as "ghost". An export that left the author out says nothing.
    login = user.get("login") or ("ghost" if "user" in payload else None)
    shared = {
        "source": "github",
        "site": repository.site,
        "container": repository.name,
        "at": payload.get("updated_at") or payload.get("created_at"),
        "created": payload.get("created_at"),
        "author": login,
        "bot": user.get("type") == "Bot" or (login or "").endswith("[bot]"),
        "url": payload.get("html_url"),
        "text": visible(payload.get("body")),
    }
    return Record.model_validate(shared | particulars)


def filled(fields: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names, key=str.casefold))
