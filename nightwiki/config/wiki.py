"""The `[wiki]` table."""

from pydantic import Field, field_validator

from nightwiki.config.section import Section


class WikiSettings(Section):
    remote: str | None = Field(None, repr=False, description="The git remote that each commit is pushed to.")
    url: str | None = Field(None, description="Where people read the wiki; a page's path is added to it.")
    wikilinks: bool = Field(False, description="Link pages as `[[path|name]]`.")

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("must begin with https:// or http://")
        return url
