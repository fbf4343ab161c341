"""What one identity may read and write. Every call of the memory API goes through this."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import sqlalchemy as sa

from nightwiki.config.memory import ProfileSettings
from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.home import CONFIG, Home
from nightwiki.ledger.scopes import standing_of
from nightwiki.model.identity import Identity
from nightwiki.model.scope import TEAM, Scope, ScopeKind


@dataclass(frozen=True)
class Access:
    home: Home
    identity: Identity
    now: datetime
    incognito: bool = False
    by_hand: bool = False
    """The user is looking after their memory themselves, which they can do while it is switched off."""

    @property
    def own(self) -> Scope:
        return Scope("user", self.identity.user)

    @cached_property
    def profile(self) -> ProfileSettings:
        return profile_named(self.home.settings, self.identity.profile)

    @property
    def reads_wiki(self) -> bool:
        return "shared" in self.profile.scopes

    def readable(self, connection: sa.Connection) -> list[Scope]:
        """Nearest first."""
        agent = [Scope("agent", self.identity.agent)] if self.identity.agent else []
        own = [] if self._is_off(connection) else [self.own]
        return [scope for scope in (*own, *agent, TEAM) if scope.kind in self.profile.scopes]

    def leaves_traces(self, connection: sa.Connection) -> bool:
        return not (self.incognito or self._is_off(connection))

    def writable(self, connection: sa.Connection, kind: ScopeKind) -> Scope:
        if self.incognito:
            raise UsageError("This session is incognito, so nothing was stored.")
        if self._is_off(connection):
            raise switched_off(self.identity.user)
        if kind == "shared" and not self.identity.may_share:
            raise UsageError("Writing to shared memory is a right that this identity has not been granted.")
        if kind not in self.profile.scopes:
            raise UsageError(f"The profile {self.profile.name!r} has no {kind} scope.")
        if kind == "agent" and not self.identity.agent:
            raise UsageError("This identity names no agent, so it has no agent scope.")
        return next(scope for scope in self.readable(connection) if scope.kind == kind)

    def _is_off(self, connection: sa.Connection) -> bool:
        return not self.by_hand and standing_of(connection, self.own).off


def profile_named(settings: Settings, name: str | None) -> ProfileSettings:
    if name is None:
        return ProfileSettings(name="default")
    if found := next((profile for profile in settings.profiles if profile.name == name), None):
        return found
    known = ", ".join(profile.name for profile in settings.profiles) or "none"
    raise UsageError(f"{CONFIG} has no profile called {name!r}. Its [[profiles]]: {known}.")


def switched_off(user: str) -> UsageError:
    return UsageError(f"Memory is switched off for {user}, so nothing was stored.")
