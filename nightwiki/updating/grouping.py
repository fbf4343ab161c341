"""Linking each touched claim to the neighbours that answer its question."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.ledger.claims import load_claims
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.schema import links, vectors
from nightwiki.ledger.statements import batches, delete_in, insert, select_in
from nightwiki.ledger.work import MOST_FAILURES, Waiting, acknowledge, enqueue, note_failure, waiting
from nightwiki.model.topic import Neighbourhood
from nightwiki.reading.reader import Reader, Unanswered
from nightwiki.reconciling.neighbours import Pool, unpack
from nightwiki.updating.progress import Outcome, report_progress

CLAIMS_AT_ONCE = 2000


def group_claims(ledger: Ledger, reader: Reader, outcome: Outcome) -> None:
    with ledger.read() as connection:
        moving = {item.key: item for item in waiting(connection, "place")}
        keys = {*moving, *(item.key for item in waiting(connection, "group"))}
        names = {pool for (pool,) in select_in(connection, sa.select(vectors.c.pool), vectors.c.claim, keys)}
    pools = []
    for name in sorted(names):
        with ledger.write() as connection:
            pools.append(_place(connection, name, moving))
    with ledger.read() as connection:
        ungrouped = [item for item in waiting(connection, "group") if item.failures < MOST_FAILURES]
    due = [(pool, [item for item in ungrouped if item.key in pool.rows]) for pool in pools]
    done, total = 0, sum(len(items) for _, items in due)
    for pool, items in due:
        for batch in batches(items, CLAIMS_AT_ONCE):
            _link(ledger, reader, pool, batch, outcome)
            done += len(batch)
            report_progress("Grouping", done, total)


def _place(connection: sa.Connection, name: str, work: Mapping[str, Waiting]) -> Pool:
    """A claim that came, went or changed touches exactly those whose neighbourhoods it enters or leaves."""
    rows = sorted(connection.execute(vectors.select().where(vectors.c.pool == name)), key=lambda row: str(row.claim))
    present = [row for row in rows if not row.gone]
    pool = Pool([row.claim for row in present], [row.vector for row in present])
    moved = [row for row in rows if row.claim in work]
    touched = {row.claim: work[row.claim] for row in moved if not row.gone}
    if len(touched) < len(present):
        near = pool.disturbed(unpack([row.vector for row in moved]), [row.floor for row in present])
        touched = {claim: replace(work[moved[index].claim], key=claim) for claim, index in near.items()} | touched
    enqueue(connection, "group", touched.values())
    delete_in(connection, vectors.c.claim, [row.claim for row in moved if row.gone])
    acknowledge(connection, "place", [row.claim for row in moved])
    return pool


def _link(ledger: Ledger, reader: Reader, pool: Pool, batch: Sequence[Waiting], outcome: Outcome) -> None:
    names = [item.key for item in batch]
    nearest = list(pool.nearest(names, reader.neighbours, reader.closeness))
    with ledger.read() as connection:
        claims = load_claims(connection, {*names, *(name for near in nearest for name, _ in near.claims)})
        before: dict[str, dict[str, float]] = defaultdict(dict)
        for claim, other, strength in select_in(connection, links.select(), links.c.claim, names):
            before[claim][other] = strength
    neighbourhoods = [
        Neighbourhood(claims[name], tuple((claims[other], cosine) for other, cosine in near.claims))
        for name, near in zip(names, nearest, strict=True)
    ]
    replies = list(zip(batch, nearest, reader.group(neighbourhoods), strict=True))
    known = [(item, near, same.known if isinstance(same, Unanswered) else same) for item, near, same in replies]
    answered = [(item, near, same) for item, near, same in known if same is not None]
    relinked = [(item, same) for item, _, same in answered if same != before[item.key]]
    with ledger.write() as connection:
        for item, _, why in replies:
            if isinstance(why, Unanswered):
                outcome.left[why] += 1
                if why.own_fault:
                    note_failure(connection, "group", item.key, why.reason)
        delete_in(connection, links.c.claim, [item.key for item, _ in relinked])
        rows = [{"claim": item.key, "other": o, "strength": s} for item, same in relinked for o, s in same.items()]
        insert(connection, links, rows)
        if floors := [{"name": item.key, "floor": near.floor} for item, near, _ in answered]:
            connection.execute(vectors.update().where(vectors.c.claim == sa.bindparam("name")), floors)
        touched = [replace(item, key=name) for item, _ in relinked for name in (item.key, *before[item.key])]
        enqueue(connection, "settle", touched)
        acknowledge(connection, "group", [item.key for item, _, same in replies if not isinstance(same, Unanswered)])
