"""A task's working state, which a later session resumes by its id."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import states
from nightwiki.ledger.scopes import revise, scope_columns, within
from nightwiki.ledger.statements import upsert
from nightwiki.memory.access import Access
from nightwiki.memory.items import count_tokens
from nightwiki.memory.remembering import LONGEST_LABEL, LONGEST_TEXT, storable_line
from nightwiki.model.scope import Scope, ScopeKind

PREFIX = "state/"
MOST_LINES = 500


@dataclass(frozen=True, slots=True)
class State:
    name: str
    goal: str = ""
    next_steps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    done: tuple[str, ...] = ()
    """Oldest first, like `notes`."""


def save_state(
    access: Access,
    name: str,
    *,
    scope: ScopeKind,
    goal: str,
    next_steps: Sequence[str] | None,
    notes: Sequence[str],
    done: Sequence[str],
) -> State:
    """The goal and the next steps take the place of earlier ones. Notes and finished steps add up."""
    if max(len(notes), len(done), len(next_steps or ())) > MOST_LINES:
        raise UsageError(f"A list of a state may have {MOST_LINES} lines. Nothing was stored.")
    with access.home.ledger.write() as connection:
        where = access.writable(connection, scope)

        def lines(*texts: str) -> tuple[str, ...]:
            stored = (storable_line(access, connection, "line", text, LONGEST_TEXT) for text in texts)
            return tuple(filter(None, stored))

        name = storable_line(access, connection, "id", name, LONGEST_LABEL).removeprefix(PREFIX)
        if not name:
            raise UsageError("A state needs an id, by which it is resumed.")
        old = load_state(connection, [where], name) or State(name)
        finished = tuple(dict.fromkeys((*old.done, *lines(*done))))
        ahead = (
            tuple(step for step in old.next_steps if step not in finished) if next_steps is None else lines(*next_steps)
        )
        noted = tuple(dict.fromkeys((*old.notes, *lines(*notes))))
        state = State(name, "".join(lines(goal)) or old.goal, ahead, noted[-MOST_LINES:], finished[-MOST_LINES:])
        upsert(connection, states, [{**scope_columns(where), "name": name, "at": access.now, "body": to_body(state)}])
        revise(connection, where)
    return state


def load_state(connection: sa.Connection, among: Sequence[Scope], name: str) -> State | None:
    query = sa.select(states.c.body).where(states.c.name == name)
    bodies = (connection.scalar(query.where(within(states, [scope]))) for scope in among)
    return next((from_body(State, body) for body in bodies if body), None)


def latest_states(connection: sa.Connection, among: Sequence[Scope], most: int) -> list[State]:
    query = sa.select(states.c.body).where(within(states, among)).order_by(states.c.at.desc()).limit(most)
    return [from_body(State, body) for body in connection.scalars(query)]


def compacted(state: State, budget: int) -> str:
    """Room goes to the goal, the next steps, the newest notes and the newest finished steps, in that order."""
    sections = {
        "Goal": (state.goal,) if state.goal else (),
        "Next": state.next_steps,
        "Notes": state.notes,
        "Done": state.done,
    }
    kept: dict[str, list[str]] = {title: [] for title in sections}

    def written() -> str:
        parts = []
        for title, lines in sections.items():
            shown = kept[title] if title in ("Goal", "Next") else kept[title][::-1]
            left = [f"({len(lines) - len(shown)} left out)"] if len(shown) < len(lines) else []
            parts += [f"## {title}", *(f"- {line}" for line in shown), *left] if lines else []
        return "\n".join(parts)

    room = budget - count_tokens(written())
    for title, lines in sections.items():
        for line in lines if title in ("Goal", "Next") else reversed(lines):
            if (cost := count_tokens(f"- {line}\n")) > room:
                break
            kept[title].append(line)
            room -= cost
    return written()
