from datetime import UTC, datetime, time, timedelta

import dagster as dg
import pytest

from assets.night import today
from assets.sources import NIGHTLY_TAG, source_assets, spans_to_pull
from nightwiki.ledger.sources import load_source
from nightwiki.ledger.work import waiting
from tests.assets.notes import install_example, table, write_note

DAY = timedelta(days=1)
MIDNIGHT = datetime(2026, 3, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("first", "end", "expected"),
    [(0, 1, [None]), (-3, 0, [(-3, 0)]), (-3, -1, [(-3, -1)]), (-3, 1, [None, (-3, 0)])],
)
def test_today_catches_up_and_older_days_are_a_backfill(first, end, expected):
    spans = spans_to_pull((MIDNIGHT + first * DAY, MIDNIGHT + end * DAY), MIDNIGHT)
    assert spans == [span and tuple(MIDNIGHT + days * DAY for days in span) for span in expected]


def pull(home, names, **options):
    assets = [asset for asset in source_assets(home.settings) if asset.key.path[-1] in names]
    return dg.materialize(assets, resources={"home": home}, raise_on_error=False, **options)


def test_a_failing_source_is_red_an_unconfigured_one_is_skipped_and_the_rest_go_on(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch)
    home = make_home("[figma]\n" + table(notes))
    write_note(notes, "a", "text", MIDNIGHT)
    yesterday = str(today(home.settings) - DAY)
    result = pull(home, {"figma", "slack", "notes"}, partition_key=yesterday, tags={NIGHTLY_TAG: "true"})

    assert result.get_failed_step_keys() == {"figma"}
    assert [event.asset_key.path for event in result.get_asset_materialization_events()] == [["sources", "notes"]]
    with home.ledger.read() as connection:
        assert "FIGMA_TOKEN" in load_source(connection, "figma").error
        assert load_source(connection, "slack").error is None
        assert "a.txt" in load_source(connection, "notes").checkpoint  # a nightly run that is late still catches up


def test_an_older_partition_is_a_day_in_the_teams_zone(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch)
    home = make_home('timezone = "Asia/Tokyo"\n' + table(notes))
    day = today(home.settings) - 5 * DAY
    start = datetime.combine(day, time(), home.settings.zone)
    for name, hours in {"before": -1, "early": 1, "late": 23, "after": 25}.items():
        write_note(notes, name, name, start + timedelta(hours=hours))

    assert pull(home, {"notes"}, partition_key=str(day)).success
    with home.ledger.read() as connection:
        stored = {(item.key, item.cause) for item in waiting(connection, "record")}
        assert stored == {("notes||early.txt", "backfill"), ("notes||late.txt", "backfill")}
        assert load_source(connection, "notes").checkpoint == {}


def test_the_error_behind_a_failure_stays_out_of_dagsters_event_log(make_home, tmp_path, monkeypatch):
    token = "plain-words-of-no-known-shape"
    home = make_home(table(install_example(tmp_path, monkeypatch)), NOTES_TOKEN=token)

    def careless(self, request):
        raise ValueError(f"{token} was refused")

    monkeypatch.setattr("nightwiki_notes.Notes.pull", careless)
    result = pull(home, {"notes"}, partition_key=str(today(home.settings)))
    events = "".join(map(dg.serialize_value, result.all_events))
    assert "[secret] was refused" in events
    assert token not in events
