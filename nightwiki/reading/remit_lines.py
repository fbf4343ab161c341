"""A line of the team's remit matches a text that has all its words, in any form and order."""

from collections.abc import Sequence

from nightwiki.model.remit import Remit
from nightwiki.reading.local.words import content_words, stem


def matching_lines(lines: Sequence[str], text: str) -> tuple[str, ...]:
    said = _stems(text) if lines else set()
    return tuple(line for line in lines if (wanted := _stems(line)) and wanted <= said)


def ignored_as(remit: Remit, text: str) -> str | None:
    """The line that leaves it out. Keeping wins."""
    lines = matching_lines(remit.ignore, text)
    return lines[0] if lines and not matching_lines(remit.keep, text) else None


def _stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))
