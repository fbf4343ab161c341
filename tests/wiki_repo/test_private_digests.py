from datetime import date

from nightwiki.ledger.erasing import erase_records
from nightwiki.ledger.traces import waiting_traces
from tests.interfaces.calling import call
from tests.scripted import record, run_night
from wiki_repo.archive import archive_digest
from wiki_repo.git.repository import Repository
from wiki_repo.publishing import publish_wiki

DAY = date(2026, 3, 20)


def test_what_turns_private_leaves_the_archived_digests(home):
    hidden = record("m1", "Kiln / price is 40")
    run_night(home, [hidden])
    publish_wiki(home, DAY)
    lines = ["- F1 Now 50, was 40", f"- Done ([ticket]({hidden.url}))", f"- F12 Other news ([chat]({hidden.url}2))"]
    path = archive_digest(home, DAY, "\n".join(lines))
    with home.ledger.write() as connection:
        erase_records(connection, [hidden.key], "private")
    assert call(home.path, "run").status == 0
    assert (home.wiki / path).read_text().splitlines() == lines[2:]
    assert Repository(home.wiki).uncommitted() == []
    with home.ledger.read() as connection:
        assert not waiting_traces(connection)
