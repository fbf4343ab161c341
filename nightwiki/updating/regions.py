"""Regions: the claims and facts that must be settled together, because a link, a fact or an anchor ties them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.claims import load_claims
from nightwiki.ledger.facts import load_facts, open_conflicts
from nightwiki.ledger.registry import is_id
from nightwiki.ledger.statements import select_in
from nightwiki.model.claim import Claim
from nightwiki.model.correction import is_correction_id
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.partition import Partition
from nightwiki.reconciling.anchoring import Bound
from nightwiki.reconciling.identity import anchors_of
from nightwiki.reconciling.topics import Link
from nightwiki.updating.binding import bind_corrections, ties_of


@dataclass
class Region:
    keys: list[str]
    """Every claim id and fact id in it, whether or not it still exists."""
    claims: dict[str, Claim] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    anchors: dict[str, set[str]] = field(default_factory=dict)
    """By fact."""
    facts: dict[str, Fact] = field(default_factory=dict)
    conflicts: dict[str, Conflict] = field(default_factory=dict)
    """The open ones, by fact."""
    corrections: list[Bound] = field(default_factory=list)


def load_regions(connection: sa.Connection, keys: Iterable[str]) -> list[Region]:
    fresh = set(keys)
    seen = set(fresh)
    ties = Partition(fresh)
    claims: dict[str, Claim] = {}
    links: set[Link] = set()
    corrections = bind_corrections(connection)
    ruled = ties_of(connection, corrections)
    unsettled = _Unsettled(connection)
    while fresh:
        loaded = load_claims(connection, [key for key in fresh if not is_id(key)])
        claims |= loaded
        ends = (schema.links.c.claim, schema.links.c.other)
        found = {(a, b, s) for end in ends for a, b, s in select_in(connection, schema.links.select(), end, loaded)}
        links |= found
        pairs = [(a, b) for a, b, _ in found] + _fact_ties(connection, loaded, [key for key in fresh if is_id(key)])
        pairs += [(key, other) for key in fresh for other in ruled.get(key, ())]
        pairs += unsettled.beside(loaded)
        for a, b in pairs:
            ties.join(a, b)
        fresh = {key for pair in pairs for key in pair} - seen
        seen |= fresh

    regions = {leader: Region(members) for leader, members in ties.sets().items()}
    for name, claim in claims.items():
        if not is_correction_id(name):
            regions[ties.find(name)].claims[name] = claim
    for bound in corrections:
        if bound.correction.id in seen:
            regions[ties.find(bound.correction.id)].corrections.append(bound)
    for link in links:
        regions[ties.find(link[0])].links.append(link)
    ids = [key for key in seen if is_id(key)]
    for anchor, name in select_in(connection, schema.anchors.select(), schema.anchors.c.fact, ids):
        regions[ties.find(name)].anchors.setdefault(name, set()).add(anchor)
    for name, fact in load_facts(connection, ids).items():
        regions[ties.find(name)].facts[name] = fact
    for conflict in open_conflicts(connection, ids):
        regions[ties.find(conflict.fact)].conflicts[conflict.fact] = conflict
    return list(regions.values())


class _Unsettled:
    """New claims that share an anchor with a region's. Left for a later batch, each would have it all settled again."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._records: set[str] = set()
        self._holders: dict[str, list[str]] = defaultdict(list)

    def beside(self, claims: dict[str, Claim]) -> list[tuple[str, str]]:
        table = schema.claims
        records = {claim.citation.record for claim in claims.values()} - self._records
        self._records |= records
        query = sa.select(table.c.id, table.c.body).where(table.c.placement.is_(None))
        for name, body in select_in(self._connection, query, table.c.record, records):
            for anchor in anchors_of([claims.get(name) or from_body(Claim, body)]):
                self._holders[anchor].append(name)
        anchors = ((name, anchor) for name, claim in claims.items() for anchor in anchors_of([claim]))
        return [(name, other) for name, anchor in anchors for other in self._holders.pop(anchor, ()) if other != name]


def _fact_ties(connection: sa.Connection, claims: dict[str, Claim], facts: list[str]) -> list[tuple[str, str]]:
    table = schema.claims
    query = sa.select(table.c.id, table.c.fact).where(table.c.fact.is_not(None))
    rows = [*select_in(connection, query, table.c.id, claims), *select_in(connection, query, table.c.fact, facts)]
    holders: dict[str, list[str]] = defaultdict(list)
    for name, claim in claims.items():
        for anchor in anchors_of([claim]):
            holders[anchor].append(name)
    anchored = select_in(connection, schema.anchors.select(), schema.anchors.c.anchor, holders)
    return [(name, fact) for name, fact in rows] + [(name, fact) for a, fact in anchored for name in holders[a]]
