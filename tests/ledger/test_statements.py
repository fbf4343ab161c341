from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.statements import MANY_ROWS, insert, upsert

# The hour that Berlin has twice.
AMBIGUOUS = datetime(2026, 10, 25, 2, 30, tzinfo=ZoneInfo("Europe/Berlin"))
MOMENTS = [None, AMBIGUOUS, AMBIGUOUS.replace(fold=1), AMBIGUOUS + timedelta(microseconds=7)]
ROWS = {
    schema.work: lambda n: {"step": "read", "key": f"é{n}", "cause": "source", "at": MOMENTS[n % 4]},
    schema.vectors: lambda n: {"vector": bytes([n % 256]), "claim": str(n), "pool": "", "floor": n, "gone": n % 2 == 0},
    schema.raised: lambda n: {"key": str(n), "day": AMBIGUOUS.date() + timedelta(days=n), "times": n},
}


@pytest.mark.parametrize("store", [insert, upsert])
@pytest.mark.parametrize("table", ROWS, ids=str)
def test_many_rows_at_once_are_stored_exactly_as_each_alone(home, store, table):
    rows = [ROWS[table](n) for n in range(MANY_ROWS)]
    raw = sa.text(f"SELECT * FROM {table.name} ORDER BY 1, 2")
    with home.ledger.write() as connection:
        store(connection, table, rows)
        at_once = connection.execute(raw).all()
        connection.execute(table.delete())
        for row in rows:
            store(connection, table, [row])
        assert len(at_once) == MANY_ROWS
        assert connection.execute(raw).all() == at_once
