"""Names from the live workspace, fetched when they are first needed."""

from collections.abc import Mapping
from functools import cached_property

from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.names import Names, Payload, Person, is_private, to_person


class Directory:
    """A look-up that fails for a passing reason raises: a stand-in name would make a false new version."""

    def __init__(self, client: SlackClient, channels: Mapping[str, Payload]) -> None:
        self._client = client
        public = {name: channel["name"] for name, channel in channels.items() if not is_private(channel)}
        self.names = Names(self._person, public.get, lambda group: self._groups.get(group))

    @cached_property
    def _people(self) -> dict[str, Person | None]:
        return {user["id"]: to_person(user) for user in self._client.items("users.list", "members")}

    @cached_property
    def _groups(self) -> dict[str, str]:
        try:
            groups = self._client.call("usergroups.list", include_disabled=True)["usergroups"]
        except RefusedError:
            return {}  # the free plan has none
        return {group["id"]: group.get("handle") or group["name"] for group in groups}

    def _person(self, user: str) -> Person | None:
        if user not in self._people:
            try:
                self._people[user] = to_person(self._client.call("users.info", user=user)["user"])
            except RefusedError:
                self._people[user] = None
        return self._people[user]
