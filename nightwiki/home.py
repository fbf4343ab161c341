"""A home: one installation's folder."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from dotenv import dotenv_values

from nightwiki.config.parsing import parse_settings
from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.ledger.address import DATABASE_URL
from nightwiki.ledger.copying import holds_knowledge
from nightwiki.ledger.database import Ledger

CONFIG = "nightwiki.toml"
LEDGER = "ledger.db"
MOVED_LEDGER = "ledger.db.moved"


def home_path(given: Path | str | None = None) -> Path:
    return Path(given or os.environ.get("NIGHTWIKI_HOME") or ".").expanduser().resolve()


@dataclass(frozen=True)
class Home:
    path: Path
    settings: Settings
    secrets: Mapping[str, str] = field(repr=False)
    """The environment over the home's `.env`."""

    @classmethod
    def open(cls, given: Path | str | None = None) -> Self:
        path = home_path(given)
        config = path / CONFIG
        if not config.is_file():
            raise UsageError(
                f"{path} is not a nightwiki home. Make one with `nightwiki init`, or name one with --home."
            )
        try:
            settings = parse_settings(config.read_text(encoding="utf-8-sig"), str(config))
            stored = dotenv_values(path / ".env", encoding="utf-8-sig", interpolate=False)
        except UnicodeDecodeError:
            raise UsageError(f"{config} and .env must be saved as UTF-8.") from None
        return cls(
            path, settings, {name: value for pairs in (stored, os.environ) for name, value in pairs.items() if value}
        )

    @property
    def wiki(self) -> Path:
        return self.path / "wiki"

    @property
    def embeddings(self) -> Path | None:
        folder = self.settings.embeddings.folder
        return self.path / Path(folder).expanduser() if folder else None

    @property
    def database(self) -> Path | str:
        """The ledger's file, or the URL of PostgreSQL."""
        return self.secrets.get(DATABASE_URL) or self.path / LEDGER

    @cached_property
    def ledger(self) -> Ledger:
        # A night on the wrong, empty ledger would take every page out of the wiki.
        file = self.path / LEDGER
        if self.database != file and file.exists() and holds_knowledge(file):
            raise UsageError(
                f"{DATABASE_URL} is set, but this home's ledger is still in a file. Move it to PostgreSQL with: "
                f"nightwiki restore {shlex.quote(str(file))} --home {shlex.quote(str(self.path))}"
            )
        if self.database == file and not file.exists() and (self.path / MOVED_LEDGER).exists():
            raise UsageError(f"This home's ledger was moved to PostgreSQL, but {DATABASE_URL} is not set.")
        return Ledger.open(self.database)
