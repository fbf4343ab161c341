"""Which claims and facts each correction ties together today."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.claims import claims_of_records, load_claims
from nightwiki.ledger.corrections import in_force
from nightwiki.ledger.statements import select_in
from nightwiki.model.claim import Claim
from nightwiki.model.correction import Correction, is_correction_id
from nightwiki.reconciling.anchoring import Bound, bind
from nightwiki.reconciling.identity import anchors_of


def bind_corrections(connection: sa.Connection) -> list[Bound]:
    """Those about topics that are in force, oldest first."""
    corrections = in_force(connection, "topic")
    keys = {anchor.record for correction in corrections for group in correction.groups for anchor in group}
    by_record: dict[str, list[Claim]] = defaultdict(list)
    for claim, _ in claims_of_records(connection, keys):
        if not is_correction_id(claim.id):
            by_record[claim.citation.record].append(claim)
    by_record |= {correction.key: [correction.claim] for correction in corrections}
    bound = [bind(correction, by_record) for correction in corrections]
    return [_by_question(connection, b.correction) if b.correction.says and not b.claims else b for b in bound]


def ties_of(connection: sa.Connection, corrections: Sequence[Bound]) -> dict[str, set[str]]:
    """In both directions. An answer keeps its fact even when no other evidence is left."""
    pairs = [(bound.correction.id, name) for bound in corrections for name in bound.claims]
    holders = {anchor: b.correction.id for b in corrections for anchor in anchors_of([b.correction.claim])}
    rows = select_in(connection, schema.anchors.select(), schema.anchors.c.anchor, holders)
    return _both_ways([*pairs, *((holders[anchor], fact) for anchor, fact in rows)])


def _by_question(connection: sa.Connection, correction: Correction) -> Bound:
    """For an answer whose records have all gone: later claims that ask what they asked can still replace it."""
    anchors = [anchor for group in correction.groups for anchor in group if anchor.gist]
    asked = {(anchor.gist, anchor.work) for anchor in anchors}
    table = schema.claims
    like = [table.c.body.contains(json.dumps(gist, ensure_ascii=False), autoescape=True) for gist, _ in sorted(asked)]
    found = load_claims(connection, connection.scalars(sa.select(table.c.id).where(sa.or_(sa.false(), *like))).all())
    same = {n for n, c in found.items() if (c.says.gist, bool(c.says.work)) in asked and not is_correction_id(n)}
    return Bound(correction, (frozenset(same),))


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    ties: dict[str, set[str]] = defaultdict(set)
    for a, b in pairs:
        ties[a].add(b)
        ties[b].add(a)
    return dict(ties)
