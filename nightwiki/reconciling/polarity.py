"""Putting a topic's yeses and noes to one wording of its question."""

from collections.abc import Sequence
from dataclasses import replace

from nightwiki.model.value import Value
from nightwiki.reconciling.topics import Placed

_OPPOSITE = {"yes": "no", "no": "yes"}


def one_polarity(topic: Sequence[Placed]) -> list[Placed]:
    """A yes to "Is it free?" and a yes to "Is there a charge?" disagree, and must not both be shown as yes."""
    binary = [pair for pair in topic if pair[0].says.value.type == "yes-no" and pair[1].role != "aside"]
    if len(binary) < 2 or len({placement.answer for _, placement in binary}) > 2:
        return list(topic)
    first, placed = min(binary, key=lambda pair: (pair[0].since, pair[0].id))
    question, given = first.says.question, first.says.value.key
    turned = {}
    for claim, placement in binary:
        answer = given if placement.answer == placed.answer else _OPPOSITE[given]
        if answer != claim.says.value.key:
            statement = f"{question.rstrip('?')}? {answer.capitalize()}"
            says = replace(claim.says, question=question, statement=statement, value=Value("yes-no", answer, answer))
            turned[claim.id] = replace(claim, says=replace(says, replaces=None))
    return [(turned.get(claim.id, claim), placement) for claim, placement in topic]
