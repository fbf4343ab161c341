"""`nightwiki cases`."""

from typing import Annotated

import typer

from interfaces.cli.identity import AgentOption, ProfileOption, UserOption, user_name
from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted

_REPEATED = "Words or an id. May be repeated."


def cases(
    add: Annotated[str | None, typer.Option("--add", metavar="TASK", help="Save a case for this request.")] = None,
    expect: Annotated[
        list[str] | None, typer.Option("--expect", metavar="TEXT", help=f"What its context must hold. {_REPEATED}")
    ] = None,
    avoid: Annotated[
        list[str] | None, typer.Option("--avoid", metavar="TEXT", help=f"What it must not hold. {_REPEATED}")
    ] = None,
    trigger: Annotated[str, typer.Option("--trigger", metavar="NAME", help="Such as before_deploy.")] = "",
    user: UserOption = None,
    agent: AgentOption = None,
    profile: ProfileOption = None,
    home: HomeOption = None,
) -> None:
    """Try your saved cases of what an agent's context must hold, or save one."""
    from nightwiki.memory.cases import Case, cases_file, faults_of, load_cases, save_case

    if add is None and (expect or avoid or trigger or agent or profile):
        raise UsageError("These options describe a case. Give its request with --add.")
    opened, name = Home.open(home), user_name(user)
    if add is not None:
        case = Case(add, tuple(expect or ()), tuple(avoid or ()), trigger, agent, profile)
        faults = faults_of(opened, name, case)
        save_case(opened, name, case)
        say(f"Saved in {cases_file(opened, name)}. Now its context ", f"{', and '.join(faults) or 'is right'}.")
        return
    tried = [(case, faults_of(opened, name, case)) for case in list(load_cases(opened, name))]
    for case, faults in tried:
        say(("FAIL", "red") if faults else ("ok  ", "green"), f"  {case.task}", *(f"; {fault}" for fault in faults))
    failed = sum(bool(faults) for _, faults in tried)
    say(f"{counted(len(tried), 'case')}, {failed:,} failing." if tried else "No cases. Save one with --add.")
    if failed:
        raise typer.Exit(1)
