"""The `[notion]` table."""

from nightwiki.config.section import SourceSection


class NotionSettings(SourceSection):
    roots: tuple[str, ...] = ()
