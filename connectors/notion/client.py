"""Notion's API through its SDK, under the one retry policy."""

import logging
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import httpx
from notion_client import Client
from notion_client.errors import HTTPResponseError, RequestTimeoutError

from connectors.retrying import GaveUpError, RetryPolicy, Transient, retry_after
from connectors.source import SourceError

Json = dict[str, Any]

# Later versions leave properties out of search results.
VERSION = "2025-09-03"
PAGE_SIZE = 100
MOST_FAILURES_IN_A_ROW = 3


class ItemError(Exception):
    """One object could not be read. `status` is None when that may pass by itself."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class NotionClient:
    def __init__(self, token: str, base_url: str | None, retry: RetryPolicy) -> None:
        self._retry = retry
        self._failures = 0
        self._sdk = Client(
            auth=token,
            base_url=(base_url or "https://api.notion.com").rstrip("/").removesuffix("/v1"),
            notion_version=VERSION,
            timeout_ms=int(retry.timeout * 1000),
            retry=False,
            # The SDK's own logger prints to standard output.
            logger=logging.getLogger(__name__),
            log_level=logging.ERROR,
        )
        self.requests = 0

    def close(self) -> None:
        self._sdk.close()

    def get(self, path: str) -> Json:
        return self._call("GET", path, {})

    def find(self, path: str) -> Json | None:
        """None for what does not exist or is not shared, which Notion does not tell apart."""
        try:
            return self.get(path)
        except ItemError as error:
            if error.status == 404:
                return None
            raise

    def each(self, path: str, **query: str) -> Iterator[Json]:
        for reply in self._replies("GET", path, query):
            yield from reply["results"]

    def search(self, kind: str, **more: bool) -> Iterator[Json]:
        """Last edited first. It lags, and it is never proof that something is gone."""
        query = {
            "filter": {"property": "object", "value": kind, **more},
            "sort": {"timestamp": "last_edited_time", "direction": "descending"},
        }
        for reply in self._replies("POST", "search", query):
            yield from reply["results"]

    def rows(self, data_source: str, edited_since: datetime | None) -> Iterator[Json]:
        """A query stops at 10,000 rows, so it is started again from the last one. Rows may repeat."""
        edited = [_from("last_edited_time", edited_since.isoformat())] if edited_since else []
        start = last = None
        while True:
            conditions = edited + ([_from("created_time", start)] if start else [])
            query: Json = {"sorts": [{"timestamp": "created_time", "direction": "ascending"}]}
            if conditions:
                query["filter"] = {"and": conditions} if len(conditions) > 1 else conditions[0]
            cut_short = False
            for reply in self._replies("POST", f"data_sources/{data_source}/query", query):
                cut_short |= (reply.get("request_status") or {}).get("type") == "incomplete"
                for row in reply["results"]:
                    last = row.get("created_time", last)
                    yield row
            if not cut_short:
                return
            if last == start:
                raise ItemError("more of its rows were created in one minute than Notion will list")
            start = last

    def _replies(self, method: str, path: str, query: Json) -> Iterator[Json]:
        query = query | {"page_size": PAGE_SIZE}
        while True:
            reply = self._call(method, path, query)
            yield reply
            if not reply.get("has_more"):
                return
            if reply.get("next_cursor") in (None, query.get("start_cursor")):
                raise ItemError("Notion's list has more, but gives no way to reach it")
            query["start_cursor"] = reply["next_cursor"]

    def _call(self, method: str, path: str, query: Json) -> Json:
        last_status: int | None = None

        def attempt() -> Json:
            nonlocal last_status
            self.requests += 1
            try:
                reply: Json = self._sdk.request(path, method, **{"query" if method == "GET" else "body": query})
            except HTTPResponseError as error:
                last_status = error.status
                raise _meaning(error) from None
            except (RequestTimeoutError, httpx.HTTPError, ValueError) as error:
                raise Transient(f"Notion gave no usable answer: {type(error).__name__}") from None
            return reply

        try:
            reply = self._retry.call(attempt)
        except GaveUpError as error:
            self._failures += 1
            # The next item would fare no better, and each takes minutes to give up on.
            if last_status == 429 or self._failures >= MOST_FAILURES_IN_A_ROW:
                raise
            raise ItemError(str(error)) from None
        self._failures = 0
        return reply


def _from(timestamp: str, start: str) -> Json:
    return {"timestamp": timestamp, timestamp: {"on_or_after": start}}


def _meaning(error: HTTPResponseError) -> Exception:
    if error.status == 401:
        return SourceError("its token is not valid or has been revoked")
    if error.status in (408, 409, 429) or error.status >= 500:
        reason = "Notion's rate limit was reached" if error.status == 429 else f"Notion answered {error.status}"
        return Transient(reason, retry_after(error.headers.get("Retry-After")))
    return ItemError(f"Notion answered {error.status}: {str(error)[:200]}", error.status)
