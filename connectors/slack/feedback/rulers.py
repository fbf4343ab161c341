"""Who may rule."""

from collections.abc import Collection

from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.names import Payload, Person, to_person


class Rulers:
    def __init__(self, client: SlackClient, listed: Collection[str] | None) -> None:
        self._client, self._users = client, dict[str, Payload]()
        self._listed = None if listed is None else {each.casefold() for each in listed}

    def person(self, user: str) -> Person:
        return to_person(self._user(user))

    def is_bot(self, user: str) -> bool:
        return self.person(user).bot or bool(self._user(user).get("is_app_user"))

    def objection(self, user: str) -> str | None:
        """Why this person may not. Being listed does not let a guest or an outsider in."""
        found, team = self._user(user), self._client.identity.team
        teams = {found.get("team_id") or team, *((found.get("enterprise_user") or {}).get("teams") or ())}
        barred = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_invited_user", "deleted")
        if team not in teams or any(found.get(flag) for flag in barred):
            return "Only full members of this workspace may rule"
        # Not by name, which anyone can change to another's.
        known_as = {user.casefold(), (self.person(user).email or "").casefold()}
        if self._listed is not None and self._listed.isdisjoint(known_as):
            return "Only the people listed in nightwiki's settings may rule"
        return None

    def _user(self, user: str) -> Payload:
        if user not in self._users:
            try:
                self._users[user] = self._client.call("users.info", user=user)["user"]
            except RefusedError as error:
                if error.code not in ("user_not_found", "user_not_visible"):
                    raise
                self._users[user] = {"id": user, "is_stranger": True}
        return self._users[user]
