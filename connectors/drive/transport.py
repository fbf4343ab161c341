"""HTTP for Google's SDK, with the token added here and none of the libraries' own retries or redirects."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import httplib2
import requests
from google.auth.exceptions import RefreshError
from google.oauth2.service_account import Credentials

from connectors.drive.document import MAX_BYTES, TOO_LARGE
from connectors.files.decoding import BadFileError, decode
from connectors.retrying import Transient, retry_after
from connectors.source import SourceError

KEY_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS"
SCOPE = "https://www.googleapis.com/auth/drive.readonly"
_TOKEN_SECONDS = 45 * 60


def load_key(path: Path, user: str | None) -> Credentials:
    try:
        key = json.loads(decode(path.read_bytes()))
        credentials: Credentials = Credentials.from_service_account_info(key, scopes=[SCOPE], subject=user)
    except OSError:
        raise SourceError(f"the file that {KEY_VARIABLE} names cannot be read; give the path of the key") from None
    except (ValueError, TypeError, AttributeError):
        raise SourceError(f"the file that {KEY_VARIABLE} names is not a service account's JSON key") from None
    return credentials


class Transport:
    """Stands where the SDK expects an `httplib2.Http`."""

    def __init__(self, credentials: Credentials, timeout: float) -> None:
        self._credentials, self._timeout = credentials, timeout
        self._session = requests.Session()
        self._signed_in: float | None = None

    def request(
        self, uri: str, method: str = "GET", body: Any = None, headers: Mapping[str, str] | None = None, **_: Any
    ) -> tuple[httplib2.Response, bytes]:
        is_fresh = self._signed_in is None or time.monotonic() - self._signed_in > _TOKEN_SECONDS
        if is_fresh:
            self._sign_in()
        status, content = self._send(uri, method, body, headers, self._credentials.token)
        if status == 401 and not is_fresh:
            self._signed_in = None
            raise Transient("Google no longer accepted its token")
        return httplib2.Response({"status": status}), content

    def _sign_in(self) -> None:
        def ask(url: str, method: str, body: Any = None, headers: Mapping[str, str] | None = None, **_: Any) -> Any:
            status, content = self._send(url, method, body, headers, None)
            return SimpleNamespace(status=status, data=content, headers={})

        try:
            self._credentials.refresh(ask)
        except RefreshError as error:
            if "unauthorized_client" in str(error):
                raise SourceError(f"its service account has no domain-wide delegation for {SCOPE}") from None
            raise SourceError("Google refused its key, which may have been deleted or have expired") from None
        self._signed_in = time.monotonic()

    def _send(
        self, url: str, method: str, body: Any, headers: Mapping[str, str] | None, token: str | None
    ) -> tuple[int, bytes]:
        def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if token:
                request.headers["Authorization"] = f"Bearer {token}"
            return request

        content = bytearray()
        try:
            with self._session.request(
                method,
                url,
                data=body,
                headers=headers,
                auth=authorise,
                timeout=self._timeout,
                allow_redirects=False,
                stream=True,
            ) as reply:
                for chunk in reply.iter_content(1 << 16):
                    content += chunk
                    if len(content) > MAX_BYTES:
                        raise BadFileError(TOO_LARGE)
        except requests.RequestException as error:
            raise Transient(f"Google could not be reached ({type(error).__name__})") from None
        status, wait = reply.status_code, retry_after(reply.headers.get("Retry-After"))
        if status == 429 or (status == 403 and b"ratelimitexceeded" in content.lower()):
            raise Transient("Google's rate limit was reached", wait)
        if status >= 500 or status == 408:
            raise Transient(f"Google answered with error {status}", wait)
        return status, bytes(content)
