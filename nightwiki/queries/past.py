"""The facts of an earlier day, as the evidence that exists now tells it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from nightwiki.ledger.claims import claims_of_facts
from nightwiki.ledger.facts import changes_of, load_facts
from nightwiki.ledger.schema import facts
from nightwiki.ledger.statements import batches
from nightwiki.model.fact import Fact
from nightwiki.reconciling.resolution import as_it_stood, resolve


def facts_as_of(connection: sa.Connection, day: date, zone: ZoneInfo) -> Iterator[Fact]:
    """What held at the end of that day, by when things were said and not by when we read them."""
    end = datetime.combine(day + timedelta(days=1), time(), zone)
    ids = connection.scalars(
        sa.select(facts.c.id).where(~facts.c.work).order_by(sa.func.length(facts.c.id), facts.c.id)
    )
    for batch in batches(ids.all()):
        stored, topics = load_facts(connection, batch), claims_of_facts(connection, batch)
        for name in batch:
            topic = as_it_stood(topics.get(name, []), end) if name in stored else []
            if topic and (fact := resolve(topic, stored[name].learned).fact):
                yield replace(fact, id=name, subject=stored[name].subject, learned=_learned(connection, fact, name))


def _learned(connection: sa.Connection, fact: Fact, name: str) -> date:
    """The first night on which we knew of this answer, as present or as already replaced."""
    for change in changes_of(connection, name):
        if any(answer.valid_from == fact.valid_from for answer in (*change.fact.answers, *change.fact.replaced)):
            return change.night
    return fact.learned
