"""Taking expired open work off the wiki's pages."""

from dataclasses import replace
from datetime import date, tzinfo

import sqlalchemy as sa

from nightwiki.ledger.bodies import to_body
from nightwiki.ledger.facts import standing_facts
from nightwiki.ledger.schema import facts
from nightwiki.ledger.work import Waiting, due_steps, enqueue
from nightwiki.model.claim import OPEN
from nightwiki.reconciling.expiry import is_open


def lapse_work(connection: sa.Connection, night: date, zone: tzinfo) -> None:
    """Only on a night that changes the wiki anyway, so that a quiet night makes no commit."""
    if "page" not in due_steps(connection):
        return
    from nightwiki.updating.recording import pages_showing

    turned = [
        replace(item, lapsed=not item.lapsed)
        for item in standing_facts(connection, work=True)
        if item.lapsed != (item.answers[0].value == OPEN and not is_open(item, night, zone))
    ]
    if turned:
        rows = [{"name": item.id, "body": to_body(item)} for item in turned]
        connection.execute(facts.update().where(facts.c.id == sa.bindparam("name")), rows)
        pages = {page for item in turned for page in pages_showing(item)}
        enqueue(connection, "page", (Waiting(page, "source") for page in sorted(pages)))
