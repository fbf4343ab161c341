"""Who is asking. It comes from a token or from the server's start-up, never from a tool's arguments."""

from dataclasses import dataclass

from nightwiki.errors import UsageError

LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class Identity:
    user: str
    agent: str | None = None
    profile: str | None = None
    may_share: bool = False
    """The right to write to shared memory, and so to rule on the team's facts."""

    def __post_init__(self) -> None:
        for what, name in (("user", self.user), ("agent", self.agent)):
            if name is not None and not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
                raise UsageError(f"The {what}'s name must be one line of 1 to {LONGEST_NAME} characters.")
