"""Lines about conflicts: new ones, reminders of open ones, and those that were resolved."""

from collections.abc import Iterator
from dataclasses import replace

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line, Span, Text
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import (
    LONGEST_NAME,
    clip,
    day_in,
    joined,
    line_about,
    origin,
    place,
    shown,
    spans,
    spoken_day,
    topic,
)
from nightwiki.ledger.deliveries import ShownSide
from nightwiki.model.claim import MAX_QUOTE
from nightwiki.model.fact import Conflict, Side
from nightwiki.model.fingerprint import fingerprint

DORMANT_DAYS = 90
SIDES_IN_A_LINE = 3
MOST_SIDES = 9
"""As many as there are digits to react with."""
OLDER_A_DAY = 2
OLDER_AT_FIRST = 5


def conflict_lines(morning: Morning) -> list[Line]:
    """All that are new, and a few of the older ones whose turn it is. The others keep their turn."""
    new: list[Line] = []
    older: list[Line] = []
    in_bulk = morning.first or morning.moves.learned_much or bool(morning.moves.reread)
    for conflict in morning.conflicts:
        if morning.is_silenced(conflict):
            continue
        if conflict.id in morning.moves.opened:
            new.append(_line(morning, conflict, 0))
        elif (in_bulk or not morning.again) and morning.may_repeat(conflict.id):
            line = _line(morning, conflict, morning.times(conflict.id))
            if line.leads or conflict.id not in morning.raised:
                older.append(line)
    older.sort(key=lambda line: (not line.leads, -line.rank))
    return new + [
        replace(line, leads=False, returns=True) if line.id in morning.raised else line
        for line in older[: OLDER_AT_FIRST if in_bulk else OLDER_A_DAY]
    ]


def resolved_lines(morning: Morning) -> Iterator[tuple[str, Line]]:
    """Each with its fact's id. Only for conflicts that a digest has shown."""
    still_open = {conflict.fact for conflict in morning.conflicts}
    for conflict in morning.moves.closed.values():
        fact = morning.facts.get(conflict.fact)
        if conflict.id not in morning.raised or conflict.fact in still_open or morning.is_silenced(conflict):
            continue
        cited = fact.citations if fact and fact.status == "current" else ()
        if fact is None or not cited:
            text = spans(topic(morning, conflict), " The sources no longer disagree")
        else:
            value = Span(shown(morning, fact.answers[0].value), strong=True)
            outdated = {citation.record: citation for s in conflict.sides if s.outdated for citation in s.citations}
            mended = next((citation for citation in cited if outdated.get(citation.record, citation) != citation), None)
            if mended:
                said = spans(place(mended), " now says ", value, origin(morning, mended, where=False))
            elif outdated and outdated.keys().isdisjoint(citation.record for citation in cited):
                said = spans(place(next(iter(outdated.values()))), " no longer contradicts ", value)
            else:
                said = spans("Settled on ", value, origin(morning, max(cited, key=lambda citation: citation.at)))
            text = spans(topic(morning, conflict), " ", said)
        line = line_about(morning, conflict, "resolved", text, ranking.RESOLVED + 5)
        # A page that has caught up only repeats an answer that was announced.
        settles = bool(cited) and conflict.kind == "disputed"
        leads = settles and not (conflict.doubtful or is_past(morning, conflict))
        yield conflict.fact, replace(line, citations=cited or line.citations, raises={conflict.fact: 1}, leads=leads)


def shown_side(side: Side) -> ShownSide:
    """What tells a side from the others later, with none of its text."""
    return ShownSide(side.citations[0].record, fingerprint(side.value.key))


def is_dormant(morning: Morning, conflict: Conflict) -> bool:
    """Whether nobody is likely to be misled: only one side is in a record that was touched lately."""

    def is_tended(side: Side) -> bool:
        edits = (morning.cited[c.record].edited if c.record in morning.cited else c.at for c in side.citations)
        return morning.age(max(edits)) <= DORMANT_DAYS

    if conflict.kind == "stale":
        return not any(is_tended(side) for side in conflict.sides if side.outdated)
    return sum(map(is_tended, conflict.sides)) < 2


def is_past(morning: Morning, conflict: Conflict) -> bool:
    """Whether it is about a day that has gone by, whichever side is right."""
    return all((day := day_in(side.value)) and day < morning.today for side in conflict.sides)


def _line(morning: Morning, conflict: Conflict, times: int) -> Line:
    dormant = is_dormant(morning, conflict)
    if conflict.kind == "disputed":
        said = joined([_says(morning, side) for side in conflict.sides[:SIDES_IN_A_LINE]], "; ")
        rank: float = ranking.DISPUTED
    else:
        said = _outdated(morning, conflict, mention=not (times or dormant or conflict.doubtful))
        rank = ranking.STALE
    unsaid = len(conflict.sides) - SIDES_IN_A_LINE
    remarks = (
        f". And {unsaid} more" if unsaid > 0 else "",
        f". Open since {spoken_day(conflict.opened, morning.today)}" if times else "",
        ". This may not be a real conflict" if conflict.doubtful else "",
        ". One side has not been touched for months" if dormant else "",
    )
    rank += ranking.weight(morning, morning.facts.get(conflict.fact), conflict.since)
    rank -= ranking.REPEAT_COSTS + times if times else 0
    sides = (_numbered(morning, side, number) for number, side in enumerate(conflict.sides[:MOST_SIDES], 1))
    return replace(
        line_about(morning, conflict, conflict.kind, spans(topic(morning, conflict), " ", said, *remarks), rank),
        leads=not (conflict.doubtful or dormant or is_past(morning, conflict)),
        raises={conflict.id: times + 1},
        conflict=conflict,
        details=(spans(topic(morning, conflict).removesuffix("."), *remarks), *sides),
    )


def _says(morning: Morning, side: Side) -> Text:
    citation, value = side.citations[0], Span(shown(morning, side.value), strong=True)
    if citation.author and morning.is_message(citation):
        return spans(
            clip(citation.author, LONGEST_NAME), " says ", value, origin(morning, replace(citation, author=None))
        )
    return spans(place(citation), " says ", value, origin(morning, citation, where=False))


def _outdated(morning: Morning, conflict: Conflict, *, mention: bool) -> Text:
    new, *old = conflict.sides
    parts = [spans("Now ", Span(shown(morning, new.value), strong=True), origin(morning, new.citations[0]))]
    for side in old[: SIDES_IN_A_LINE - 1]:
        places = list({citation.record: spans(place(citation)) for citation in side.citations}.values())
        named = places[:2] + ([spans(f"{len(places) - 2} more")] if len(places) > 2 else [])
        verb = " still says " if len(places) == 1 else " still say "
        editor = Span(clip(side.editor or "", LONGEST_NAME), mention=mention)
        edited = spans(" (last edited by ", editor, ")") if editor.text else ()
        rest = spans(*(spans(" and " if other is named[-1] else ", ", other) for other in named[1:]))
        value = spans(verb, shown(morning, side.value))
        parts.append(spans(named[0], edited, rest, value) if rest else spans(named[0], value, edited))
    return joined(parts, ". ")


def _numbered(morning: Morning, side: Side, number: int) -> Text:
    citation = side.citations[0]
    return spans(
        f"{number}. ",
        Span(shown(morning, side.value), strong=True),
        ", out of date" if side.outdated else "",
        f": “{clip(citation.quote, MAX_QUOTE)}”",
        origin(morning, citation),
    )
