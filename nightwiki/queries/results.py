"""What a search gives."""

from dataclasses import asdict, dataclass
from typing import Literal

from nightwiki.model.claim import Citation
from nightwiki.model.fact import Fact, plain
from nightwiki.queries.shapes import Json, citation_json

CautionKind = Literal["disputed", "stale", "replaced", "withdrawn", "closed", "expired"]
_WORDING: dict[CautionKind, str] = {
    "disputed": "Disputed{conflict}. {fact}: {statement}",
    "stale": "Current, but a source still gives an old answer{conflict}",
    "replaced": "Outdated{conflict}. {fact} now says: {statement}",
    "withdrawn": "Withdrawn. {fact} no longer holds",
    "closed": "Closed. {fact} is no longer open",
    "expired": "Expired. {fact} has had no news for too long",
}


@dataclass(frozen=True)
class Caution:
    """Why a result cannot simply be taken for the truth."""

    kind: CautionKind
    fact: str
    statement: str
    """The fact's present one."""
    conflict: str | None = None
    certain: bool = True
    """False where the reader did not tie the passage to the fact, and it only has the same words and value."""

    def __str__(self) -> str:
        conflict = f" ({self.conflict})" if self.conflict else ""
        words = _WORDING[self.kind].format(conflict=conflict, fact=self.fact, statement=self.statement)
        return words if self.certain else f"Probably {words[0].lower()}{words[1:]}"


@dataclass(frozen=True)
class Result:
    kind: Literal["fact", "passage"]
    text: str
    citations: tuple[Citation, ...]
    fact: Fact | None = None
    cautions: tuple[Caution, ...] = ()

    @property
    def warning(self) -> str:
        """The cautions in words. Whatever shows `text` must show this too."""
        return "; ".join(map(str, self.cautions))

    @property
    def past(self) -> bool:
        return any(caution.kind not in ("disputed", "stale") for caution in self.cautions)


def result_json(result: Result) -> Json:
    about: Json = {}
    if fact := result.fact:
        replaced = [] if fact.work else [plain(answer.value) for answer in fact.replaced]
        about = {"id": fact.id, "status": fact.status, "replaced": replaced}
    return {
        "kind": result.kind,
        "text": result.text,
        **about,
        "warning": result.warning or None,
        "cautions": list(map(asdict, result.cautions)),
        "citations": list(map(citation_json, result.citations)),
    }
