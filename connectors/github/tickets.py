"""Issues and pull requests, each with all of its comments."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from connectors.github import convert
from connectors.github.client import RefusedError, stamp
from connectors.github.convert import DIFF_COMMENT, ISSUE_COMMENT, REVIEW, Payload
from connectors.github.visit import Visit, guarded
from connectors.source import Event, Record, Shelved

ABSENT = (404, 410)
_TOO_DEEP = 422
_PATHS = {ISSUE_COMMENT: "issues/{}/comments", DIFF_COMMENT: "pulls/{}/comments", REVIEW: "pulls/{}/reviews"}


class Tickets:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.stale = visit.retried("#")
        """The numbers whose comments must be read, whatever their own time says."""
        self.done: set[int] = set()

    def changed(self) -> Iterator[Event]:
        visit = self.visit
        refusal = None
        try:
            if visit.held and not visit.request.backfill:
                self._find_edited_comments()
        except RefusedError as error:
            refusal = error
        for issue in self._updated():
            yield from self.read(issue)
        for number in sorted(self.stale - self.done):
            yield from guarded(self.item(number), self._fetched(number))
        if refusal:
            raise refusal  # only now, so that the rest is stored and the same span is read again

    def read(self, issue: Payload) -> Iterator[Event]:
        if (number := int(issue["number"])) not in self.done:
            yield from guarded(self.item(number), self._events(issue))

    def item(self, number: int) -> str:
        return f"{self.visit.admitted.name}#{number}"

    def is_here(self, issue: Payload) -> bool:
        """A transferred issue is fetched from its new repository without a word."""
        return str(issue["repository_url"]).lower().endswith(self.visit.path.lower())

    def comments(self, number: int, kind: str, counted: int = 0) -> list[Record]:
        visit = self.visit
        rows = {row["id"]: row for row in visit.client.rows(f"{visit.path}/{_PATHS[kind].format(number)}")}
        if counted and not rows:
            raise RefusedError(200, "GitHub counts comments on it, but listed none")
        return [record for row in rows.values() if (record := convert.comment(visit.repository, number, kind, row))]

    def comments_since(self, kind: str, since: datetime) -> Iterator[tuple[int, str, Payload]]:
        """The repository's comments of one kind, each with its ticket's number and its record's id."""
        folder, link = ("issues", "issue_url") if kind == ISSUE_COMMENT else ("pulls", "pull_request_url")
        for row in self._deep_list(f"{self.visit.path}/{folder}/comments", stamp(since)):
            number = int(row[link].rpartition("/")[2])
            yield number, convert.comment_id(self.visit.repository, number, kind, row["id"]), row

    def _deep_list(self, path: str, since: str) -> Iterator[Payload]:
        # Newest first loses no row to an edit during the walk, but only oldest first can be taken up again.
        direction = "desc"
        while True:
            reached = since
            try:
                for row in self.visit.client.rows(path, sort="updated", direction=direction, since=since):
                    reached = stamp(datetime.fromisoformat(row["updated_at"]) - timedelta(seconds=1))
                    yield row
                return
            except RefusedError as error:
                if error.status != _TOO_DEEP or (direction == "asc" and reached <= since):
                    raise
                direction, since = "asc", reached if direction == "asc" else since

    def _find_edited_comments(self) -> None:
        """Editing a comment need not move its ticket's time."""
        for kind in (ISSUE_COMMENT, DIFF_COMMENT):
            for number, native_id, row in self.comments_since(kind, self.visit.since):
                if not self.visit.is_current(native_id, datetime.fromisoformat(row["updated_at"])):
                    self.stale.add(number)

    def _updated(self) -> Iterator[Payload]:
        visit = self.visit
        path, since = f"{visit.path}/issues", stamp(visit.since - timedelta(seconds=1))
        if visit.request.backfill:
            for issue in visit.client.rows(path, state="all", sort="created", direction="asc", since=since):
                if issue["created_at"] > stamp(visit.request.until):
                    return
                yield issue
            return
        yield from visit.client.rows(path, state="all", sort="updated", direction="desc", since=since)
        if visit.last_read is None:
            yield from visit.client.rows(path, state="open", sort="updated", direction="desc")

    def _fetched(self, number: int) -> Iterator[Event]:
        try:
            issue = self.visit.client.get(f"{self.visit.path}/issues/{number}").data
        except RefusedError as error:
            if error.status in ABSENT:
                return  # the sweep finds out what became of it
            raise
        if self.is_here(issue):
            yield from self._events(issue)

    def _events(self, issue: Payload) -> Iterator[Event]:
        visit, number = self.visit, int(issue["number"])
        self.done.add(number)
        ticket = convert.ticket(visit.repository, issue)
        if visit.is_current(ticket.id, ticket.at) and number not in self.stale:
            self.done.discard(number)
            yield Shelved(visit.shelf, ticket)
            return
        counted = issue.get("comments")
        comments = [] if counted == 0 else self.comments(number, ISSUE_COMMENT, counted or 0)
        if convert.is_pull_request(issue):
            comments += self.comments(number, REVIEW) + self.comments(number, DIFF_COMMENT)
        yield from visit.thread(ticket, comments)
