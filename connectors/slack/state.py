"""The checkpoint. Which replies are held is not in it: the ledger is asked, so the two cannot drift apart."""

from pydantic import BaseModel, Field


class ChannelState(BaseModel):
    team: str
    floor: str
    """The `ts` that the first read reached back to."""
    private: bool = False
    named: str | None = None
    """The configured name, so that the channel is followed when it is renamed."""
    read: str | None = None
    """The end of the last window that was stored whole."""
    deep: bool = True
    """A first read or a sweep is still owed."""
    turn: str = ""
    """The last old thread that a sweep read again."""
    again: list[str] = Field(default_factory=list)
    """Threads that failed."""
    digests: set[str] = Field(default_factory=set)
    """Our own posts. Once one is deleted, nothing else tells its thread from any other."""


class State(BaseModel):
    channels: dict[str, ChannelState] = Field(default_factory=dict)
