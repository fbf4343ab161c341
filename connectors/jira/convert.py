"""Jira's REST payloads as records."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from connectors.jira.adf import Json, to_markdown
from connectors.jira.changelog import former_keys, rewind
from connectors.jira.fields import arranged, is_done, read_fields
from connectors.jira.markup import Names
from connectors.jira.people import authorship
from connectors.jira.site import Site, project_of
from nightwiki.model.record import Record

SOURCE = "jira"
MALFORMED = (KeyError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)
"""What converting a payload of the wrong shape raises."""


@dataclass(frozen=True)
class Converter:
    site: Site
    custom: Mapping[str, str]
    """Custom fields' names by id."""
    names: Names

    def tickets(self, issue: Json) -> list[Record]:
        """The issue's versions, oldest first. Without a changelog there is one, dated by the last activity."""
        raw, key = issue["fields"], issue["key"]
        changelog = issue.get("changelog") or {}
        histories = changelog.get("histories") or []
        fields, labels = read_fields(raw, self.custom, self.names)
        present = Record(
            source=SOURCE,
            site=self.site.name,
            id=issue_id(issue),
            kind="ticket",
            at=datetime.fromisoformat(raw.get("updated") or raw["created"]),
            created=datetime.fromisoformat(raw["created"]) if raw.get("created") else None,
            container=project_of(key),
            url=self.site.link(f"browse/{key}"),
            title=" ".join((raw.get("summary") or "").split()) or None,
            text=to_markdown(raw.get("description"), self.names),
            fields=fields,
            living=not is_done(raw),
            aliases=tuple(dict.fromkeys([key, *former_keys(histories)])),
            **authorship(raw.get("reporter") or raw.get("creator")),
        )
        complete = bool(changelog) and len(histories) >= int(changelog.get("total") or 0)
        return rewind(present, histories, labels, self.names, complete=complete)

    def comment(self, issue: Json, comment: Json) -> Record:
        return Record(
            source=SOURCE,
            site=self.site.name,
            id=comment_id(issue_id(issue), comment["id"]),
            kind="message",
            at=datetime.fromisoformat(comment.get("updated") or comment["created"]),
            created=datetime.fromisoformat(comment["created"]),
            container=project_of(issue["key"]),
            parent=issue_id(issue),
            url=self.site.link(f"browse/{issue['key']}?focusedCommentId={comment['id']}"),
            text=to_markdown(comment.get("body"), self.names),
            **authorship(comment.get("author")),
        )


def version_record(site: Site, project: Json, version: Json, seen: datetime) -> Record:
    """A release. Jira does not say when one was edited, so it dates from when we saw it, or from its release."""
    day = version.get("releaseDate") or ""
    released = bool(version.get("released"))
    name = str(version["name"]).strip()
    fields = {
        "Type": "Release",
        "Status": "Released" if released else "Archived" if version.get("archived") else "Unreleased",
        "Start date": version.get("startDate") or "",
        "Release date": day,
    }
    return Record(
        source=SOURCE,
        site=site.name,
        id=f"version/{version['id']}",
        kind="ticket",
        at=min(seen, datetime.fromisoformat(day).replace(tzinfo=UTC)) if released and day else seen,
        container=project["key"],
        url=site.link(f"projects/{project['key']}/versions/{version['id']}"),
        # A bare "2.1" does not say of what.
        title=f"{project.get('name') or project['key']} {name}" if name.lstrip("vV")[:1].isdigit() else name,
        text=(version.get("description") or "").strip(),
        fields=arranged(fields),
        living=fields["Status"] == "Unreleased",
    )


def issue_id(issue: Json) -> str:
    return str(issue.get("id") or issue["key"])


def comment_id(issue: str, comment: str) -> str:
    """Comments are numbered apart from issues, so the same number can be both."""
    return f"{issue}/comment/{comment}"


def csv_comment_id(issue: str, written: datetime, zone: tzinfo, account: str) -> str:
    """A CSV has no comment ids. The minute and the author are what an edit leaves alone."""
    author = hashlib.blake2b(account.encode(), digest_size=3).hexdigest()
    return comment_id(issue, f"{written.astimezone(zone):%Y%m%dT%H%M}-{author}")


def is_closed_level(level: str, allowed: Collection[str]) -> bool:
    return bool(level) and level.casefold() not in {name.casefold() for name in allowed}


def is_restricted_issue(issue: Json, allowed: Collection[str]) -> bool:
    raw = issue["fields"]
    level = raw.get("security") or {}
    by_role = (raw.get("issuerestriction") or {}).get("issuerestrictions") or {}
    return is_closed_level((level.get("name") or "unnamed") if level else "", allowed) or any(by_role.values())


def is_restricted_comment(comment: Json) -> bool:
    """Limited to a group or role, or an internal note of a service desk."""
    notes = [item.get("value") for item in comment.get("properties") or [] if item.get("key") == "sd.public.comment"]
    internal = any(str((note or {}).get("internal")).lower() == "true" for note in notes)
    return bool(comment.get("visibility")) or comment.get("jsdPublic") is False or internal
