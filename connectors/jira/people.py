"""The people in Jira's payloads. Cloud knows them by account id, Data Center by user name."""

from collections.abc import Mapping
from typing import Any

from connectors.jira.adf import Json


def authorship(user: Json | None) -> dict[str, Any]:
    """A record's `author`, `author_email` and `bot`."""
    user = user or {}
    return {
        "author": user.get("displayName") or user.get("name") or None,
        "author_email": user.get("emailAddress") or None,
        "bot": user.get("accountType") == "app",
    }


def account_of(user: Json | None) -> str:
    return str((user or {}).get("accountId") or (user or {}).get("name") or "")


def people_in(payload: object) -> dict[str, str]:
    """The display name of every account that appears anywhere in it."""
    found, waiting = {}, [payload]
    while waiting:
        part = waiting.pop()
        if isinstance(part, list):
            waiting += part
        elif isinstance(part, Mapping):
            if isinstance(part.get("displayName"), str) and account_of(part):
                found[account_of(part)] = part["displayName"]
            waiting += part.values()
    return found
