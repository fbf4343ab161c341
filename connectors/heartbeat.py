"""Telling an outside monitor that nightwiki is alive."""

import urllib.request
from http.client import HTTPException
from urllib.error import HTTPError

from nightwiki.home import Home

HEARTBEAT_URL = "NIGHTWIKI_HEARTBEAT_URL"
SECONDS = 10


def beat(home: Home) -> str | None:
    """Gives what went wrong, without the URL: whoever has it can silence the monitor."""
    if not (url := home.secrets.get(HEARTBEAT_URL)):
        return None
    if not url.startswith(("http://", "https://")):
        return f"{HEARTBEAT_URL} must begin with https:// or http://."
    try:
        urllib.request.urlopen(url, timeout=SECONDS).close()
    except HTTPError as error:
        return f"The heartbeat was answered with status {error.code}."
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        return f"The heartbeat did not arrive: {getattr(cause, 'strerror', None) or type(cause).__name__}."
    return None
