"""Writing entries, and putting them right. What is written is visible at once."""

import secrets
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Literal

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.entries import add_entries, list_entries, load_entries, update_entries
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.sessions import load_episodes
from nightwiki.lessons.triggers import trigger_name
from nightwiki.memory.access import Access
from nightwiki.memory.erasing import erase_sessions
from nightwiki.memory.items import one_line, standing
from nightwiki.memory.nearness import vectors_of
from nightwiki.memory.outcomes import clear_flag
from nightwiki.memory.wiki_items import known_as
from nightwiki.model.cleaning import clean_text
from nightwiki.model.entry import Entry, Evidence
from nightwiki.model.partition import Partition
from nightwiki.model.scope import ScopeKind
from nightwiki.reading.local.words import cue

LONGEST_TEXT = 2000
LONGEST_LABEL = 300
_DEMANDS = cue(r"always|never|do not|don't|must|should|prefers?|from now on")


def remember(
    access: Access,
    text: str,
    *,
    kind: Literal["fact", "rule"] | None,
    scope: ScopeKind,
    task: str,
    always: bool,
    key: str,
    trigger: str,
    due: datetime | date | None,
    expires: datetime | date | None,
) -> str:
    """Gives the entry's id, or that of the team's fact which says the same."""
    if always and (task or trigger or due):
        raise UsageError("What always applies can have no applies_to, trigger or due time.")
    if due or trigger or (kind is None and (task or always or _DEMANDS.search(text))):
        kind = "rule"
    always = always or (kind == "rule" and not (task or trigger or due or key))
    with access.home.ledger.read() as connection:
        words = _words(access, connection, text)
        entry = Entry(
            _new_id(),
            access.writable(connection, scope),
            kind or "fact",
            words,
            (Evidence(words, access.now, access.identity.user),),
            task=storable_line(access, connection, "applies_to", task, LONGEST_LABEL),
            always=always,
            key=storable_line(access, connection, "key", key, LONGEST_LABEL).lower(),
            trigger=trigger_name(storable_line(access, connection, "trigger", trigger, LONGEST_LABEL)),
            due=moment_of(access, due),
            expires=moment_of(access, expires, end_of_day=True),
        )
    if not entry.holds(access.now):
        raise UsageError(
            f"It would have expired already: today is {access.now.astimezone(access.home.settings.zone):%F}."
        )
    if entry.kind == "fact" and entry.recall == "search" and (known := known_as(access, entry.text)):
        return known
    vectors = vectors_of(access.home, [entry])
    with access.home.ledger.write() as connection:
        access.writable(connection, scope)
        current = list_entries(
            connection, [entry.scope], schema.entries.c.status == "current", schema.entries.c.kind != "episode"
        )
        if twin := next((each for each in current if _content(each) == _content(entry)), None):
            # Said again, it is the newest word on its matter, and the night compares it again.
            entry = replace(twin, evidence=(*twin.evidence[-9:], *entry.evidence), settled=False)
            update_entries(connection, [entry])
            return entry.id
        add_entries(connection, [entry], vectors)
        update_entries(
            connection, [replaced(each, entry, access.now) for each in current if entry.key == each.key != ""]
        )
    return entry.id


def reword(access: Access, name: str, text: str) -> Entry:
    with access.home.ledger.read() as connection:
        old, words = _changeable(access, connection, name), _words(access, connection, text)
    if old.kind == "episode":
        raise UsageError(f"{old.id} is a past session. It can be deleted, but not reworded.")
    evidence = (Evidence(words, max(access.now, old.at + timedelta(microseconds=1)), access.identity.user),)
    new = replace(old, id=_new_id(), text=words, evidence=evidence, corrects=old.id, settled=False)
    vectors = vectors_of(access.home, [new])
    with access.home.ledger.write() as connection:
        old = _changeable(access, connection, name)
        add_entries(connection, [new], vectors)
        update_entries(connection, [replaced(old, new, access.now)])
        clear_flag(connection, old.id)
    return new


def end(access: Access, name: str, status: Literal["deleted", "done"]) -> None:
    """Deleting takes its other wordings and its repeats with it. A session that no night has read is erased at once."""
    with access.home.ledger.write() as connection:
        unread = load_episodes(connection, access.readable(connection), [name]).get(name)
        if status == "deleted" and unread and not unread.summary:
            erase_sessions(connection, access.writable(connection, unread.scope.kind), [name], with_rules=False)
            return
        entry = _changeable(access, connection, name, current=status == "done")
        if status == "done" and not entry.due:
            raise UsageError(f"{entry.id} is not a reminder, so it cannot be done.")
        kin = _wordings(connection, entry) if (status, entry.status) == ("deleted", "current") else [entry]
        update_entries(connection, [replace(each, status=status, ended=access.now) for each in kin])
        clear_flag(connection, entry.id)


def restore(access: Access, name: str) -> Entry:
    """Make it current again, or confirm that it is right. What was only a new wording of it gives way."""
    with access.home.ledger.write() as connection:
        entry = _changeable(access, connection, name, current=False)
        expires = entry.expires if entry.expires and entry.expires > access.now else None
        # Settled, or the night would replace it again.
        back = replace(entry, status="current", ended=None, successor=None, expires=expires, settled=True)
        if entry.status == "replaced":  # it is now the newest word
            back = replace(back, evidence=(*entry.evidence, Evidence(entry.text, access.now, access.identity.user)))
        current = list_entries(connection, [entry.scope], schema.entries.c.status == "current")
        wordings = _wordings(connection, entry)
        rivals = [each for each in current if each.id != entry.id and (each in wordings or entry.key == each.key != "")]
        update_entries(connection, [back, *(replaced(each, back, access.now) for each in rivals)])
        clear_flag(connection, entry.id, used=access.now)
    return back


def replaced(old: Entry, new: Entry, now: datetime) -> Entry:
    return replace(old, status="replaced", ended=now, successor=new.id, settled=True)


def storable_line(access: Access, connection: sa.Connection, what: str, text: str, most: int) -> str:
    if len(text) > most:
        raise UsageError(f"The {what} has {len(text):,} characters, and may have {most:,}. Nothing was stored.")
    return str(load_bans(connection).redact(one_line(clean_text(text)), access.now))


def _words(access: Access, connection: sa.Connection, text: str) -> str:
    if words := storable_line(access, connection, "text", text, LONGEST_TEXT):
        return words
    raise UsageError("The text is empty.")


def _changeable(access: Access, connection: sa.Connection, name: str, *, current: bool = True) -> Entry:
    entry = load_entries(connection, access.readable(connection), [name]).get(name)
    if entry is None:
        raise UsageError(f"There is no entry {name[:100]!r} in this memory.")
    access.writable(connection, entry.scope.kind)
    if current and entry.status != "current":
        raise UsageError(f"{entry.id} is not current: it is {standing(entry, access.now)}.")
    return entry


def _wordings(connection: sa.Connection, entry: Entry) -> list[Entry]:
    """The entry, its earlier and later wordings, and what was merged into any of them."""
    family, entries = Partition(), list_entries(connection, [entry.scope], schema.entries.c.kind == entry.kind)
    for each in entries:
        family.join(each.id, each.corrects or (each.status == "merged" and each.successor) or each.id)
    return [each for each in entries if family.find(each.id) == family.find(entry.id)]


def _content(entry: Entry) -> tuple[object, ...]:
    said = (entry.text.casefold(), entry.task.casefold())
    return (*said, entry.kind, entry.always, entry.key, entry.trigger, entry.due, entry.expires)


def moment_of(access: Access, given: datetime | date | None, *, end_of_day: bool = False) -> datetime | None:
    """A day, or a time without a zone, is the team's."""
    if given is None:
        return None
    if not 1900 <= given.year <= 2999:
        raise UsageError(f"The year {given.year} is out of range.")
    moment = given if isinstance(given, datetime) else datetime.combine(given + timedelta(end_of_day), time())
    return moment if moment.tzinfo else moment.replace(tzinfo=access.home.settings.zone)


def _new_id() -> str:
    return f"M{secrets.token_hex(6)}"
