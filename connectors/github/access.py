"""Whether the repository behind a configured name may be read."""

from dataclasses import dataclass
from datetime import datetime

from connectors.github.client import Client
from connectors.github.convert import Payload
from connectors.github.repository import Repository
from connectors.github.state import RepositoryState, State
from nightwiki.config.github import GitHubSettings

_WIDEST_FIRST = ("public", "internal", "private")


class BarredError(Exception):
    """The token can read the repository, but it is not what was configured."""

    def __init__(self, reason: str, remedy: str, withdrawn: str | None = None) -> None:
        super().__init__(f"{reason}. {remedy}")
        self.reason, self.remedy = reason, remedy
        self.withdrawn = withdrawn
        """The prefix of the records that are to be erased."""


@dataclass(frozen=True)
class Admitted:
    name: str
    """As it is configured."""
    repository: Repository
    details: Payload
    state: RepositoryState
    date: datetime
    """The server's time before anything in it was read."""

    @property
    def id(self) -> str:
        return str(self.details["id"])

    @property
    def path(self) -> str:
        # By its present name, because a redirect can lose the query.
        return f"/repos/{self.repository.name}"


def visibility(details: Payload) -> str:
    named = details.get("visibility")
    return named if named in _WIDEST_FIRST else "private" if details.get("private") else "public"


def admit(client: Client, name: str, site: str, settings: GitHubSettings, state: State) -> Admitted:
    """Look the name up, and note in `state` what it stands for."""
    answer = client.get(f"/repos/{name}")
    details = answer.data
    identity, present, owner = str(details["id"]), details["full_name"], (details.get("owner") or {}).get("id")
    earlier = state.names.get(name.lower(), identity)
    if earlier != identity and state.repositories[earlier].owner != owner:
        raise BarredError(
            "the name now belongs to another owner's repository",
            "Put the new name of yours in `repos`. To read this one, leave it out of `repos` for one run.",
        )
    if identity not in state.repositories:
        taken = any(other.prefix == present.lower() for other in state.repositories.values())
        prefix = f"{present.lower()}@{identity}" if taken else present.lower()
        state.repositories[identity] = RepositoryState(prefix=prefix, visibility=visibility(details))
    state.names[name.lower()] = identity
    mine = state.repositories[identity]
    narrowed = _WIDEST_FIRST.index(visibility(details)) > _WIDEST_FIRST.index(mine.visibility)
    if narrowed and {name.lower(), present.lower()}.isdisjoint(map(str.lower, settings.private)):
        mine.read, mine.files = {}, {}
        raise BarredError(
            f"it was {mine.visibility} and is now {visibility(details)}, so it is withdrawn",
            "If all the wiki's readers may see it, add it to `private` under [github]; else take it out of `repos`.",
            withdrawn=mine.prefix,
        )
    mine.owner, mine.visibility = owner, visibility(details)
    return Admitted(name, Repository(site, present, mine.prefix), details, mine, answer.date)
