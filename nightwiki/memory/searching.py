"""One search over the entries that an identity may see and over the team's wiki."""

from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.entries import entry_vectors, load_entries
from nightwiki.ledger.fulltext import search_terms
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.ledger.scopes import within
from nightwiki.memory.access import Access
from nightwiki.memory.items import Item, entry_item
from nightwiki.memory.nearness import Meanings, nearest
from nightwiki.memory.outcomes import merit
from nightwiki.memory.wiki_items import search_wiki
from nightwiki.model.entry import Entry
from nightwiki.queries.filters import TYPES, Filters
from nightwiki.reading.local.words import content_words, stem

MEMORY = "memory"
"""The source of every entry."""
ENTRY_TYPES = ("rule", "episode")
CANDIDATES = 100
RELEVANT = 0.3
_FINDABLE = schema.entries.c.status.in_(["current", "replaced"])


def search_memory(access: Access, text: str, limit: int, filters: Filters) -> list[Item]:
    """Entries take at most half of the room while the wiki has more. What was replaced comes last."""
    if filters.type not in (None, *TYPES, *ENTRY_TYPES):
        raise UsageError(f"The type is one of {', '.join((*TYPES, *ENTRY_TYPES))}.")
    wants_entries = filters.source in (None, MEMORY) and filters.type in (None, "fact", *ENTRY_TYPES)
    wants_wiki = filters.source != MEMORY and filters.type not in ENTRY_TYPES
    current, past = _entries(access, text, filters) if wants_entries else ([], [])
    shared = search_wiki(access, text, limit, filters) if wants_wiki else []
    return [*current[: max((limit + 1) // 2, limit - len(shared))], *shared, *past][:limit]


def _entries(access: Access, text: str, filters: Filters) -> tuple[list[Item], list[Item]]:
    table, wanted = schema.entries, set(map(stem, content_words(text)))
    which = [_FINDABLE, *([table.c.kind == filters.type] if filters.type else [])]
    with access.home.ledger.read() as connection:
        scopes = access.readable(connection)
        near = Meanings(entry_vectors(connection, scopes, *which)).cosines(access.home, text)
        if filters.since or filters.until or filters.project:
            candidates = set(near)
        else:
            # Ids and rare names say little to an embedding, so the words nominate candidates too.
            words = [table.c.body.icontains(term, autoescape=True) for term in search_terms(text)]
            worded = table.select().with_only_columns(table.c.id).where(within(table, scopes), *which, *words)
            candidates = {*nearest(near, CANDIDATES, 0), *connection.scalars(worded.limit(CANDIDATES))}
        entries = [e for e in load_entries(connection, scopes, candidates).values() if _passes(access, e, filters)]
        uses = load_usefulness(connection, [entry.id for entry in entries])
    scores = {entry: (near[entry.id] + len(wanted & _stems(entry)) / max(1, len(wanted))) / 2 for entry in entries}
    relevant = [entry for entry in entries if scores[entry] >= RELEVANT]
    relevant.sort(key=lambda entry: (-scores[entry] - merit(uses[entry.id]), entry.id))
    items = [(e.holds(access.now), entry_item(e, uses[e.id], access.home.settings.zone, access.now)) for e in relevant]
    return [item for holds, item in items if holds], [item for holds, item in items if not holds]


def _passes(access: Access, entry: Entry, filters: Filters) -> bool:
    said = entry.at.astimezone(access.home.settings.zone).date()
    named = set(map(stem, content_words(filters.project or ""))) <= _stems(entry)
    return named and (filters.since or said) <= said <= (filters.until or said)


def _stems(entry: Entry) -> set[str]:
    return set(map(stem, content_words(f"{entry.key} {entry.task} {entry.text}")))
