"""The Drive, Docs and Sheets calls, each through the one retry policy."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import httplib2
from google.oauth2.service_account import Credentials
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError

from connectors.drive.item import FIELDS, FOLDER, Item
from connectors.drive.transport import SCOPE, Transport
from connectors.retrying import RetryPolicy, Transient
from connectors.source import SourceError

_APIS = {"drive": ("v3", "drive/v3"), "docs": ("v1", "docs"), "sheets": ("v4", "sheets")}
_REMARK = "id,content,createdTime,modifiedTime,deleted,author(displayName)"
_COMMENT_FIELDS = f"nextPageToken,comments({_REMARK},quotedFileContent(value),replies({_REMARK}))"


class RefusedError(Exception):
    """Google will not give one item."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"Google refused it ({reason or status})")
        self.status, self.reason = status, reason


class ApiOffError(SourceError):
    """One of Google's APIs is not enabled in the service account's project."""


class Client:
    def __init__(self, credentials: Credentials, base_url: str | None, retry: RetryPolicy) -> None:
        self.account: str = credentials.service_account_email
        self._transport, self._base_url, self._retry = Transport(credentials, retry.timeout), base_url, retry

    def item(self, item_id: str, key: str | None = None) -> Item:
        request = self._api("drive", "files").get(fileId=item_id, fields=FIELDS, supportsAllDrives=True)
        return Item.model_validate(self._call(request, [(item_id, key)]))

    def children(self, folders: Sequence[Item]) -> list[Item]:
        """The direct children, trashed ones too, of folders that are all in one drive."""
        query = " or ".join(f"'{folder.id}' in parents" for folder in folders)
        if not (drive := folders[0].drive_id):
            return self._search(query, folders)
        try:
            return self._search(query, folders, corpora="drive", driveId=drive)
        except RefusedError:
            # A folder can be shared with someone who is no member of its drive.
            return self._search(query, folders, corpora="allDrives")

    def shared_with_me(self) -> list[Item]:
        return self._search("sharedWithMe = true", ())

    def drives(self) -> list[Item]:
        """Each shared drive as its top folder, which has the drive's id."""
        fields = "nextPageToken,drives(id,name)"
        pages = self._pages(
            lambda token: self._api("drive", "drives").list(pageSize=100, pageToken=token, fields=fields)
        )
        drives = (drive for page in pages for drive in page.get("drives", ()))
        return [Item.model_validate(drive | {"mimeType": FOLDER, "driveId": drive["id"]}) for drive in drives]

    def drive_name(self, drive_id: str) -> str:
        return str(self._call(self._api("drive", "drives").get(driveId=drive_id, fields="name"))["name"])

    def comments(self, item: Item) -> list[dict[str, Any]]:
        pages = self._pages(
            lambda token: self._api("drive", "comments").list(
                fileId=item.id, pageSize=100, pageToken=token, fields=_COMMENT_FIELDS
            ),
            [item],
        )
        return [comment for page in pages for comment in page.get("comments", ())]

    def download(self, item: Item) -> bytes:
        return bytes(
            self._call(self._api("drive", "files").get_media(fileId=item.id, supportsAllDrives=True), _keys([item]))
        )

    def export(self, item: Item, mime_type: str) -> bytes:
        return bytes(
            self._call(self._api("drive", "files").export_media(fileId=item.id, mimeType=mime_type), _keys([item]))
        )

    def document(self, item: Item) -> dict[str, Any]:
        request = self._api("docs", "documents").get(
            documentId=item.id, includeTabsContent=True, suggestionsViewMode="PREVIEW_WITHOUT_SUGGESTIONS"
        )
        return dict(self._call(request, _keys([item]), "Docs"))

    def sheet_ids(self, item: Item) -> dict[str, int]:
        request = self._api("sheets", "spreadsheets").get(
            spreadsheetId=item.id, fields="sheets(properties(sheetId,title))"
        )
        sheets = (sheet["properties"] for sheet in self._call(request, _keys([item]), "Sheets").get("sheets", ()))
        return {sheet["title"]: sheet.get("sheetId", 0) for sheet in sheets}

    def _search(self, query: str, folders: Sequence[Item], **scope: str) -> list[Item]:
        options = scope | {"supportsAllDrives": True, "includeItemsFromAllDrives": True, "pageSize": 1000}
        fields = f"nextPageToken,incompleteSearch,files({FIELDS})"
        pages = self._pages(
            lambda token: self._api("drive", "files").list(q=query, pageToken=token, fields=fields, **options), folders
        )
        if any(page.get("incompleteSearch") for page in pages):
            raise RefusedError(200, "incompleteSearch")
        return [Item.model_validate(file) for page in pages for file in page.get("files", ())]

    def _pages(self, ask: Callable[[str | None], Any], about: Sequence[Item] = ()) -> list[dict[str, Any]]:
        pages: list[dict[str, Any]] = []
        may_restart = True
        while not pages or pages[-1].get("nextPageToken"):
            try:
                pages.append(self._call(ask(pages[-1]["nextPageToken"] if pages else None), _keys(about)))
            except RefusedError as error:
                if not (pages and error.status == 400 and may_restart):
                    raise
                pages, may_restart = [], False  # the page token has expired
        return pages

    def _call(self, request: Any, keys: Iterable[tuple[str, str | None]] = (), api: str = "Drive") -> Any:
        if header := ",".join(f"{item_id}/{key}" for item_id, key in keys if key):
            request.headers["X-Goog-Drive-Resource-Keys"] = header

        def attempt() -> Any:
            try:
                reply = request.execute(http=self._transport, num_retries=0)
            except HttpError as error:
                raise _meaning(error.status_code, error.content, api) from None
            except ValueError:
                reply = None
            if not isinstance(reply, dict | bytes):
                raise Transient("Google's answer was not JSON")
            return reply

        return self._retry.call(attempt)

    def _api(self, name: str, collection: str) -> Any:
        return _collection(name, collection, self._base_url)


@lru_cache(maxsize=16)
def _collection(api: str, name: str, base_url: str | None) -> Any:
    """It only builds requests, and is kept because the SDK takes a fifth of a second to make one."""
    version, path = _APIS[api]
    options = {"api_endpoint": f"{base_url.rstrip('/')}/{path}/"} if base_url else None
    # Without an `http`, the SDK would search the machine for credentials.
    return getattr(build(api, version, http=httplib2.Http(), client_options=options, cache_discovery=False), name)()


def _keys(items: Sequence[Item]) -> list[tuple[str, str | None]]:
    return [(item.id, item.resource_key) for item in items]


def _meaning(status: int, body: bytes, api: str) -> Exception:
    """Drive answers 403 for a quota, a missing API and one barred file alike: only the reason tells them apart."""
    try:
        error = json.loads(body)["error"]
        reasons = [
            entry["reason"] for entry in (*error.get("errors", ()), *error.get("details", ())) if "reason" in entry
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        reasons = []
    if status == 401:
        return SourceError("Google does not accept its token")
    if {"accessNotConfigured", "SERVICE_DISABLED"} & set(reasons):
        return ApiOffError(f"the Google {api} API is not enabled in its Cloud project")
    if {"insufficientPermissions", "ACCESS_TOKEN_SCOPE_INSUFFICIENT"} & set(reasons):
        return SourceError(f"its token lacks the scope {SCOPE}")
    if "dailyLimitExceeded" in reasons:
        return SourceError("its daily quota at Google is used up")
    return RefusedError(status, reasons[0] if reasons else "")
