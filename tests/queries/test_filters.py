from datetime import date

import pytest

from nightwiki.errors import UsageError
from nightwiki.queries.filters import Filters
from nightwiki.queries.search import search
from tests.scripted import page, record, run_night

CONFIG = """
timezone = "Asia/Tokyo"
[[projects]]
name = "Kiln"
aliases = ["the oven"]
channels = ["#firing"]
"""


def found(home, text="supplier", limit=20, **filters):
    return {result.citations[0].id for result in search(home, text, limit, Filters(**filters))}


@pytest.mark.both_databases
def test_each_filter(make_home):
    home = make_home(CONFIG)
    records = [
        page("spec", "Kiln / supplier is Northfield"),
        record("decided", "Wheel / supplier is now Eastgate", 30, container="#shop"),  # midnight on 4 March in Tokyo
        record("reply", "that supplier is quick", 31, container="#shop", parent="decided"),
        record("held", "the supplier sent biscuits", 29, container="#firing"),
        record("named", "A supplier looked at the oven.", 60, "ticket"),
        record("stuck", "Glaze / supplier is blocked", 90, container="#shop"),
    ]
    run_night(home, records)
    assert found(home) == {each.id for each in records}
    assert found(home, since=date(2026, 3, 4), until=date(2026, 3, 4)) == {"decided", "reply"}
    assert found(home, since=date.min, until=date(2026, 3, 3)) == {"spec", "held"}
    assert found(home, source="Notion") == found(home, type="page") == {"spec"}
    assert found(home, project="kiln") == found(home, project="The Oven") == {"spec", "held", "named"}
    assert found(home, project="wheel") == {"decided", "reply"}
    assert found(home, project="kiln", source="slack", until=date.max) == {"held"}
    assert found(home, type="decision") == {"decided"}
    assert found(home, type="work") == {"stuck"}
    assert {result.kind for result in search(home, "supplier", filters=Filters(type="fact"))} == {"fact"}
    assert {result.kind for result in search(home, "supplier", filters=Filters(type="passage"))} == {"passage"}


@pytest.mark.both_databases
def test_a_narrow_filter_finds_what_better_matches_would_crowd_out(home, monkeypatch):
    monkeypatch.setattr("nightwiki.queries.search.CANDIDATES", 5)
    monkeypatch.setattr("nightwiki.ledger.fulltext.MANY_ENTRIES", 1)
    crowd = [record(f"m{n}", f"Automobile {n} / colour is red", n) for n in range(30)]
    others = [page("car", "Car / color is blue"), record("t", "We spoke of a colour, among much else.", 0, "ticket")]
    chatter = [record(f"c{n}", "colour", n) for n in range(5)]
    run_night(home, crowd + others + chatter)
    assert not found(home, "automobile colour", 4) & {"car", "t"}
    assert found(home, "automobile colour", 4, source="notion") == {"car"}
    assert found(home, "automobile colour", 4, type="ticket") == {"t"}


def test_what_is_unknown_is_refused_with_the_nearest(make_home):
    home = make_home(CONFIG)
    run_night(home, [record("m", "Wheel / speed is slow")])
    for filters, message in [
        ({"project": "weel"}, "no project called 'weel'. Did you mean 'Wheel'"),
        ({"project": "zzz"}, "Choose from: Kiln, Wheel, the oven"),
        ({"source": "slak"}, "Did you mean 'slack'"),
        ({"type": "tickets"}, "Did you mean 'ticket'"),
        ({"since": date(2026, 3, 2), "until": date(2026, 3, 1)}, "No day is both"),
    ]:
        with pytest.raises(UsageError, match=message):
            found(home, **filters)
