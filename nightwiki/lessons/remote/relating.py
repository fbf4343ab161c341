"""The relate step: whether a newer rule repeats an older one, replaces it, or stands apart."""

from collections.abc import Sequence
from pathlib import Path

from nightwiki.lessons.reader import Relation, Wording
from nightwiki.lessons.remote.markup import inert
from nightwiki.lessons.remote.replies import Relations
from nightwiki.reading.remote.markup import tag
from nightwiki.reading.remote.task import Task
from nightwiki.transcripts.cutting import cut

LONGEST_WORDING = 3000


def _show(number: int, pair: tuple[Wording, Wording]) -> str:
    sides = (
        tag(side, cut(inert(wording.text), LONGEST_WORDING), task=inert(wording.task))
        for side, wording in zip(("older", "newer"), pair, strict=True)
    )
    return tag("pair", "\n".join(sides), n=number)


def _read(pairs: Sequence[tuple[Wording, Wording]], reply: Relations) -> dict[int, Relation]:
    return {entry.pair - 1: entry.relation for entry in reply.pairs if 1 <= entry.pair <= len(pairs)}


RELATE = Task(
    "relate",
    Relations,
    _show,
    _read,
    characters=12_000,
    items=20,
    reply_share=0.5,
    prompts=Path(__file__).parent / "prompts",
)
