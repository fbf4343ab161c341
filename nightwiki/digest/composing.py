"""Choosing what a digest says."""

from dataclasses import replace

from nightwiki.digest.agenda import AGENDA, weekly_agenda
from nightwiki.digest.conflicts import OLDER_AT_FIRST, conflict_lines, resolved_lines
from nightwiki.digest.decisions import decision_lines
from nightwiki.digest.lines import ON_TOP, Digest, Line
from nightwiki.digest.morning import Morning
from nightwiki.digest.open_work import work_lines
from nightwiki.digest.problems import problems
from nightwiki.digest.reminders import reminder_lines
from nightwiki.digest.rollups import ticket_lines
from nightwiki.digest.wording import spans
from nightwiki.model.counting import counted

IN_THREAD = 30
OTHERS_AT_FIRST = 3


def compose(morning: Morning) -> Digest:
    ranked = sorted(_candidates(morning), key=lambda line: (not line.leads, -line.rank))
    lines = _few(ranked) if morning.first else ranked[: ON_TOP + IN_THREAD]
    raises = {AGENDA: 1} if morning.week or AGENDA not in morning.raised else {}
    # What a flood pushes out is in the wiki. Only conflicts wait for their turn.
    work = {key: n for line in ranked if line.section in {"blocked", "tickets"} for key, n in line.raises.items()}
    left_out = 0 if morning.first else len(ranked) - len(lines)
    digest = Digest(
        morning.today,
        morning.sequence,
        morning.read_until,
        tuple(lines),
        _summary(morning),
        f"{left_out:,} more in the wiki" if left_out else None,
        tuple(problems(morning)),
        weekly_agenda(morning, morning.week) if morning.week else None,
        raises,
    )
    # With nothing to lead there is no thread, and open work waits for the next one.
    return replace(digest, raises=work | raises) if digest.has_news else replace(digest, lines=(), left_out=None)


def _candidates(morning: Morning) -> list[Line]:
    conflicts, resolved = conflict_lines(morning), dict(resolved_lines(morning))
    told = {line.conflict.fact for line in conflicts if line.conflict and (line.leads or line.conflict.doubtful)}
    decisions = []
    for line in decision_lines(morning, told):
        before = morning.moves.before[line.id or ""]
        if line.id is None or line.id not in resolved:
            decisions.append(line)
        elif before and before.status == "current":
            # A conflict that ends because the answer changed again is one piece of news, not two.
            decisions.append(replace(line, text=spans(line.text, f". This ends {resolved.pop(line.id).id}")))
    return [
        *conflicts,
        *reminder_lines(morning),
        *work_lines(morning),
        *decisions,
        *resolved.values(),
        *ticket_lines(morning),
    ]


def _few(ranked: list[Line]) -> list[Line]:
    leading = [line for line in ranked if line.leads]
    conflicts = [line for line in leading if line.conflict][:OLDER_AT_FIRST]
    return conflicts + [line for line in leading if not line.conflict][:OTHERS_AT_FIRST]


def _summary(morning: Morning) -> str | None:
    moves = morning.moves
    conflicts = sum(not morning.is_silenced(conflict) for conflict in morning.conflicts)
    still_open = f"{counted(conflicts, 'conflict')} open in all" if conflicts else "no conflict is open"
    if morning.first:
        new = {name for name, fact in morning.facts.items() if fact.status != "withdrawn" and not fact.work}
        facts = len(moves.learned | new)
        begins = f"First digest: the wiki starts with {counted(facts, 'fact')}"
        return f"{begins}; {still_open}. From now on you get only what is new" if facts else None
    parts = []
    if moves.learned_much:
        parts.append(f"Older material added or changed {counted(len(moves.learned), 'fact')}")
    if moves.reread:
        parts.append(f"Reading everything again moved {counted(len(moves.reread), 'fact')}")
    return f"{'. '.join(parts)}; {still_open}" if parts else None
