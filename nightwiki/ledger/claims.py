"""Storing and loading claims."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.schema import claims, links, rejections, vectors
from nightwiki.ledger.statements import batches, delete_in, select_in, upsert
from nightwiki.ledger.work import Waiting, acknowledge, enqueue
from nightwiki.ledger.workings import drop_workings
from nightwiki.model.claim import Claim, Refused
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.topic import Placement

UNPLACED = 1 << 30
"""The floor of a claim whose neighbours are not known yet."""
VECTORS_STAMP = "vectors"
"""A mark that moves whenever a claim comes or goes, so that a process can keep the vectors until then."""


def load_claims(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Claim]:
    rows = select_in(connection, sa.select(claims.c.id, claims.c.body), claims.c.id, ids)
    return {name: from_body(Claim, body) for name, body in rows}


def claims_of_records(connection: sa.Connection, keys: Iterable[str]) -> list[tuple[Claim, str | None]]:
    """Each with the id of its fact."""
    rows = select_in(connection, sa.select(claims.c.body, claims.c.fact), claims.c.record, keys)
    return [(from_body(Claim, body), fact) for body, fact in rows]


def claims_of_facts(connection: sa.Connection, ids: Iterable[str]) -> dict[str, list[tuple[Claim, Placement]]]:
    """Each fact's claims, oldest first, as the judge placed them."""
    found: dict[str, list[tuple[Claim, Placement]]] = defaultdict(list)
    query = sa.select(claims.c.fact, claims.c.body, claims.c.placement)
    for fact, body, placement in select_in(connection, query, claims.c.fact, ids):
        found[fact].append((from_body(Claim, body), from_body(Placement, placement)))
    return {fact: sorted(each, key=lambda pair: (pair[0].since, pair[0].id)) for fact, each in found.items()}


def refusals_of(connection: sa.Connection, key: str) -> list[Refused]:
    body = connection.scalar(sa.select(rejections.c.body).where(rejections.c.record == key))
    return from_body(list[Refused], body) if body else []


def replace_claims(
    connection: sa.Connection, records: Mapping[str, Waiting], fresh: Sequence[Claim], gists: Mapping[str, bytes]
) -> int:
    """Make `fresh` the claims of these records, and leave what moved waiting. Gives the number of new claims.

    `gists` holds the vector of each claim that is not stored yet.
    """
    stored = {claim.id: (claim, fact) for claim, fact in claims_of_records(connection, records)}

    def work(key: str, claim: Claim) -> Waiting:
        return Waiting(key, records[claim.citation.record].cause, claim.since)

    changed = [claim for claim in fresh if claim.id not in stored or stored[claim.id][0] != claim]
    moved = [claim for claim in changed if claim.id not in stored or _core(stored[claim.id][0]) != _core(claim)]
    new = [claim for claim in changed if claim.id not in stored]
    gone = {name: stored[name] for name in stored.keys() - {claim.id for claim in fresh}}

    upsert(connection, claims, [{"id": c.id, "record": c.citation.record, "body": to_body(c)} for c in changed])
    upsert(
        connection,
        vectors,
        [{"claim": c.id, "pool": c.says.pool, "floor": UNPLACED, "gone": False, "vector": gists[c.id]} for c in new],
    )
    partners = [
        work(other, gone[name][0])
        for name, other in select_in(connection, sa.select(links.c.claim, links.c.other), links.c.claim, gone)
    ]
    for column in (claims.c.id, links.c.claim, links.c.other):
        delete_in(connection, column, gone)
    drop_workings(connection, [*gone, *(claim.id for claim in moved if claim.id in stored)])
    for batch in batches(gone):
        connection.execute(vectors.update().where(vectors.c.claim.in_(batch)).values(gone=True))
    if new or gone:
        stamp = fingerprint(get_mark(connection, VECTORS_STAMP), sorted(gone), [claim.id for claim in new])
        set_mark(connection, VECTORS_STAMP, stamp)
    acknowledge(connection, "group", gone)
    enqueue(connection, "place", [work(claim.id, claim) for claim in (*moved, *(pair[0] for pair in gone.values()))])
    orphaned = [work(fact, claim) for claim, fact in gone.values() if fact]
    enqueue(connection, "settle", [*(work(claim.id, claim) for claim in changed), *orphaned, *partners])
    return len(new)


def _core(claim: Claim) -> Claim:
    # Every edit of a page moves these for all its claims, and grouping does not look at them.
    return replace(claim, editor=None, edited=None)
