"""The local reader's workings for each claim, cached among the verdicts. They go when the claim changes or goes."""

import json
from collections.abc import Iterable
from typing import Literal, get_args

import sqlalchemy as sa

from nightwiki.ledger.schema import verdicts
from nightwiki.ledger.statements import delete_in, select_in, upsert
from nightwiki.model.claim import Claim

Kind = Literal["meanings", "odds", "judging"]


def load_workings(connection: sa.Connection, kind: Kind, ids: Iterable[str]) -> dict[str, str]:
    """By claim id."""
    keys = sorted(f"{kind}:{name}" for name in ids)
    rows = select_in(connection, sa.select(verdicts.c.key, verdicts.c.body), verdicts.c.key, keys)
    return {key.partition(":")[2]: body for key, body in rows}


def save_workings(connection: sa.Connection, kind: Kind, bodies: Iterable[tuple[Claim, str]]) -> None:
    rows = [
        {"key": f"{kind}:{claim.id}", "records": json.dumps([claim.citation.record], ensure_ascii=False), "body": body}
        for claim, body in bodies
    ]
    upsert(connection, verdicts, rows)


def drop_workings(connection: sa.Connection, ids: Iterable[str]) -> None:
    delete_in(connection, verdicts.c.key, (f"{kind}:{name}" for name in ids for kind in get_args(Kind)))
