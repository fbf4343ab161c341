"""Filing every fact's subject under its page."""

from collections import Counter

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger.corrections import in_force
from nightwiki.ledger.facts import load_subjects
from nightwiki.ledger.schema import facts, subjects
from nightwiki.ledger.statements import delete_in, upsert
from nightwiki.ledger.work import Waiting, enqueue
from nightwiki.reconciling.renaming import corrected_subjects
from nightwiki.reconciling.subjects import Name, settle_subjects
from nightwiki.updating.loading import load_roster


def file_subjects(connection: sa.Connection, settings: Settings) -> None:
    """A name that moves leaves work waiting for both pages; the old one as `page:` and its path."""
    query = sa.select(facts.c.subject, facts.c.subject_kind, facts.c.status != "withdrawn", sa.func.count())
    rows = connection.execute(query.group_by(facts.c.subject, facts.c.subject_kind, facts.c.status)).all()
    standing, withdrawn = Counter[Name](), Counter[Name]()
    for name, kind, stands, count in rows:
        (standing if stands else withdrawn)[name, kind] += count
    roster = load_roster(connection, settings)
    # What was withdrawn needs a page for its history, but has no say in where the rest goes.
    after = settle_subjects(standing + withdrawn, settings.projects, roster)
    after |= settle_subjects(standing, settings.projects, roster)
    after = corrected_subjects(after, in_force(connection, "subject"))
    before = load_subjects(connection)
    moved = {name: subject for name, subject in after.items() if before.get(name) != subject}
    delete_in(connection, subjects.c.named, before.keys() - after.keys())
    upsert(
        connection, subjects, [{"named": n, "page": s.page, "name": s.name, "kind": s.kind} for n, s in moved.items()]
    )
    left = {subject.page for name, subject in before.items() if after.get(name) != subject}
    keys = [*(f"subject:{name}" for name in moved), *(f"page:{page}" for page in left)]
    enqueue(connection, "page", (Waiting(key, "source") for key in sorted(keys)))
