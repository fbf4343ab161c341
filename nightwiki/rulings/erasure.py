"""What forgetting a record, a container or a person would erase. Nothing here changes anything."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.claims import claims_of_records
from nightwiki.ledger.erasing import quoting, with_replies
from nightwiki.ledger.facts import load_facts
from nightwiki.ledger.scopes import all_scopes
from nightwiki.ledger.statements import select_in
from nightwiki.ledger.versions import find_keys, load_versions
from nightwiki.memory.erasing import scopes_of
from nightwiki.model.bans import FOR_EVER, Bans, container_mark, person_marks
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.people import name_key
from nightwiki.model.record import Record
from nightwiki.model.scope import Scope
from nightwiki.reading.excerpt import place_of
from nightwiki.updating.loading import load_roster

_ALSO_WORDS = frozenset({"april", "may", "june", "august", "jan", "will"})
"""First names that would take dates and verbs with them."""


@dataclass(frozen=True, slots=True)
class Erasure:
    name: str
    erased: Mapping[str, Record | None]
    """By key, each in its last wording, or None where no text of it is kept."""
    redacted: frozenset[str] = frozenset()
    """The keys of other records, in which the person's name is replaced."""
    bans: Bans = field(default_factory=lambda: Bans({}))
    facts: frozenset[str] = frozenset()
    """The facts that cite what is erased."""
    traces: frozenset[str] = frozenset()
    """Ids, addresses and words by which a line of a digest shows that it rests on what is erased."""


def plan_record(connection: sa.Connection, name: str) -> Erasure:
    """By id, `source:id`, ticket key or URL. Replies to it are other people's words, and stay."""
    keys = find_keys(connection, name.strip()) or _at_address(connection, name.strip())
    if not keys:
        raise UsageError(f"There is no record called {name[:200]!r}. `nightwiki records` lists them.")
    if len(keys) > 1:
        table = schema.records
        rows = select_in(connection, sa.select(table.c.source, table.c.native_id), table.c.key, keys)
        names = ", ".join(sorted(f"{source}:{native}" for source, native in rows))
        raise UsageError(f"{name!r} could be any of {names}. Name one of them, or give its URL.")
    return _plan(connection, name, keys)


def plan_container(connection: sa.Connection, name: str) -> Erasure:
    """A channel, repository, project or folder, by name or as `source:name`, with all that lies under it."""
    table = schema.records
    rows = connection.execute(sa.select(table.c.source, table.c.container).distinct()).all()
    found: dict[str, str] = {}
    keys: list[str] = []
    for source, container in rows:
        wanted, own = (_plain(text) for text in (name.removeprefix(f"{source}:"), container))
        if wanted and source != CORRECTIONS and (own == wanted or own.startswith(f"{wanted}/")):
            found[source] = wanted
            keys += connection.scalars(sa.select(table.c.key).filter_by(source=source, container=container))
    if not found:
        raise UsageError(f"No stored record is in a container called {name[:200]!r}.")
    if len(found) > 1:
        raise UsageError(
            f"Several sources have that name. Say which: {', '.join(f'{s}:{name}' for s in sorted(found))}."
        )
    bans = Bans({container_mark(source, wanted): FOR_EVER for source, wanted in found.items()})
    plan = _plan(connection, name, with_replies(connection, keys), bans)
    return replace(plan, traces=plan.traces | {r.container for r in plan.erased.values() if r and r.container})


def plan_person(connection: sa.Connection, settings: Settings, name: str) -> Erasure:
    """All that only they wrote is erased. Elsewhere their name is replaced."""
    shown, bans = _ban_of(connection, settings, name)
    theirs: dict[str, bool] = {}
    naming = set()
    query = sa.select(schema.versions.c.record, schema.versions.c.content)
    for key, content in connection.execute(query.execution_options(yield_per=1000)):
        version = Record.model_validate_json(content)
        if not version.deleted:
            wrote = bans.wrote(version) and version.source != CORRECTIONS
            spoken = version.kind in ("message", "session")
            theirs[key] = (wrote or theirs.get(key, False)) if spoken else (wrote and theirs.get(key, True))
        if bans.admit(version) != version:
            naming.add(key)
    if not naming and not scopes_of(connection, bans):
        raise UsageError(f"No stored record was written by {name[:200]!r} or names them.")
    erased = {key for key, wrote in theirs.items() if wrote}
    return _plan(connection, shown, erased, bans, naming - erased)


def _at_address(connection: sa.Connection, url: str) -> list[str]:
    """A message's address is no alias, and a record that is not sorted yet has none."""
    table = schema.versions
    held = table.c.content.contains(f'"url":{json.dumps(url, ensure_ascii=False)}', autoescape=True)
    return sorted(connection.scalars(sa.select(table.c.record).where(held).distinct()))


def _ban_of(connection: sa.Connection, settings: Settings, name: str) -> tuple[str, Bans]:
    roster, given = load_roster(connection, settings), name.strip()
    authors = connection.execute(sa.select(schema.authors.c.name, schema.authors.c.email).distinct()).all()
    key = name_key(next((author for author, email in authors if email and email == given.casefold()), given))
    person = next((each for each in roster.people if key in each.aliases), None)
    if person is None and " " not in key:
        some = [each.name for each in roster.people if key and key in name_key(each.name).split()]
        hint = f" Is it {' or '.join(some)}?" if some else ""
        hint += (
            " `nightwiki memory --erase` erases a user's memory."
            if Scope("user", given) in all_scopes(connection)
            else ""
        )
        raise UsageError(f"{given[:200]!r} does not name one person. Give the full name or an e-mail address.{hint}")
    spellings = set(person.aliases) if person else {given.casefold() if "@" in given[1:] else key}
    declared = [alias for each in settings.people if person and each.name == person.name for alias in each.aliases]
    spellings |= {email for author, email in authors if email and name_key(author) in spellings}
    spellings |= {alias.casefold() for alias in declared if "@" in alias[1:]}
    shown = person.name if person else given
    first = set(name_key(shown).split()[:1]) - {name_key(shown)}
    marks = dict.fromkeys(person_marks((spellings & first) - _ALSO_WORDS), datetime.now(UTC))
    return shown, Bans(marks | dict.fromkeys(person_marks(spellings - first), FOR_EVER))


def _plan(
    connection: sa.Connection, name: str, keys: Iterable[str], bans: Bans | None = None, redacted: Iterable[str] = ()
) -> Erasure:
    keys = sorted(keys)
    versions = {key: [v for v in each if not v.deleted] for key, each in load_versions(connection, keys).items()}
    claims = claims_of_records(connection, keys)
    facts = {fact for _, fact in claims if fact}
    facts.update(*(quoting(connection, keys, c.fact, c.body) for c in (schema.changes.c, schema.conflicts.c)))
    conflicts = select_in(connection, sa.select(schema.conflicts.c.id), schema.conflicts.c.fact, facts)
    traces: list[str | None] = [*facts, *(conflict for (conflict,) in conflicts)]
    traces += [text for claim, _ in claims for text in (claim.citation.quote, claim.says.statement)]
    for version in chain.from_iterable(versions.values()):
        traces += [version.url, version.title, place_of(version) if version.kind == "ticket" else None]
    return Erasure(
        name,
        {key: versions[key][-1] if versions.get(key) else None for key in keys},
        frozenset(redacted),
        bans or Bans({}),
        frozenset(load_facts(connection, facts)),
        frozenset(filter(None, traces)),
    )


def _plain(container: str) -> str:
    return container.strip().casefold().lstrip("#").rstrip("/")
