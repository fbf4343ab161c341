"""Requests to Jira, through the SDK's session and our retry policy."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from jira import JIRA, JIRAError
from jira.resilientsession import parse_errors

from connectors.jira.adf import Json
from connectors.retrying import RetryPolicy, Transient, retry_after
from connectors.source import SourceError

PAGE = 100
ID_PAGE = 5000


class RefusedError(SourceError):
    """Jira will not give this one thing. It answers 404 both for what is deleted and for what is hidden."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"Jira answered {status}" + (f": {detail}" if detail else ""))
        self.status = status


class TokenError(SourceError):
    def __init__(self, reason: str = "its token has expired or is wrong") -> None:
        super().__init__(reason)


def in_project(project: Json, condition: str = "") -> str:
    """JQL, in an order that an edit during the run cannot change. The quotes are for keys such as IN and ALL."""
    conditions = filter(None, [f"project = {json.dumps(project['key'], ensure_ascii=False)}", condition])
    return " AND ".join(conditions) + " ORDER BY created ASC, key ASC"


class Client:
    """Version 2 of the API on Cloud too: its texts are in the markup that changelogs and CSV exports use."""

    def __init__(self, root: str, email: str | None, token: str, retry: RetryPolicy) -> None:
        self._root, self._retry = root.rstrip("/"), retry
        self._sdk = JIRA(
            self._root,
            basic_auth=(email, token) if email else None,
            token_auth=None if email else token,
            get_server_info=False,
            max_retries=0,
            timeout=retry.timeout,
            logging=False,
        )
        self._names: dict[str, str | None] = {}

    @cached_property
    def is_cloud(self) -> bool:
        return bool(self.get("serverInfo").get("deploymentType") == "Cloud")

    def myself(self) -> Json:
        """Search lets anonymous callers in, so only this call proves the token."""
        try:
            return dict(self.get("myself"))
        except RefusedError as error:
            if error.status == 404:
                raise SourceError(f"there is no Jira API at {self._root}") from None
            raise TokenError(f"its token was not accepted ({error})") from None

    def project(self, key: str) -> Json:
        return dict(self.get(f"project/{quote(key, safe='')}"))

    def project_keys(self) -> list[str]:
        found = self.pages("project/search", "values") if self.is_cloud else self.get("project")
        return sorted({project["key"] for project in found})

    def issue(self, name: str) -> Json | None:
        try:
            return dict(self.get(f"issue/{quote(name, safe='')}", fields="*all", expand="changelog"))
        except RefusedError as error:
            if error.status in (403, 404):
                return None
            raise

    def issues(self, jql: str) -> Iterator[Json]:
        return self.search(jql, fields="*all", expand="changelog", maxResults=PAGE)

    def issue_ids(self, jql: str) -> set[str]:
        return {str(issue["id"]) for issue in self.search(jql, fields="id", maxResults=ID_PAGE)}

    def search(self, jql: str, **query: Any) -> Iterator[Json]:
        if not self.is_cloud:
            yield from self.pages("search", "issues", jql=jql, **query)
            return
        token, used = None, set()
        while True:
            page = self.get("search/jql", jql=jql, nextPageToken=token, **query)
            yield from page["issues"]
            # A short or empty page is not the last one.
            if not (token := page.get("nextPageToken")):
                return
            if token in used:
                raise SourceError("its search kept returning the same page")
            used.add(token)

    def pages(self, path: str, items: str, **query: Any) -> Iterator[Json]:
        """Paging by offset. An item may come twice."""
        start, total = 0, 0
        while True:
            page = self.get(path, **{"maxResults": PAGE, **query, "startAt": start})
            before, total = total, page["total"]
            if start and total < before:
                # What left the list may have been behind us, which pulls unread items back past the offset.
                start = max(0, start - (before - total))
                continue
            yield from page[items]
            start += len(page[items])
            if start >= total or not page[items]:
                return

    def name_of(self, account: str) -> str | None:
        if account not in self._names:
            try:
                user = self.get("user", **{"accountId" if self.is_cloud else "username": account})
                self._names[account] = user.get("displayName")
            except RefusedError:
                self._names[account] = None
        return self._names[account]

    def get(self, path: str, **query: Any) -> Any:
        return self._retry.call(lambda: self._attempt(path, query))

    def _attempt(self, path: str, query: Mapping[str, Any]) -> Any:
        try:
            # The SDK's own methods drop the totals and headers that tell a whole answer from a part.
            reply = self._sdk._session.get(f"{self._root}/rest/api/2/{path}", params=query, allow_redirects=False)
        except JIRAError as error:
            # Its text holds the headers and the body.
            raise (Transient("Jira gave no answer") if error.response is None else _failure(error.response)) from None
        except requests.exceptions.SSLError:
            raise SourceError("no TLS connection could be made; for a private CA, set REQUESTS_CA_BUNDLE") from None
        except requests.Timeout:
            raise Transient("Jira did not answer in time") from None
        except requests.RequestException:
            raise Transient(f"the connection to {urlsplit(self._root).netloc} failed") from None
        if reply.status_code >= 300 or _is_anonymous(reply):
            raise _failure(reply)
        try:
            return reply.json()
        except ValueError:
            raise Transient("the answer was not JSON; a sign-in page may be in the way") from None


def _is_anonymous(reply: requests.Response) -> bool:
    return "AUTHENTICATED_FAILED" in reply.headers.get("X-Seraph-LoginReason", "")


def _failure(reply: requests.Response) -> Exception:
    status = reply.status_code
    if status in (408, 429) or status >= 500:
        reason = "Jira is limiting requests" if status == 429 else f"Jira answered {status}"
        return Transient(reason, retry_after(reply.headers.get("Retry-After")))
    if "X-Authentication-Denied-Reason" in reply.headers:
        return TokenError("its account is locked until someone signs in to it in a browser")
    if status == 401 and "scope" in reply.text.lower():
        return TokenError("its token lacks the scope read:jira-work or read:jira-user")
    if status == 401 or _is_anonymous(reply):
        return TokenError()
    if 300 <= status < 400:
        target = urlsplit(reply.headers.get("Location", ""))
        return SourceError(f"its address redirects to {target.hostname or target.path}; correct url in [jira]")
    detail = " ".join(map(str, parse_errors(reply))) if reply.text.startswith("{") else ""
    # A gateway may repeat the header, where the token is encoded and so escapes the usual masking.
    sent = str(reply.request.headers["Authorization"]).split()[-1]
    return RefusedError(status, detail.replace(sent, "[secret]")[:200])
