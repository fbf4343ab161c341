"""What the checkpoint holds."""

from datetime import datetime

from pydantic import BaseModel, Field


class RepositoryState(BaseModel):
    prefix: str
    owner: int | None = None
    visibility: str
    """The visibility under which it was let in."""
    read: dict[str, datetime] = Field(default_factory=dict)
    """For each part, when its last finished walk began."""
    turns: dict[str, int] = Field(default_factory=dict)
    """For each part, the number at which the last sweep stopped reading threads again."""
    files: dict[str, str] = Field(default_factory=dict)
    """A path to its stored blob."""


class State(BaseModel):
    repositories: dict[str, RepositoryState] = Field(default_factory=dict)
    """By GitHub's id, which a rename keeps."""
    names: dict[str, str] = Field(default_factory=dict)
    """A configured name, in lower case, to the id that it last stood for."""
