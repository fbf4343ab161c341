"""Blockers, commitments and requests, as a model reports them."""

from datetime import date

import pytest

from nightwiki.ledger.facts import standing_facts
from nightwiki.ledger.records import store_records
from nightwiki.model.claim import Work
from nightwiki.updating.update import update_claims, update_facts
from tests.reading.remote.server import ModelServer
from tests.scripted import record

NIGHT = date(2026, 3, 20)
SAID = "Omar will send the permit by 12 March"
FOUND = {"quote": SAID, "subject": "Kiln", "kind": "commitment", "summary": "Send the permit", "owner": "Omar"}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"due": "2026-03-12"}, [Work("commitment", "Omar", date(2026, 3, 12))]),
        ({"kind": "blocker"}, [Work("blocker", "Omar", None)]),
        ({"kind": "request", "owner": "Zed Unheard", "due": "2026-03-27"}, [Work("request", None, None)]),
        ({"quote": "Omar will paint the door"}, []),
    ],
)
def test_work_keeps_only_the_owner_day_and_quote_that_its_record_gives(make_home, given, kept):
    def report(step, prompt, reply):
        for passage in reply.get("passages", []):
            passage["work"] = [{"part": 1} | FOUND | given]
        return reply

    with ModelServer() as server:
        server.tamper, home = report, make_home(server.config())
        with home.ledger.write() as connection:
            store_records(connection, [record("m", SAID)])
        assert update_claims(home, NIGHT).failures + update_facts(home, NIGHT).failures == []
    with home.ledger.read() as connection:
        assert [fact.work for fact in standing_facts(connection, work=True)] == kept
