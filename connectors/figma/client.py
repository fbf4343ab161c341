"""Figma's REST API under the one retry policy. File content is never asked for: some seats get six calls a month."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx

from connectors.figma.convert import File
from connectors.retrying import GaveUpError, RetryPolicy, Transient, retry_after
from connectors.source import SourceError

Json = dict[str, Any]

MOST_OUTAGES_IN_A_ROW = 3
_RATE_LIMITED = "Figma's rate limit was reached"


class ItemError(Exception):
    """One file or folder could not be read."""


class NoAccessError(ItemError):
    """It is deleted, or the token's owner may not open it."""


class ScopeError(ItemError):
    def __init__(self, scope: str) -> None:
        super().__init__(f"the token lacks the scope {scope}")


class FigmaClient:
    def __init__(self, token: str, base_url: str | None, retry: RetryPolicy) -> None:
        self._retry = retry
        self._outages = 0
        # A redirect would carry the token's header to wherever it points.
        self._http = httpx.Client(
            base_url=(base_url or "https://api.figma.com").rstrip("/").removesuffix("/v1"),
            headers={"X-Figma-Token": token},
            timeout=retry.timeout,
            follow_redirects=False,
        )

    def close(self) -> None:
        self._http.close()

    def file(self, key: str) -> File:
        meta = self._get(f"/v1/files/{key}/meta", "file_metadata:read")
        return File(key, meta.get("file", meta).get("name") or key)

    def comments(self, key: str) -> list[Json]:
        return list(self._get(f"/v1/files/{key}/comments", "file_comments:read", {"as_md": "true"})["comments"])

    def versions(self, key: str) -> Iterator[Json]:
        """Newest first, autosaves among them."""
        asked: list[dict[str, str]] = []
        query = {"page_size": "50"}
        while query not in asked:
            asked.append(query)
            reply = self._get(f"/v1/files/{key}/versions", "file_versions:read", query)
            yield from reply["versions"]
            if not reply["versions"] or not (link := (reply.get("pagination") or {}).get("next_page")):
                return
            # Only the link's cursor is used, so the token stays with our own host.
            query = {"page_size": "50"} | dict(parse_qsl(urlsplit(link).query))
        raise ItemError("Figma's list of versions goes round in a circle")

    def files_under(self, folder: str) -> list[File]:
        files, folders = [], [folder]
        for current in folders:
            listed = self._get(f"/v2/folders/{current}/files", "folders:read")["files"]
            files += [File(file["key"], file.get("name") or file["key"]) for file in listed]
            inner = self._get(f"/v2/folders/{current}/folders", "folders:read")["folders"]
            folders.extend(name for item in inner if (name := str(item["id"])) not in folders)
        return files

    def _get(self, path: str, scope: str, query: dict[str, str] | None = None) -> Json:
        try:
            reply = self._retry.call(lambda: self._attempt(path, scope, query))
        except GaveUpError as error:
            # Limits belong to the plan that owns a file, so the next file may be fine. An outage hits them all.
            self._outages += not str(error).startswith(_RATE_LIMITED)
            if self._outages >= MOST_OUTAGES_IN_A_ROW:
                raise
            raise ItemError(str(error)) from None
        self._outages = 0
        return reply

    def _attempt(self, path: str, scope: str, query: dict[str, str] | None) -> Json:
        try:
            response = self._http.get(path, params=query)
            if response.status_code != 200:
                raise _meaning(response, scope)
            return dict(response.json())
        except (httpx.HTTPError, ValueError, TypeError) as error:
            raise Transient(f"Figma gave no usable answer: {type(error).__name__}") from None


def _meaning(response: httpx.Response, scope: str) -> Exception:
    status, said = response.status_code, response.text.lower()
    if status in (408, 429) or status >= 500:
        reason = _RATE_LIMITED if status == 429 else f"Figma answered {status}"
        return Transient(reason, retry_after(response.headers.get("Retry-After")))
    # A missing scope, a dead token and a closed file are all 403. Only the wording tells them apart.
    if status == 403 and "scope" in said:
        return ScopeError(scope)
    if status == 401 or (status == 403 and "token" in said):
        return SourceError("its token has expired" if "expired" in said else "its token is not valid or has expired")
    # A proxy's error page says nothing about the file.
    if status in (403, 404) and "json" in response.headers.get("Content-Type", ""):
        return NoAccessError("it is deleted, or the token's owner cannot open it")
    return ItemError(f"Figma answered {status}")
