"""What `run`, `backfill` and `rebuild` print when they are done."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
import typer

from interfaces.cli.terminal import complain, progress_bar, say
from interfaces.cli.wording import CONFLICT_KINDS, dollars, listed, spent, subject_name
from nightwiki.home import Home
from nightwiki.ledger.facts import changes_after, last_sequence, load_subjects, open_conflicts
from nightwiki.ledger.nights import Usage, usage_of
from nightwiki.ledger.work import backlog, set_aside
from nightwiki.model.counting import counted

if TYPE_CHECKING:
    from orchestration.running import RunReport

CONFLICTS_SHOWN = 10
_WAITING = {
    "record": "to sort",
    "read": "to read",
    "place": "to place",
    "group": "to group",
    "settle": "to settle",
    "scrub": "to erase",
    "page": "to publish",
}


def run_and_report(home: Home, night: date, work: Callable[[], "RunReport"]) -> None:
    """Do the work behind a progress bar, say what moved, and exit as the worst failure demands."""
    with home.ledger.read() as connection:
        sequence, before = last_sequence(connection), usage_of(connection, night)
    with progress_bar("Starting"):
        report = work()
    say((f"Night of {night}", "bold"))
    _show_assets(report.assets)
    with home.ledger.read() as connection:
        _show_changes(connection, sequence)
        after = usage_of(connection, night)
        if after.requests > before.requests:
            used = Usage(after.requests - before.requests, after.tokens - before.tokens, 0, after.cost - before.cost)
            say(f"Model: {spent(used)}")
        show_waiting(connection)
    _show_commit(dict(report.assets).get("wiki", {}))
    for failure in report.failures:
        complain(f"{failure.step} failed: {failure.reason}")
    if report.failures:
        raise typer.Exit(2 if any(failure.wrong_configuration for failure in report.failures) else 1)


def show_estimate(home: Home, remark: str = "") -> None:
    from nightwiki.updating.estimate import estimate_waiting

    with progress_bar("Counting"):
        estimate = estimate_waiting(home)
    say(f"{counted(estimate.passages, 'passage')} to read{remark}.")
    if not home.settings.model:
        say("The local reader makes no requests and costs nothing.")
    elif estimate.passages:
        say(f"About {counted(estimate.requests, 'request')} and {counted(estimate.tokens, 'token')}.")
        unknown = "not known; set input_price and output_price in [model]"
        say(f"Estimated cost: {unknown if estimate.cost is None else dollars(estimate.cost)}.")


def show_waiting(connection: sa.Connection) -> bool:
    """Whether there was any."""
    left = backlog(connection)
    if left:
        say(("Waiting: ", "yellow"), listed({words: left.get(step, 0) for step, words in _WAITING.items()}))
    for reason, number in Counter(item.reason for item in set_aside(connection)).most_common(5):
        say(f"  {number:,} set aside until edited or rebuilt: {reason}")
    return bool(left)


def _show_assets(assets: Iterable[tuple[str, dict[str, Any]]]) -> None:
    for name, about in assets:
        if "to retry" in about:
            moved = listed({what: about[what] for what in ("new", "edited", "deleted", "erased", "to retry")})
            say(name, f", {about['backfill']}" if "backfill" in about else "", f": {moved or 'nothing new'}")
            for reason in about.get("reasons", "").splitlines()[:3]:
                say(("  " + reason, "yellow"))
        elif about.get("rulings applied"):
            say(f"From Slack: {counted(about['rulings applied'], 'ruling')}")
        elif name == "memory" and about.get("files"):
            told = ("sessions read", "lessons", "entries replaced", "entries merged", "skill versions")
            say("Agents' memory: ", ", ".join(f"{what} {about[what]:,}" for what in told if what in about) or "updated")
        elif about.get("passages read"):
            say(
                f"Read {counted(about['passages read'], 'passage')}: {counted(about.get('new claims', 0), 'new claim')}"
            )


def _show_commit(wiki: dict[str, Any]) -> None:
    if wiki.get("commit"):
        files = listed({what: wiki[what] for what in ("written", "removed")})
        say(f"Wiki: {wiki['path']}, commit {wiki['commit'][:7]}", f" (files: {files})" if files else "")
    if wiki.get("restored"):
        restored = counted(wiki["restored"], "page")
        say(
            (
                f"Rendered {restored} again after edits by hand. `nightwiki undo` lists those that became corrections.",
                "yellow",
            )
        )


def _show_changes(connection: sa.Connection, sequence: int) -> None:
    facts, work, opened, closed = Counter[str](), 0, set[str](), 0
    for change in changes_after(connection, sequence):
        if change.kind == "opened" and change.conflict:
            opened.add(change.conflict.id)
        elif change.kind == "closed":
            closed += 1
        elif change.fact.work:
            work += 1
        else:
            facts[change.kind] += 1
    if not (facts or work or opened or closed):
        say("No fact or conflict changed.")
        return
    if facts:
        say(f"Facts: {listed(facts)}")
    if work:
        say(f"Open work: {counted(work, 'change')}")
    if opened or closed:
        conflicts, subjects = open_conflicts(connection), load_subjects(connection)
        say(f"Conflicts: {listed({'opened': len(opened), 'closed': closed})}; {len(conflicts):,} open in all")
        for conflict in [each for each in conflicts if each.id in opened][:CONFLICTS_SHOWN]:
            about = f"{subject_name(conflict.subject, subjects)}: {conflict.question}"
            say("  ", (conflict.id, "bold"), "  ", (CONFLICT_KINDS[conflict.kind], "yellow"), f"  {about}")
