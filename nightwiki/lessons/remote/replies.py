"""The shapes in which the model replies. The prompts explain each field."""

from pydantic import BaseModel

from nightwiki.lessons.reader import Relation
from nightwiki.model.session import Ending


class FoundLesson(BaseModel):
    turn: int
    quote: str
    text: str
    # No default: a model that forgot it would make the lesson hold for all work.
    task: str
    trigger: str | None = None


class SessionReply(BaseModel):
    """What happened in the session, and what the user wants done next time too."""

    task: str
    ending: Ending = "unknown"
    worked: list[str] = []
    dead_ends: list[str] = []
    lessons: list[FoundLesson]
    files: list[str] = []


class PairReply(BaseModel):
    pair: int
    reason: str
    relation: Relation


class Relations(BaseModel):
    """One entry for every pair."""

    pairs: list[PairReply]
