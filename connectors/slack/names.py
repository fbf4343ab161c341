"""What people call the users, groups and channels that Slack refers to by id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Payload = Mapping[str, Any]
"""An object as Slack sends or exports it."""


@dataclass(frozen=True)
class Person:
    name: str
    email: str | None = None
    bot: bool = False


@dataclass(frozen=True)
class Names:
    """Each look-up gives None for an id that it does not know."""

    person: Callable[[str], Person | None] = lambda _: None
    channel: Callable[[str], str | None] = lambda _: None
    group: Callable[[str], str | None] = lambda _: None

    def of(self, identifier: str, label: str = "") -> str:
        """People from other organisations are often in no list, so they get a name that stays the same."""
        known = self.person(identifier)
        return known.name if known else label or f"User {identifier}"


def to_person(user: Payload) -> Person:
    profile = user.get("profile") or {}
    spellings = (profile.get("real_name"), user.get("real_name"), profile.get("display_name"), user.get("name"))
    name = next((" ".join(name.split()) for name in spellings if isinstance(name, str) and name.strip()), None)
    bot = bool(user.get("is_bot")) or user["id"] == "USLACKBOT"
    return Person(name or f"User {user['id']}", profile.get("email") or None, bot)


def is_private(channel: Payload) -> bool:
    return any(channel.get(flag) for flag in ("is_private", "is_group", "is_im", "is_mpim"))


def plain_name(name: str) -> str:
    """A channel's name or id, however it was typed."""
    return name.strip().removeprefix("#").casefold()
