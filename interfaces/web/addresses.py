"""Where things are in the web view, and which addresses may be linked or returned to."""

import re
from urllib.parse import quote, urlencode


def entry_url(name: str) -> str:
    return f"/{'conflicts' if name.startswith('C') else 'facts'}/{name}"


def page_url(path: str) -> str:
    return f"/{quote(path)}"


def record_url(key: str, quoted: str) -> str:
    return f"/record?{urlencode({'key': key, 'quote': quoted})}#cited"


def outside(url: str | None) -> str | None:
    """A source's own address, if it is one of the web."""
    return url if url and re.match(r"https?://[^\s/]", url, re.IGNORECASE) else None


def inside(url: str) -> str:
    """An address to come back to, which a browser cannot take for another site's."""
    return url if re.fullmatch(r"/(?!/)[!-\[\]-~]*", url) else "/"
