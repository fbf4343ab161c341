"""One run over the configured projects."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from connectors.jira.adf import Json
from connectors.jira.client import Client, RefusedError, in_project
from connectors.jira.convert import MALFORMED, is_restricted_issue, version_record
from connectors.jira.issues import IssueReader
from connectors.retrying import GaveUpError
from connectors.source import Checkpoint, Event, Failure, Gone, Listing, Pull, Shelved, SourceError
from nightwiki.model.cleaning import clean_record

OVERLAP = timedelta(minutes=30)
"""For a search index that lags, and a clock that is not ours."""
CHECKPOINT_EVERY = 100
OUTAGE = 5
"""After so many issues in a row that got no answer, it is the site that is failing."""
_ISSUE = "issue "


class Run:
    """The state has an entry for each project id: `cursor`, and `resume` while its first read is unfinished."""

    def __init__(self, client: Client, reader: IssueReader, request: Pull) -> None:
        self.client, self.reader, self.request = client, reader, request
        self.state: dict[str, Any] = dict(request.state)
        self.projects: dict[str, Json] = {}
        self.unanswered = 0

    def events(self, keys: list[str]) -> Iterator[Event]:
        failed = []
        for key in keys:
            try:
                project = self.client.project(key)
                self.projects[str(project["id"])] = project
            except RefusedError:
                failed.append(Failure(f"project {key}", f"its account cannot see a project {key}"))
        for item in self.request.retry:
            if item.startswith(_ISSUE):
                yield from self._again(item.removeprefix(_ISSUE))
        for project in self.projects.values():
            try:
                yield from self._backfill(project) if self.request.backfill else self._night(project)
            except RefusedError as error:
                failed.append(Failure(f"project {project['key']}", f"{project['key']} could not be searched ({error})"))
        if len(failed) == len(keys):
            raise SourceError("; ".join(failure.reason for failure in failed) or "its account can see no project")
        yield from failed

    def _backfill(self, project: Json) -> Iterator[Event]:
        # An issue that was active in the range may have been updated again since.
        since, until = _epoch(self.request.since), _epoch(self.request.until)
        for issue in self._search(project, f"updated >= {since} AND created <= {until}"):
            yield from self._issue(issue, project)

    def _night(self, project: Json) -> Iterator[Event]:
        shelf, request = str(project["id"]), self.request
        mark = self.state.get(shelf)
        if mark is None or "resume" in mark:
            yield from self._first_read(project, mark or {"cursor": _epoch(request.until)})
        if mark is not None:
            since = mark["cursor"] - int(OVERLAP.total_seconds() * 1000)
            # Renames, closed blockers and newly granted access leave `updated` alone, so a sweep reads more.
            jql = _open_or_recent(min(since, _epoch(request.since))) if request.sweep else f"updated >= {since}"
            for issue in self._search(project, jql):
                yield from self._issue(issue, project)
        self.state[shelf] = {"cursor": _epoch(request.until)}
        yield Checkpoint(dict(self.state))
        yield from self._releases(project)
        if request.sweep:
            yield from self._sweep(project)

    def _first_read(self, project: Json, mark: Mapping[str, int]) -> Iterator[Event]:
        since = mark.get("since", _epoch(self.request.since))
        jql = _open_or_recent(since) + (f" AND created >= {mark['resume']}" if "resume" in mark else "")
        for count, issue in enumerate(self._search(project, jql), 1):
            yield from self._issue(issue, project)
            if count % CHECKPOINT_EVERY == 0 and (created := _created(issue)):
                self.state[str(project["id"])] = {**mark, "since": since, "resume": created}
                yield Checkpoint(dict(self.state))

    def _search(self, project: Json, condition: str) -> Iterator[Json]:
        return self.client.issues(in_project(project, condition))

    def _issue(self, issue: Json, project: Json) -> list[Event]:
        try:
            events = self.reader.events(issue, project)
        except (RefusedError, GaveUpError, *MALFORMED) as error:
            return [self._failure(str(issue["id"]), issue.get("key"), error)]
        self.unanswered = 0
        return events

    def _failure(self, name: str, key: str | None, error: BaseException) -> Failure:
        self.unanswered += isinstance(error, GaveUpError)
        if self.unanswered >= OUTAGE:
            raise error
        reason = error if isinstance(error, SourceError) else f"an unexpected shape ({type(error).__name__})"
        return Failure(_ISSUE + name, f"{key or name} could not be read: {reason}")

    def _again(self, name: str) -> list[Event]:
        """Read one issue wherever it is now. Nothing means that it is in none of our projects."""
        try:
            issue = self.client.issue(name)
        except (RefusedError, GaveUpError) as error:
            return [self._failure(name, None, error)]
        if issue is None:
            return []
        if is_restricted_issue(issue, self.reader.levels):
            return [Gone(frozenset([name]), private=True)]
        project = self.projects.get(str(issue["fields"]["project"]["id"]))
        return self._issue(issue, project) if project else []

    def _releases(self, project: Json) -> Iterator[Event]:
        shelf, listed = f"{project['id']}/versions", set()
        try:
            versions = self.client.get(f"project/{project['id']}/versions")
            records = [version_record(self.reader.site, project, version, self.request.until) for version in versions]
        except (RefusedError, *MALFORMED) as error:
            yield Failure(f"versions of {project['key']}", f"the versions could not be read ({error})")
            return
        for record in records:
            listed.add(record.id)
            if held := self.request.known.latest(record.id):
                is_same = clean_record(record).body == held.body
                record = record.model_copy(update={"at": held.at if is_same else max(held.at, self.request.until)})
            yield Shelved(shelf, record)
        yield Listing(shelf, frozenset(listed))

    def _sweep(self, project: Json) -> Iterator[Event]:
        shelf = str(project["id"])
        listed = self.client.issue_ids(in_project(project))
        missing = sorted({held.id for held in self.request.known.on(shelf) if held.parent is None} - listed)
        if not listed or not missing:
            return
        # Search lags and issues move, so each is asked for by itself.
        for name in missing:
            if events := self._again(name):
                listed.add(name)
                yield from events
        # A token or a permission that lapsed on the way makes every issue look deleted.
        self.client.myself()
        self.client.project(shelf)
        yield Listing(shelf, frozenset(listed), top_level=True)


def _open_or_recent(since: int) -> str:
    return f"(statusCategory != Done OR updated >= {since})"


def _epoch(moment: datetime) -> int:
    """JQL reads a written time in the caller's own time zone, and only to the minute."""
    return int(moment.timestamp() * 1000)


def _created(issue: Json) -> int | None:
    try:
        return _epoch(datetime.fromisoformat(issue["fields"]["created"]))
    except MALFORMED:
        return None
