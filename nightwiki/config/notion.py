"""The `[notion]` table."""

import re
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, field_validator

from nightwiki.config.section import SourceSection

_ID_AT_END = re.compile(r"(?<![0-9a-f])([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})/?$")


def notion_id(link: str) -> str | None:
    """The 32 digits of the page or database that an id or a link names."""
    try:
        address = urlsplit(link.strip().lower())
    except ValueError:
        return None
    # `?p=` is a page opened over another one. `?v=` is only a view.
    found = _ID_AT_END.search(parse_qs(address.query).get("p", [""])[0]) or _ID_AT_END.search(address.path)
    return found[1].replace("-", "") if found else None


class NotionSettings(SourceSection):
    roots: tuple[str, ...] = Field((), description="Links or ids of pages and databases. Empty: all that is shared.")
    comments: Literal["all", "page", "none"] = Field("all", description="`page` leaves out comments on blocks.")

    @field_validator("roots")
    @classmethod
    def _as_ids(cls, roots: tuple[str, ...]) -> tuple[str, ...]:
        ids = []
        for root in roots:
            if not (found := notion_id(root)):
                raise ValueError(f"{root!r} is not a Notion link or id; use 'Copy link' on the page or database")
            ids.append(found)
        return tuple(dict.fromkeys(ids))
