"""One issue from the live site as events: its versions, all its comments, and what must be withdrawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property

from connectors.jira.adf import Json
from connectors.jira.client import Client
from connectors.jira.convert import (
    Converter,
    comment_id,
    csv_comment_id,
    is_restricted_comment,
    is_restricted_issue,
    issue_id,
)
from connectors.jira.fields import catalogue
from connectors.jira.people import account_of, people_in
from connectors.jira.site import Site
from connectors.source import Event, Gone, Known, Listing, Shelved
from nightwiki.config.settings import Settings
from nightwiki.model.cleaning import clean_record
from nightwiki.model.record import Record


class IssueReader:
    def __init__(self, client: Client, site: Site, settings: Settings, known: Known) -> None:
        self.client, self.site, self.known, self.zone = client, site, known, settings.zone
        self.levels = settings.jira.security_levels if settings.jira else ()
        self.custom = catalogue(client.get("field"))

    def events(self, issue: Json, project: Json) -> list[Event]:
        """A list, so that an issue is stored whole or not at all."""
        name, shelf = issue_id(issue), str(project["id"])
        if is_restricted_issue(issue, self.levels):
            return [Gone(frozenset([name]), private=True)]
        issue = {**issue, "changelog": self._changelog(issue)}
        comments = self._comments(issue, project)
        people = people_in([issue, comments])
        converter = Converter(self.site, self.custom, lambda who: people.get(who) or self.client.name_of(who))
        tickets = self._unseen(converter.tickets(issue), datetime.fromisoformat(issue["fields"]["updated"]))
        public = [converter.comment(issue, comment) for comment in comments if not is_restricted_comment(comment)]
        events: list[Event] = [Shelved(shelf, record) for record in (*tickets, *public)]
        if hidden := frozenset(self._restricted_ids(name, comments)):
            events.append(Gone(hidden, private=True))
        # This also retires the copies that a CSV import made under ids of its own.
        return [*events, Listing(shelf, frozenset(comment.id for comment in public), parent=name)]

    def _changelog(self, issue: Json) -> Json:
        embedded = issue.get("changelog") or {}
        if (embedded and len(embedded["histories"]) >= embedded.get("total", 0)) or not self.client.is_cloud:
            return embedded  # Data Center embeds it whole, and has no other way to it
        return {"histories": _distinct(self.client.pages(f"issue/{issue['id']}/changelog", "values"))}

    def _comments(self, issue: Json, project: Json) -> list[Json]:
        embedded = issue["fields"].get("comment")
        if embedded and len(embedded["comments"]) >= embedded.get("total", 0):
            # Data Center marks internal notes with a property, which embedded comments lack.
            may_hide_notes = project.get("projectTypeKey") == "service_desk" and not self.client.is_cloud
            if not (may_hide_notes and embedded["comments"]):
                return list(embedded["comments"])
        path = f"issue/{issue['id']}/comment"
        return _distinct(self.client.pages(path, "comments", orderBy="created", expand="properties"))

    def _restricted_ids(self, issue: str, comments: Sequence[Json]) -> Iterator[str]:
        """With the ids that they have if they came in by CSV, which does not mark them."""
        seen: Counter[str] = Counter()
        for comment in comments:
            written = datetime.fromisoformat(comment["created"])
            twin = csv_comment_id(issue, written, self.zone, account_of(comment.get("author")))
            seen[twin] += 1
            if is_restricted_comment(comment):
                yield comment_id(issue, comment["id"])
                yield twin if seen[twin] == 1 else f"{twin}-{seen[twin]}"

    @cached_property
    def _read_before(self) -> set[str]:
        return {held.id for shelf in self.known.shelves() for held in self.known.on(shelf) if held.parent is None}

    def _unseen(self, versions: list[Record], updated: datetime) -> list[Record]:
        """What to add to the ledger's history of a ticket, ending in the present version."""
        present = versions[-1]
        held = self.known.latest(present.id)
        if held is None:
            return versions
        if present.id in self._read_before:
            # Rebuilt again after a rename or a move, old versions would differ from the stored ones.
            versions = [version for version in versions if version.at > held.at]
        if held.at > present.at:
            # An export is dated by the last activity, and must not outrank what the site shows now.
            is_same = clean_record(present).body == held.body
            present = present.model_copy(update={"at": held.at if is_same else max(held.at, updated)})
        return versions if versions and versions[-1] is present else [*versions, present]


def _distinct(items: Iterator[Json]) -> list[Json]:
    return list({item["id"]: item for item in items}.values())
