"""Slack's Web API, under the one retry policy."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from connectors.retrying import RetryPolicy, Transient, retry_after
from connectors.slack.names import Payload
from connectors.source import SourceError
from nightwiki.home import Home

TOKEN = "SLACK_BOT_TOKEN"
PAGE = 500

_TOKEN_FAULTS = {
    "invalid_auth": "its token is not valid",
    "not_authed": "it received no token",
    "token_revoked": "its token was revoked",
    "token_expired": "its token has expired",
    "account_inactive": "its app was removed from the workspace",
    "not_allowed_token_type": "its token is not a bot or user token",
    "team_access_not_granted": "its token has no access to the workspace",
}
_PASSING_FAULTS = {"fatal_error", "internal_error", "service_unavailable", "request_timeout", "ratelimited"}
_ERROR_CODE = re.compile(r"[a-z0-9_]{1,80}")

# The SDK logs each failed attempt as an error, and whole messages when debugging.
_SILENT = logging.getLogger(f"{__name__}.sdk")
_SILENT.disabled = True


class TokenError(SourceError):
    """No call can work until the token is replaced."""


class RefusedError(SourceError):
    """Slack turned down one call, and would do so again."""

    def __init__(self, method: str, code: str, needed: str = "") -> None:
        self.code = code
        reasons = {
            "missing_scope": f"its token lacks the scope {needed or 'that ' + method + ' needs'}",
            "not_in_channel": "the app is not in the channel",
            "channel_not_found": "the app cannot see the channel",
        }
        super().__init__(reasons.get(code, f"it answered {method} with {code}"))


@dataclass(frozen=True)
class Identity:
    team: str
    name: str
    url: str | None
    """The workspace's address, with no slash at its end."""
    user: str
    bot: str | None
    """None for a user token."""

    def wrote(self, message: Payload) -> bool:
        """Whether our bot did. With a user token, `user` is a person, whose messages count like anyone's."""
        return bool(self.bot) and (message.get("bot_id") == self.bot or message.get("user") == self.user)


class _WebClient(WebClient):
    def _perform_urllib_http_request_internal(self, url: str, req: Request) -> dict[str, Any]:
        # urllib would send the token on to whatever host a redirect names.
        req.add_unredirected_header("Authorization", req.headers.pop("Authorization"))
        return super()._perform_urllib_http_request_internal(url, req)


def open_client(home: Home, retry: RetryPolicy | None = None) -> "SlackClient":
    token = home.secrets.get(TOKEN, "").strip()
    if not token:
        raise TokenError(f"{TOKEN} is not set")
    if not re.fullmatch(r"[!-~]+", token):
        raise TokenError(f"{TOKEN} has a space or another character that no token has")
    return SlackClient(token, home.settings.slack.base_url if home.settings.slack else None, retry or RetryPolicy())


class SlackClient:
    def __init__(self, token: str, base_url: str | None, retry: RetryPolicy) -> None:
        address = (base_url or WebClient.BASE_URL).rstrip("/")
        address += "/" if urlsplit(address).path else "/api/"
        self._retry = retry
        self._sdk = _WebClient(token, address, max(1, round(retry.timeout)), retry_handlers=[], logger=_SILENT)
        self.scopes: frozenset[str] | None = None
        """Those of the token, once Slack has listed them."""

    @cached_property
    def identity(self) -> Identity:
        me = self.call("auth.test")
        url = (me.get("url") or "").rstrip("/") or None
        return Identity(me["team_id"], me.get("team") or me["team_id"], url, me["user_id"], me.get("bot_id"))

    def call(self, method: str, **arguments: Any) -> Payload:
        """For calls that are safe to repeat."""
        return self._retry.call(lambda: self._attempt(method, params=arguments))

    def write_once(self, method: str, **arguments: Any) -> Payload:
        """One attempt, with a JSON body. After `Transient` the write may have happened: look before repeating it."""
        return self._attempt(method, json=arguments)

    def pages(self, method: str, **arguments: Any) -> Iterator[Payload]:
        cursors: set[str] = set()
        arguments = {"limit": PAGE, **arguments}
        while True:
            yield (page := self.call(method, **arguments))
            # A short or empty page is not the end.
            cursor = (page.get("response_metadata") or {}).get("next_cursor")
            if not cursor and not page.get("has_more"):
                return
            if not cursor or cursor in cursors:
                raise RefusedError(method, "a list that cannot be read to its end")
            cursors.add(cursor)
            arguments["cursor"] = cursor

    def items(self, method: str, key: str, **arguments: Any) -> Iterator[Payload]:
        for page in self.pages(method, **arguments):
            yield from page[key]

    def history(self, channel: str, oldest: str | None, latest: str) -> Iterator[Payload]:
        """Newest first, with both bounds included. Given `oldest` alone, Slack would page the other way."""
        options = {"channel": channel, "oldest": oldest, "include_all_metadata": True, "inclusive": True}
        last = None
        while True:
            resumed_at = last
            try:
                for message in self.items("conversations.history", "messages", latest=last or latest, **options):
                    if resumed_at is None or message.get("ts") != resumed_at:
                        yield message
                        last = message.get("ts") or last
                return
            except RefusedError as error:
                # A cursor goes stale while the threads of its page are read.
                if error.code != "invalid_cursor" or last == resumed_at:
                    raise

    def thread(self, channel: str, ts: str) -> list[Payload]:
        """The first message, then its replies. Empty when the thread is not there."""
        try:
            found = self.items("conversations.replies", "messages", channel=channel, ts=ts, include_all_metadata=True)
            # Each page may repeat the first message.
            return list({message.get("ts"): message for message in found}.values())
        except RefusedError as error:
            if error.code == "thread_not_found":
                return []
            raise

    def _attempt(self, method: str, **body: Any) -> Payload:
        try:
            response = self._sdk.api_call(method, **body)
        except SlackApiError as error:
            raise _explained(method, error.response) from None
        except (OSError, HTTPException, ValueError) as error:
            raise Transient(f"it could not be reached: {getattr(error, 'reason', error)}") from None
        if listed := _header(response, "x-oauth-scopes"):
            self.scopes = frozenset(scope.strip() for scope in listed.split(","))
        assert isinstance(response.data, dict)
        return response.data


def _header(response: SlackResponse, name: str) -> str | None:
    return next((value for key, value in response.headers.items() if key.lower() == name), None)


def _explained(method: str, response: SlackResponse) -> Exception:
    data = response.data if isinstance(response.data, dict) else {}
    # For a reply that is not JSON, the SDK puts the start of the body here.
    code = data["error"] if _ERROR_CODE.fullmatch(str(data.get("error", ""))) else None
    status, wait = response.status_code, retry_after(_header(response, "retry-after"))
    if code in _TOKEN_FAULTS:
        return TokenError(_TOKEN_FAULTS[code])
    if status == 429 or code == "ratelimited":
        return Transient("it limited our requests", wait)
    if status >= 500 or code in _PASSING_FAULTS:
        return Transient(f"it failed with {code or f'HTTP {status}'}", wait)
    if code is None and status == 200:
        return Transient("its reply was not that of the Slack API")
    return RefusedError(method, code or f"HTTP {status}", str(data.get("needed") or ""))
