"""The `[slack]` table."""

from nightwiki.config.section import SourceSection


class SlackSettings(SourceSection):
    channels: tuple[str, ...] = ()
