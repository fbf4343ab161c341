"""The shapes in which the model replies. The prompts explain each field."""

from typing import Literal

from pydantic import BaseModel

from nightwiki.model.claim import Refusal, Stance, SubjectKind
from nightwiki.model.value import ValueType


class Quoted(BaseModel):
    part: int
    quote: str


class FoundClaim(Quoted):
    subject: str
    subject_kind: SubjectKind = "project"
    question: str
    label: str
    qualifiers: list[str] = []
    type: ValueType
    value: str
    stance: Stance = "states"
    replaces: str | None = None
    support: list[Quoted] = []
    headline: str | None = None


class FoundWork(Quoted):
    subject: str
    kind: Literal["blocker", "commitment", "request"]
    summary: str
    owner: str | None = None
    due: str | None = None
    state: Literal["open", "closed"] = "open"


class LeftOut(Quoted):
    test: Refusal
    reason: str


class PassageReply(BaseModel):
    passage: int
    claims: list[FoundClaim] = []
    work: list[FoundWork] = []
    left_out: list[LeftOut] = []


class Extraction(BaseModel):
    """One entry for every passage."""

    passages: list[PassageReply]


class SameQuestion(BaseModel):
    question: str
    claims: list[int]


class Grouping(BaseModel):
    """The sets of claims that answer one question."""

    sets: list[SameQuestion]


class PlacedClaim(BaseModel):
    claim: int
    question: int = 1
    answer: str
    role: Literal["states", "changes", "aside"]


class TopicReply(BaseModel):
    topic: int
    reason: str
    claims: list[PlacedClaim]
    doubtful: bool = False


class Judgement(BaseModel):
    """One entry for every topic."""

    topics: list[TopicReply]
