"""A line that an edit elsewhere left alone goes on as the claim that it was, with its date and its reading."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from nightwiki.model.claim import Claim


def join_across_edits(claims: Sequence[Claim]) -> list[Claim]:
    """The claims come in the order in which their passages began."""
    joined: list[Claim] = []
    ended: dict[tuple[str, datetime | None, str], list[int]] = defaultdict(list)
    said = {(claim.citation.record, claim.since, claim.line, claim.says.value.key) for claim in claims}

    def goes_on(first: Claim, claim: Claim) -> bool:
        # One whose own value is read again is not for another claim on its line to take.
        taken = (first.citation.record, claim.since, first.line, first.says.value.key) in said
        return (not taken or first.says.value.key == claim.says.value.key) and _same_words(first, claim)

    for claim in claims:
        record, words = claim.citation.record, (claim.line, claim.citation.quote)
        places = (p for text in words for p in ended[record, claim.since, text] if joined[p].until == claim.since)
        place = None if claim.kind == "message" else next((p for p in places if goes_on(joined[p], claim)), None)
        if place is None:
            place = len(joined)
            joined.append(claim)
        else:
            first = joined[place]
            # Only a relative date keeps its old reading: a renamed heading may rightly change the rest.
            says = first.says if _reread(first, claim) else claim.says
            citation = replace(claim.citation, at=first.citation.at, author=first.citation.author)
            joined[place] = replace(claim, says=says, since=first.since, citation=citation)
        for text in words:
            ended[record, claim.until, text].append(place)
    return joined


def _same_words(first: Claim, claim: Claim) -> bool:
    old, new = first.citation.quote, claim.citation.quote
    if first.line == claim.line:
        # A model does not always cut its quote at the same place.
        alike = (first.says.value.type == "date") == (claim.says.value.type == "date")
        return alike and first.says.pool == claim.says.pool and (old in new or new in old)
    same_question = (first.says.gist, first.says.stance) == (claim.says.gist, claim.says.stance)
    return old == new and same_question and _reread(first, claim)


def _reread(first: Claim, claim: Claim) -> bool:
    return first.says.value.type == claim.says.value.type == "date" and first.says.value != claim.says.value
