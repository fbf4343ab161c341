"""The `[drive]` table."""

from nightwiki.config.section import SourceSection


class DriveSettings(SourceSection):
    folders: tuple[str, ...] = ()
