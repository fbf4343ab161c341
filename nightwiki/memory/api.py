"""The public face of memory. Its methods are also the tools, so their docstrings and fields address a model."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.lessons.triggers import trigger_name
from nightwiki.memory import correcting, episodes, lookup, outcomes, remembering, states
from nightwiki.memory.access import Access, profile_named
from nightwiki.memory.items import Item, Recalled
from nightwiki.memory.overview import overview
from nightwiki.memory.packing import NOTHING, pack
from nightwiki.memory.recalling import applying
from nightwiki.memory.searching import search_memory
from nightwiki.memory.sources import follow_citation
from nightwiki.memory.tools import call_tool, checked, tool_definitions
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.identity import Identity
from nightwiki.model.scope import ScopeKind
from nightwiki.model.session import Ending, Session
from nightwiki.queries.filters import Filters
from nightwiki.transcripts import turns_of

Budget = Annotated[int, Field(ge=100, le=100_000, description="The most tokens that the answer may take.")]
Part = Annotated[int, Field(ge=1, description="Which part of a long text.")]
Query = Annotated[str, Field(max_length=10_000)]
When = Annotated[date | datetime, BeforeValidator(lambda given: _day_or_time(given))]
Whose = Annotated[
    ScopeKind,
    Field(
        description="user: this user alone. agent: all users of this agent. shared: the team, if you were granted that."
    ),
]


class Memory:
    """One identity's view of a home's memory. It may be used from several threads.

    `may_share` grants the right to write to shared memory. While `incognito`, it reads, and stores and logs nothing.
    A wrong call raises `nightwiki.UsageError`.
    """

    def __init__(
        self,
        home: Home | Path | str | None = None,
        *,
        user: str,
        agent: str | None = None,
        profile: str | None = None,
        may_share: bool = False,
        incognito: bool = False,
    ) -> None:
        self._home = home if isinstance(home, Home) else Home.open(home)
        self._identity = Identity(user, agent, profile, may_share)
        self._incognito = incognito
        profile_named(self._home.settings, profile)

    @checked
    def index(self) -> str:
        """What this memory holds: standing instructions, policies, skills, saved tasks and the team wiki's pages."""
        return overview(self._access())

    @checked
    def context(
        self,
        task: Annotated[Query, Field(description="The user's request, in their words.")] = "",
        *,
        trigger: Annotated[Query, Field(description="The moment that you have reached, such as before_deploy.")] = "",
        budget: Budget = 1500,
    ) -> Recalled:
        """Call this first, for every task. It gives the policies, reminders, the user's earlier instructions, the
        procedures and the team's facts that apply to it. Follow the policies and instructions."""
        access, trigger = self._access(), trigger_name(trigger)
        items, name = applying(access, task.strip(), trigger), self._retrieval(access)
        text, kept = pack(items, budget, _footer(name))
        return self._logged(access, Recalled(text, kept, name), task, trigger)

    @checked
    def search(
        self,
        query: Query,
        *,
        since: date | None = None,
        until: date | None = None,
        project: str | None = None,
        source: Annotated[str | None, Field(description="Such as slack, jira or notion; memory for entries.")] = None,
        type: Literal["fact", "decision", "work", "rule", "episode", "passage", "message", "page", "ticket"]
        | None = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
    ) -> Recalled:
        """Find facts, rules, past sessions and passages of the team's tools, by words and by meaning. A result that
        is disputed, stale or replaced carries a warning."""
        access = self._access()
        items = search_memory(access, query, limit, Filters(since, until, project, source, type))
        name = self._retrieval(access)
        text = "\n".join(filter(None, [*(map(_labelled, items) if items else [NOTHING]), _footer(name)]))
        return self._logged(access, Recalled(text, tuple(items), name), query, "")

    @checked
    def read(
        self,
        key: Annotated[
            Query, Field(description="An id in brackets, a path from the index, a remembered key, or state/ID.")
        ],
        *,
        budget: Budget = 4000,
        part: Part = 1,
    ) -> str:
        """Read a wiki page, policy, skill, past session, or an entry or fact with its evidence and history. Reading
        state/ID resumes a saved task."""
        return lookup.read(self._access(), key, budget, part)

    @checked
    def source(
        self, id: Annotated[Query, Field(description="An id in brackets.")], *, budget: Budget = 2000, part: Part = 1
    ) -> str:
        """Follow a citation: the original message, page, ticket or session behind a fact, rule or passage."""
        return follow_citation(self._access(), id, budget, part)

    @checked
    def remember(
        self,
        text: Annotated[str, Field(description="One thing, clear without this conversation.")],
        *,
        kind: Annotated[Literal["fact", "rule"] | None, Field(description="A rule says how to do something.")] = None,
        applies_to: Annotated[
            str, Field(description="The work that it is for, as a user would ask for it. Name the client or product.")
        ] = "",
        always: Annotated[
            bool, Field(description="It holds for every task. So does a rule that names no work, moment or key.")
        ] = False,
        trigger: Annotated[str, Field(description="The moment at which it matters, such as before_deploy.")] = "",
        key: Annotated[str, Field(description="A name to read it by. It replaces the entry that has this key.")] = "",
        due: Annotated[When | None, Field(description="Makes it a reminder, shown from then until done.")] = None,
        expires: Annotated[When | None, Field(description="For a passing state: its last day.")] = None,
        scope: Whose = "user",
    ) -> str:
        """Keep a correction, preference, reminder or fact that the user gave you and that will matter in a later
        session. Do not keep what the wiki already says, or what holds for this task alone. Gives its id."""
        given = {"task": applies_to, "key": key, "trigger": trigger}
        access = self._access()
        return remembering.remember(
            access, text, kind=kind, scope=scope, always=always, due=due, expires=expires, **given
        )

    @checked
    def correct(
        self,
        id: Annotated[Query, Field(description="An entry's id, or a team fact's or conflict's.")],
        text: Annotated[str, Field(description="The right wording; for a team fact, the right answer alone.")] = "",
        *,
        action: Annotated[
            correcting.Action, Field(description="done ends a reminder. restore undoes, or confirms what was flagged.")
        ] = "replace",
    ) -> str:
        """When the user says that something in memory is wrong, outdated or done, put it right. Its history is kept.
        Changing a team fact needs the right to write to shared memory. Gives the id of the result."""
        return correcting.correct(self._access(), id, action, text)

    @checked
    def report_outcome(
        self,
        retrieval: Annotated[Query, Field(description="The id at the end of what context or search gave.")],
        success: Annotated[bool, Field(description="Whether the task went well.")],
        *,
        helped: Annotated[Sequence[str] | None, Field(description="Ids. Default: all, if it went well.")] = None,
        misled: Annotated[Sequence[str], Field(description="The ids of what was wrong or out of place.")] = (),
        note: str = "",
    ) -> None:
        """After a task, say how memory served it. What helped ranks higher; what misled is flagged for review."""
        outcomes.report_outcome(self._access(), retrieval, success, helped, misled, note)

    @checked
    def save_state(
        self,
        id: Annotated[str, Field(description="A short name for the task.")],
        *,
        goal: str = "",
        next_steps: Annotated[Sequence[str] | None, Field(description="Replaces the earlier list.")] = None,
        done: Annotated[Sequence[str], Field(description="Added to the earlier ones.")] = (),
        notes: Annotated[Sequence[str], Field(description="Findings, decisions and files; added likewise.")] = (),
        scope: Whose = "user",
    ) -> str:
        """Save where a long task stands, so that another session can resume it. Gives the key to read."""
        state = states.save_state(
            self._access(), id, scope=scope, goal=goal, next_steps=next_steps, notes=notes, done=done
        )
        return states.PREFIX + state.name

    @checked
    def record_session(
        self,
        messages: Annotated[
            Sequence[Mapping[str, Any]], Field(description="OpenAI or Anthropic messages: role and content, verbatim.")
        ],
        *,
        id: Annotated[str, Field(max_length=300, description="Give the same one again as the session grows.")] = "",
        ending: Ending = "unknown",
        at: Annotated[datetime | None, Field(description="When it took place. Default: now.")] = None,
        scope: Whose = "user",
    ) -> str | None:
        """Store this conversation. The nightly run summarises it and learns from the user's corrections. Gives its
        id, or nothing while incognito or with memory switched off."""
        access = self._access()
        if not (turns := turns_of(messages)):
            raise UsageError("The messages hold nothing that the user or the assistant said.")
        session = Session(id or fingerprint(turns), remembering.moment_of(access, at) or access.now, turns, ending)
        with self._home.ledger.write() as connection:
            if not access.leaves_traces(connection):
                return None
            where = access.writable(connection, scope)
            # Where several users write, one must not be able to overwrite another's session by its name.
            name = fingerprint(None if where == access.own else access.own.owner, session.name)
            return episodes.record_session(connection, where, Session(name, min(session.at, access.now), turns, ending))

    @classmethod
    def tools(cls, style: Literal["openai", "anthropic"] = "openai") -> list[dict[str, Any]]:
        """Function-calling definitions of the methods above."""
        return tool_definitions(cls, style)

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Run the tool that a model asked for. `arguments` may be JSON. Gives the text to hand back to it."""
        return call_tool(self, name, arguments)

    def _access(self) -> Access:
        return Access(self._home, self._identity, datetime.now(UTC), self._incognito)

    def _retrieval(self, access: Access) -> str | None:
        with self._home.ledger.read() as connection:
            return outcomes.new_retrieval_id() if access.leaves_traces(connection) else None

    def _logged(self, access: Access, recalled: Recalled, request: str, trigger: str) -> Recalled:
        if recalled.retrieval:
            outcomes.log_retrieval(access, recalled.retrieval, request, trigger, recalled.items)
        return recalled


def _footer(retrieval: str | None) -> str:
    return f"Retrieval: {retrieval}" if retrieval else ""


def _labelled(item: Item) -> str:
    return f"- {item.kind} {str(item).removeprefix('- ')}"


def _day_or_time(given: object) -> object:
    """Or midnight in UTC would be taken for a day, which is the team's."""
    return datetime.fromisoformat(given) if isinstance(given, str) and len(given) > len("2026-03-05") else given
