"""`nightwiki memory`."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.identity import AgentOption, UserOption, user_name
from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import confirm_erasure, say
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted
from nightwiki.model.identity import Identity
from nightwiki.model.scope import TEAM, Scope

if TYPE_CHECKING:
    from nightwiki.memory.access import Access


def memory(
    name: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this entry with its evidence.")] = None,
    user: UserOption = None,
    agent: AgentOption = None,
    shared: Annotated[bool, typer.Option("--shared", help="The team's scope in place of a user's.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the entry.")] = False,
    done: Annotated[bool, typer.Option("--done", help="End the reminder.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring the entry back, or confirm a flagged one.")] = False,
    on: Annotated[bool | None, typer.Option("--on/--off", help="Switch the user's memory.", show_default=False)] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Erase all of this memory for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    home: HomeOption = None,
) -> None:
    """List what agents remember, and look after it."""
    from nightwiki.memory import correcting, lookup, tending
    from nightwiki.memory.access import Access
    from nightwiki.rulings.forgetting import compact

    if (name is not None) + (on is not None) + erase > 1 or delete + done + restore > (name is not None):
        raise UsageError("Do one thing: name an entry (with --delete, --done or --restore), --on, --off or --erase.")
    if (shared and agent) or (on is not None and (shared or agent)):
        raise UsageError("Name one scope. Only a user's can be switched on or off.")
    access = Access(Home.open(home), Identity(user_name(user), agent, may_share=True), datetime.now(UTC), by_hand=True)
    scope = TEAM if shared else Scope("agent", agent) if agent else access.own
    if on is not None:
        tending.switch(access, on=on)
        say(f"Memory is {'on' if on else 'off'} for {access.identity.user}.", "" if on else " What it holds stays.")
    elif erase:
        say(f"This erases every entry, session and saved task of {scope.owner or 'the team'}.")
        if not yes:
            confirm_erasure()
        tending.erase(access, scope)
        _publish(access)
        if not compact(access.home):
            say("The database's own files may hold the old bytes until it is vacuumed.")
        say("Erased. Backups, and files that people wrote or edited, are not changed.")
        if shared:
            say("The wiki's git history still has its pages. To drop that: nightwiki forget --purge-history")
    elif name is None:
        _list(access, scope)
    elif delete or done or restore:
        correcting.correct(access, name, "delete" if delete else "done" if done else "restore", "")
        _publish(access)
        say(f"{name} is {'deleted' if delete else 'done' if done else 'current'}.")
    else:
        for line in lookup.read(access, name, 100_000, 1).splitlines():
            say(line)


def _list(access: "Access", scope: Scope) -> None:
    from nightwiki.memory.folders import folder_of
    from nightwiki.memory.items import entry_item
    from nightwiki.memory.tending import flagged_facts, holdings

    held = holdings(access, scope)
    say(
        (f"Memory of {scope.owner or 'the team'}", "bold"), ", switched off" if held.off and scope == access.own else ""
    )
    current = [(entry, use) for entry, use in held.entries if entry.holds(access.now)]
    items = [entry_item(entry, use, access.home.settings.zone, access.now) for entry, use in current]
    for kind in ("reminder", "rule", "fact", "episode"):
        for item in (each for each in items if each.kind == kind):
            warning = f"  {item.warning}" if item.warning else ""
            say((item.id, "bold"), f"  {kind}  {item.text}", (f"  ({item.origin})", "dim"), (warning, "yellow"))
    if held.unread:
        say(f"{counted(len(held.unread), 'session')} will be read by the next run.")
    elif not items:
        say("Nothing yet.")
    for item in flagged_facts(access) if scope == TEAM else ():
        say((item.id, "bold"), f"  fact  {item.text}", (f"  {item.warning}", "yellow"))
    if (folder := folder_of(access.home, scope)).exists():
        say((f"Pages and history: {folder}", "dim"))


def _publish(access: "Access") -> None:
    from wiki_repo.memory.publishing import publish_memory

    publish_memory(access.home, access.now.astimezone(access.home.settings.zone).date())
