"""The `[figma]` table."""

from nightwiki.config.section import SourceSection


class FigmaSettings(SourceSection):
    files: tuple[str, ...] = ()
