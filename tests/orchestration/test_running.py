from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest

from assets import wiki as wiki_assets
from assets.night import today
from nightwiki.errors import UsageError
from nightwiki.ledger.nights import last_night
from nightwiki.ledger.records import store_records
from nightwiki.ledger.work import backlog
from nightwiki.model.record import Record
from orchestration.instance import open_instance
from orchestration.running import run_backfill, run_night
from tests.assets.notes import install_example, table
from tests.connectors.standin import Reply, StandIn
from wiki_repo.publishing import Fault

NIGHT = date(2020, 3, 10)
DAY = timedelta(days=1)


class RefusingModel(StandIn):
    def answer(self, request):
        return Reply({"error": {"message": "wrong key"}}, 401)


def finished(home):
    with home.ledger.read() as connection:
        return last_night(connection)


def test_a_backfill_is_one_run_and_a_failing_source_does_not_stop_the_update(make_home, tmp_path, monkeypatch):
    home = make_home("[figma]\n" + table(install_example(tmp_path, monkeypatch)))
    day = today(home.settings)
    report = run_backfill(home, day - 2 * DAY, day)

    assert [(failure.step, failure.reason) for failure in report.failures] == [("figma", "FIGMA_TOKEN is not set")]
    assert finished(home) == day
    with open_instance(home) as instance:
        assert not instance.telemetry_enabled
        runs = [(run.job_name, run.status.name) for run in instance.get_runs(ascending=True)]
        assert runs == [("pull", "FAILURE"), ("update", "SUCCESS")]
        green = instance.get_materialized_partitions(dg.AssetKey(["sources", "notes"]))
        assert green == {str(day - back * DAY) for back in range(3)}


@pytest.mark.parametrize(
    ("config", "first", "last", "message"),
    [
        ("[figma]", -1, -2, "earlier day first"),
        ("[figma]", -1, 2, "has not come yet"),
        ("[figma]", -9000, 0, r"\[night\] start"),
        ("", -2, -1, "no source"),
    ],
)
def test_a_wrong_backfill_starts_no_run(make_home, config, first, last, message):
    home = make_home(config)
    with pytest.raises(UsageError, match=message):
        run_backfill(home, today(home.settings) + first * DAY, today(home.settings) + last * DAY)
    assert not (home.path / "dagster").exists()


def test_what_the_reader_or_the_remote_refuses_is_reported_and_the_night_goes_on(make_home):
    with RefusingModel() as model:
        home = make_home(f'[model]\nname = "openai:any"\nbase_url = "{model.url}"\n[wiki]\nremote = "absent.git"\n')
        at = datetime(2020, 3, 9, tzinfo=UTC)
        with home.ledger.write() as connection:
            store_records(connection, [Record(source="chat", id="1", kind="message", at=at, text="We open on 9 June.")])
        report = run_night(home, NIGHT)

    assert [failure.step for failure in report.failures] == ["claims", "wiki"]
    assert "1 left waiting" in report.failures[0].reason
    assert finished(home) == NIGHT
    with home.ledger.read() as connection:
        assert backlog(connection) == {"read": 1}


def test_a_fault_in_the_staged_pages_blocks_the_commit(home, monkeypatch):
    monkeypatch.setattr(wiki_assets, "verify_staged", lambda home: [Fault("index.md", 3, "link", "leads nowhere")])
    report = run_night(home, NIGHT)
    (failure,) = report.failures
    assert "index.md:3: leads nowhere" in failure.reason
    assert not (home.wiki / "index.md").exists()
    assert finished(home) is None
