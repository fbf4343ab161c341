"""GitHub's REST and GraphQL APIs through PyGithub's requester, as plain JSON, under the one retry policy.

PyGithub's objects are avoided: reading a key that a list row lacks makes them fetch the whole object.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import requests
from github import Auth, Github

from connectors.files.decoding import parse_json
from connectors.github.convert import Payload
from connectors.retrying import GaveUpError, RetryPolicy, Transient, retry_after
from connectors.source import SourceError

DEFAULT_URL = "https://api.github.com"
API_VERSION = "2022-11-28"
PAGE, SMALL_PAGE = 100, 25
SECONDARY_WAIT = 60
MOST_SERVER_FAULTS = 5
"""After so many calls in a row have been given up, the server is down and the items are not to blame."""

_NEXT = re.compile(r'<(https?://[^/>\s]+/[^>\s]*)>;\s*rel="next"')
_GRAPHQL_STATUS = {"NOT_FOUND": 404, "FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403}

# When debugging, the SDK logs whole answers before any secret in them is masked.
# A filter, since any library that configures logging undoes `disabled`.
logging.getLogger("github.Requester").addFilter(lambda _: False)


class RefusedError(Exception):
    """One call failed for good, and others may still work."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class TokenError(SourceError):
    """The token is not accepted at all."""


@dataclass(frozen=True)
class Answer:
    data: Any
    headers: Mapping[str, str]

    @property
    def date(self) -> datetime:
        """The server's clock."""
        with suppress(KeyError, ValueError):
            return parsedate_to_datetime(self.headers["date"]).astimezone(UTC)
        return datetime.now(UTC)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Client:
    def __init__(self, base_url: str, token: str, retry: RetryPolicy) -> None:
        self._retry = retry
        self._faults = 0
        # The requester sends every path to this host, whichever host a link or a redirect names.
        self._requester = Github(
            auth=Auth.Token(token),
            base_url=base_url.rstrip("/"),
            timeout=max(1, round(retry.timeout)),
            user_agent="nightwiki",
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
            api_version=API_VERSION,
        ).requester

    def get(self, path: str, /, **parameters: object) -> Answer:
        return self._call("GET", path, parameters, None)

    def graphql(self, query: str, **variables: object) -> Any:
        return self._call("POST", self._requester.graphql_url, {}, {"query": query, "variables": variables}).data[
            "data"
        ]

    def rows(self, path: str, **parameters: object) -> Iterator[Payload]:
        for page in self.pages(path, **parameters):
            yield from page

    def pages(self, path: str, **parameters: object) -> Iterator[list[Payload]]:
        """A row can come twice: the list may shift, or be started again."""
        try:
            yield from self._walk(path, parameters | {"per_page": PAGE})
        except RefusedError as error:
            if error.status < 500:
                raise
            # GitHub cuts off a page that takes ten seconds. Another size shifts every page, so start again.
            yield from self._walk(path, parameters | {"per_page": SMALL_PAGE})

    def _walk(self, url: str, parameters: Mapping[str, object]) -> Iterator[list[Payload]]:
        visited = set()
        while url not in visited:
            visited.add(url)
            answer = self.get(url, **parameters)
            if not isinstance(answer.data, list) or not all(isinstance(row, dict) for row in answer.data):
                raise RefusedError(200, "GitHub did not answer with a list")
            yield answer.data
            if 'rel="next"' not in (links := answer.headers.get("link", "")):
                return
            if following := _NEXT.search(links):
                url, parameters = following[1], {}
        raise RefusedError(200, "GitHub's link to the next page leads nowhere")

    def _call(self, verb: str, url: str, parameters: Mapping[str, object], body: object) -> Answer:
        statuses: list[int] = []

        def attempt() -> Answer:
            statuses.append(0)
            statuses[-1], headers, text = self._send(verb, url, parameters, body)
            return _judge(statuses[-1], headers, text, is_graphql=body is not None)

        try:
            answer = self._retry.call(attempt)
        except GaveUpError as error:
            self._faults += 1
            if statuses[-1] < 500 or self._faults >= MOST_SERVER_FAULTS:
                raise
            raise RefusedError(statuses[-1], str(error)) from None
        self._faults = 0
        return answer

    def _send(
        self, verb: str, url: str, parameters: Mapping[str, object], body: object
    ) -> tuple[int, dict[str, Any], str]:
        try:
            return self._requester.requestJson(verb, url, dict(parameters), input=body)
        except requests.exceptions.SSLError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise SourceError("its certificate is not trusted; name your CA's file in REQUESTS_CA_BUNDLE") from None
            raise Transient("the secure connection to its server failed") from None
        except requests.Timeout:
            raise Transient("its server did not answer in time") from None
        except requests.RequestException:
            raise Transient("its server could not be reached") from None
        except RuntimeError:
            raise RefusedError(301, "the server redirects elsewhere; check `base_url`") from None


def _judge(status: int, headers: Mapping[str, str], text: str, *, is_graphql: bool) -> Answer:
    data = None
    with suppress(ValueError, RecursionError):
        data = parse_json(text)
    answer = Answer(data, headers)
    details = data if isinstance(data, dict) else {}
    message = str(details.get("message") or "")
    if is_graphql and status == 200 and details.get("errors"):
        # GraphQL reports every failure, a spent rate limit too, with 200.
        kind, message = (str(details["errors"][0].get(key) or "") for key in ("type", "message"))
        if "something went wrong" in message.lower():
            raise Transient("GitHub could not finish a query")
        status = 429 if kind.startswith("RATE_LIMIT") else _GRAPHQL_STATUS.get(kind, 400)
    if status == 200:
        if data is None and text.lstrip().startswith(("{", "[")):
            raise Transient("its server's answer was cut short")
        if data is None:
            raise RefusedError(
                200, "the answer is not from GitHub's API; for Enterprise Server `base_url` ends in /api/v3"
            )
        return answer
    if status == 401:
        raise TokenError("its token has expired or was revoked")
    spent = headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (spent or "retry-after" in headers or "rate limit" in message.lower())):
        raise Transient("its rate limit is used up", _wait(answer, spent))
    if status >= 500:
        raise Transient(f"its server answered {status}", retry_after(headers.get("retry-after")))
    raise RefusedError(status, _reason(status, headers, message))


def _wait(answer: Answer, spent: bool) -> float:
    if (asked := retry_after(answer.headers.get("retry-after"))) is not None:
        return asked
    reset = answer.headers.get("x-ratelimit-reset", "")
    return max(0, int(reset) - answer.date.timestamp()) + 1 if spent and reset.isdigit() else SECONDARY_WAIT


def _reason(status: int, headers: Mapping[str, str], message: str) -> str:
    if status == 403 and "x-github-sso" in headers:
        return "the token is not authorised for the organisation's single sign-on"
    if status == 403 and (needed := headers.get("x-accepted-github-permissions")):
        return f"the token lacks the permission {needed}"
    if status == 404:
        return "it does not exist, or the token cannot see it"
    return f"GitHub answered {status}" + (f": {message[:200]}" if message else "")
