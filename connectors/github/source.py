"""The live GitHub source."""

import re
from collections.abc import Callable, Iterator

import sqlalchemy as sa

from connectors.github.access import Admitted, BarredError, admit
from connectors.github.checks import findings
from connectors.github.client import DEFAULT_URL, Client
from connectors.github.discussions import read_discussions
from connectors.github.markdown_files import read_files
from connectors.github.plans import read_milestones, read_releases
from connectors.github.repository import Repository, site_at
from connectors.github.state import State
from connectors.github.ticket_sweep import read_tickets
from connectors.github.visit import ITEM_ERRORS, Visit, why
from connectors.retrying import RetryPolicy
from connectors.source import Checkpoint, Event, Failure, Finding, Gone, Pull, Source, SourceError
from nightwiki.config.github import GitHubSettings
from nightwiki.home import Home
from nightwiki.ledger.schema import records
from nightwiki.ledger.sources import load_source

EVENTS_A_CHECKPOINT = 200
PARTS: dict[str, Callable[[Visit], Iterator[Event]]] = {
    "issues": read_tickets,
    "milestones": read_milestones,
    "releases": read_releases,
    "discussions": read_discussions,
    "files": read_files,
}


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    token = home.secrets.get("GITHUB_TOKEN", "").strip()
    if not token:
        raise SourceError("GITHUB_TOKEN is not set")
    if not re.fullmatch(r"[!-~]+", token):
        raise SourceError("GITHUB_TOKEN holds a space or a character that no token has")
    return GitHubSource(home, home.settings.github or GitHubSettings(), token, retry or RetryPolicy())


class GitHubSource:
    name = "github"

    def __init__(self, home: Home, settings: GitHubSettings, token: str, retry: RetryPolicy) -> None:
        self._home, self._settings = home, settings
        self._client = Client(settings.base_url or DEFAULT_URL, token, retry)
        self.site = site_at(settings.base_url or DEFAULT_URL)
        self.history_days, self.sweep_days = settings.history_days, settings.sweep_days

    def check(self) -> Iterator[Finding]:
        return findings(self._client, self.site, self._settings, self._home.settings.wiki.remote, self._stored_state())

    def pull(self, request: Pull) -> Iterator[Event]:
        # A backfill is given no state, but must use the same ids and keep out what turned private.
        state = self._stored_state() if request.backfill else State.model_validate(request.state)
        configured = {name.lower() for name in self._settings.repos}
        state.names = {name: identity for name, identity in state.names.items() if name in configured}
        try:
            for count, event in enumerate(self._repositories(request, state), 1):
                yield event or _checkpoint(state)
                if count % EVENTS_A_CHECKPOINT == 0:
                    yield _checkpoint(state)
        except SourceError:
            # The next run skips the threads that are stored, so a read that outlasts the rate limit still ends.
            yield _checkpoint(state)
            raise
        yield _checkpoint(state)

    def _stored_state(self) -> State:
        with self._home.ledger.read() as connection:
            return State.model_validate(load_source(connection, self.name).checkpoint)

    def _ever_stored(self, prefix: str) -> frozenset[str]:
        """Also what was imported or deleted, which no shelf shows but whose text the ledger still has."""
        mine = (records.c.source == self.name) & (records.c.site == self.site)
        inside = sa.or_(*(records.c.native_id.startswith(prefix + mark, autoescape=True) for mark in "#/"))
        with self._home.ledger.read() as connection:
            return frozenset(connection.scalars(sa.select(records.c.native_id).where(mine, inside)))

    def _repositories(self, request: Pull, state: State) -> Iterator[Event | None]:
        """None asks for a checkpoint."""
        remote = self._home.settings.wiki.remote
        names = [name for name in self._settings.repos if not Repository(self.site, name, "").is_at(remote)]
        visited: set[str] = set()
        lost: list[str] = []
        for name in names:
            try:
                admitted = admit(self._client, name, self.site, self._settings, state)
            except BarredError as error:
                if error.withdrawn:
                    yield Gone(self._ever_stored(error.withdrawn), private=True)
                yield Failure(name, str(error))
            except ITEM_ERRORS as error:
                lost.append(f"{name}: {why(error)}")
                yield from _failure(request, name, name, why(error))
            else:
                if admitted.id not in visited and not admitted.repository.is_at(remote):
                    visited.add(admitted.id)
                    yield from self._parts(request, admitted)
        if lost and len(lost) == len(names):
            raise SourceError(lost[0] + (f" (and {len(lost) - 1} more repositories failed)" if lost[1:] else ""))

    def _parts(self, request: Pull, admitted: Admitted) -> Iterator[Event | None]:
        name = admitted.name
        for part, read in PARTS.items():
            if part in self._settings.skip:
                continue
            item = f"{name}: {part}"
            # What failed may have missed its sweep.
            sweep = request.sweep or name in request.retry or item in request.retry
            try:
                yield from read(Visit(self._client, admitted, part, request, self._home.settings, sweep))
            except ITEM_ERRORS as error:
                yield from _failure(request, name, item, why(error), part)
            else:
                # The earlier of two clocks, so that neither can make the next run skip anything.
                admitted.state.read[part] = min(admitted.date, request.until)
            yield None


def _checkpoint(state: State) -> Checkpoint:
    return Checkpoint(state.model_dump(mode="json"))


def _failure(request: Pull, name: str, item: str, reason: str, part: str | None = None) -> Iterator[Failure]:
    """The threads that were waiting to be tried again go on waiting."""
    yield Failure(item, reason)
    markers = {"issues": f"{name}#", "discussions": f"{name}/discussions/"}
    beginnings = tuple(marker for owner, marker in markers.items() if part in (None, owner))
    yield from (Failure(waiting, reason) for waiting in request.retry if waiting.startswith(beginnings))
