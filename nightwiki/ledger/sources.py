"""How each live source is doing, and where its next pull starts."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field

from nightwiki.ledger.schema import sources
from nightwiki.ledger.statements import upsert


class SourceState(BaseModel):
    name: str
    checkpoint: dict[str, Any] = Field(default_factory=dict)
    attempted: datetime | None = None
    succeeded: datetime | None = None
    swept: datetime | None = None
    error: str | None = None
    """Why the last pull failed, in plain words."""
    failures: dict[str, str] = Field(default_factory=dict)
    """Items to try again, and why each failed."""
    held_deletions: int = 0
    """Records that a sweep found missing, too many to delete unasked."""
    deletions_allowed: bool = False

    @property
    def outage_id(self) -> str | None:
        """It holds the day of the last success, so that muting one outage does not hide the next."""
        if not self.error:
            return None
        return f"{self.name}-{self.succeeded:%y%m%d}" if self.succeeded else f"{self.name}-unread"

    @property
    def failures_id(self) -> str | None:
        return f"{self.name}-items" if self.failures else None


def load_source(connection: sa.Connection, name: str) -> SourceState:
    body = connection.scalar(sa.select(sources.c.body).where(sources.c.name == name))
    return SourceState.model_validate_json(body) if body else SourceState(name=name)


def save_source(connection: sa.Connection, state: SourceState) -> None:
    upsert(connection, sources, [{"name": state.name, "body": state.model_dump_json()}])
