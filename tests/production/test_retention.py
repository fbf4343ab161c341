from datetime import date

import pytest
import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.versions import all_latest
from nightwiki.updating.update import start_rebuild
from tests.scripted import deletion, facts_of, page, record, run_night
from wiki_repo.publishing import publish_wiki
from wiki_repo.verification import verify_wiki

LATER = date(2026, 6, 1)
DRAFT = page("draft", "perishable draft", 1)
RECORDS = [
    record("cited", "Kiln / heat is 900", 0),
    record("beside", "that is hot", 0.1),
    record("replaced", "Kiln / fuel is gas", 24),
    record("replacing", "Kiln / fuel is now wood", 48),
    record("chatter", "perishable chatter", 72),
    record("root", "perishable root", 96),
    record("reply", "perishable reply", 97, parent="root"),
    record("revived", "an old question", 120),
    record("young", "a late answer", 24 * 80, parent="revived"),
    page("handbook", "Nothing to cite.", 0),
    DRAFT,
    deletion(DRAFT, 2),
]


def kept(home):
    with home.ledger.read() as connection:
        return {each.id for each in all_latest(connection)}


@pytest.mark.both_databases
def test_old_conversations_that_nothing_cites_go_for_good(make_home):
    home = make_home("[retention]\ndays = 30")
    run_night(home, RECORDS, LATER)
    facts, left = facts_of(home), {"cited", "beside", "replaced", "replacing", "revived", "young", "handbook"}
    assert kept(home) == left
    with home.ledger.read() as connection:
        rows = [connection.execute(sa.select(table)).all() for table in schema.metadata.sorted_tables]
    assert "perishable" not in repr([tuple(row) for each in rows for row in each])

    start_rebuild(home)
    assert not run_night(home, RECORDS, LATER).read
    assert (kept(home), facts_of(home)) == (left, facts)
    publish_wiki(home, LATER)
    assert verify_wiki(home) == []

    run_night(home, [record("chatter", "Kiln / door is steel", 24 * 85)], LATER)
    assert len(facts_of(home)) == len(facts) + 1


def test_without_the_setting_nothing_goes_and_a_night_to_come_erases_nothing_young(make_home):
    for config, night in [("", LATER), ("[retention]\ndays = 36500", date(2999, 1, 1))]:
        run_night(home := make_home(config), RECORDS, night)
        assert kept(home) == {each.id for each in RECORDS}
