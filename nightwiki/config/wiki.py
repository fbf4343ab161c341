"""The `[wiki]` table."""

from nightwiki.config.section import Section


class WikiSettings(Section):
    remote: str | None = None
    url: str | None = None
    wikilinks: bool = False
