"""Putting right an entry, or one of the team's facts."""

from typing import Literal

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.ledger.registry import is_id
from nightwiki.memory import remembering
from nightwiki.memory.access import Access
from nightwiki.memory.lookup import find_fact
from nightwiki.memory.outcomes import clear_flag

Action = Literal["replace", "delete", "done", "restore"]


def correct(access: Access, name: str, action: Action, text: str) -> str:
    """Gives the id of what now holds, or of the correction."""
    if (action == "replace") != bool(text.strip()):
        raise UsageError("Give the right text to replace something, and no text with any other action.")
    name = name.strip()
    if is_id(name.upper()):
        return _rule(access, name, action, text)
    if action == "replace":
        return remembering.reword(access, name, text).id
    if action == "restore":
        return remembering.restore(access, name).id
    remembering.end(access, name, "done" if action == "done" else "deleted")
    return name


def _rule(access: Access, name: str, action: Action, text: str) -> str:
    home, identity = access.home, access.identity
    with home.ledger.read() as connection:
        access.writable(connection, "shared")
        fact = find_fact(access, connection, name)
    if fact is None:
        raise UsageError(f"There is no fact or conflict {name}.")
    if action == "done":
        raise UsageError(f"{name} is not a reminder. To close open work, replace its answer with 'closed'.")
    by, result = rulings.By(identity.user, identity.agent or "an agent"), fact.id
    if action != "restore":
        ruling = rulings.answer(home, name, text, by) if action == "replace" else rulings.retract(home, name, by)
        result = ruling.correction.id
    elif fact.status == "withdrawn":
        raise UsageError(f"{fact.id} is withdrawn. A person can take a ruling back with `nightwiki undo`.")
    with home.ledger.write() as connection:
        clear_flag(connection, fact.id)
    return result
