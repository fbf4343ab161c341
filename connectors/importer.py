"""What an importer is: files of an export in, records out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Protocol

from nightwiki.config.settings import Settings
from nightwiki.model.record import Record
from nightwiki.model.scope import Scope


@dataclass(frozen=True)
class ExportFile:
    """One file, from a folder or from an archive."""

    path: PurePosixPath
    """Relative to what the user named, with any wrapper folder still in it."""
    origin: str
    """How messages name it."""
    size: int
    modified: datetime
    read: Callable[[int], bytes] = field(repr=False, compare=False)
    """The first so many bytes, or all of them for -1."""


@dataclass(frozen=True)
class ImportOptions:
    settings: Settings = field(default_factory=Settings)
    """`--date-order` and `--timezone` arrive as overrides of these."""
    private: tuple[str, ...] = ()
    """Private channels and direct conversations to take in, by name."""
    site: str | None = None
    """The address that the export came from, where it does not say so itself."""
    scope: Scope | None = None
    """Whose memory transcripts go to. With none, they are skipped."""


@dataclass(frozen=True)
class Skipped:
    """Something that was left out."""

    where: str
    """The file, and the line where there is one."""
    reason: str
    """Equal reasons are counted together, so what varies belongs in `where`."""
    fault: bool = True
    """False for what is left out on purpose, such as join notices."""


class Importer(Protocol):
    """A module with these two functions."""

    def recognise(self, files: Sequence[ExportFile]) -> list[ExportFile]:
        """The files that are this importer's, judged by content. No later importer is offered them."""
        ...

    def read(self, files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]: ...
