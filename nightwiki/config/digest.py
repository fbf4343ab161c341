"""The `[digest]` table."""

from datetime import time

from nightwiki.config.section import Section


class DigestSettings(Section):
    channel: str | None = None
    at: time = time(8, 30)
