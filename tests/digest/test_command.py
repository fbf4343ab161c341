from datetime import UTC, datetime
from itertools import islice

import dagster as dg
import pytest
from dagster._utils.schedules import cron_string_iterator
from markdown_it import MarkdownIt

from assets.night import NIGHT_TAG
from orchestration.morning import morning_schedule
from orchestration.running import run_job
from tests.digest.mornings import night, said
from tests.interfaces.calling import call

MOVED = said("m1", "Kiln / launch is now 17 April 2026", 3)


@pytest.fixture
def home(team):
    home = team()
    night(home, 4, MOVED)
    return home


def test_printing_changes_nothing_and_sending_archives_once(home):
    assert "C1 Kiln: launch. Now 17 Apr" in call(home.path, "digest").out
    markdown = call(home.path, "digest", "--markdown").out
    sent = call(home.path, "digest", "--send", "--json")
    assert [(line["id"], line["citations"][0]["id"]) for line in sent.json["top"]] == [("C1", "m1")]
    assert (home.wiki / "digests/2026-03-04.md").read_text() == markdown
    again = call(home.path, "digest", "--send")
    assert (again.out, again.err) == ("Wed 4 Mar: nothing new\n", "Nothing to deliver.\n")
    assert len(list(home.wiki.glob("digests/2026*"))) == 1
    assert call(home.path, "digest", "--json", "--markdown").status == 2


def test_source_text_stays_text_in_markdown(team):
    home = team()
    text = "Kiln / glaze is now [here](https://other.example) <img src=x> **bold** `code` www.other.example"
    night(home, 4, said("m", text, 3, author="# _Ada_ !", url="https://slack.example.com/a)b c"))
    tokens = MarkdownIt().parse(call(home.path, "digest", "--markdown").out)
    marked = [child for token in tokens for child in token.children or () if child.type != "text"]
    assert [child.type for child in marked] == ["strong_open", "strong_close", "link_open", "link_close"]
    assert marked[2].attrs == {"href": "https://slack.example.com/a%29b%20c"}


def test_the_job_delivers_as_of_its_own_day_with_a_preview(home):
    report = run_job(home, "morning", {NIGHT_TAG: "2026-03-05"})
    metadata = dict(report.assets)["digest"]
    assert not report.failures
    assert metadata["preview"] == (home.wiki / "digests/2026-03-05.md").read_text()
    assert "Last night's run did not complete" in metadata["preview"]


def test_the_schedule_keeps_local_time_across_a_clock_change(make_home):
    schedule = morning_schedule(make_home('timezone = "Europe/Berlin"').settings)
    friday = datetime(2026, 3, 27, tzinfo=UTC).timestamp()
    ticks = islice(cron_string_iterator(friday, schedule.cron_schedule, schedule.execution_timezone), 2)
    assert [f"{tick.astimezone(UTC):%a %H:%M}" for tick in ticks] == ["Fri 07:30", "Mon 06:30"]


def test_the_schedule_follows_the_teams_days_and_date(make_home):
    schedule = morning_schedule(make_home('timezone = "Pacific/Auckland"\n[digest]\ndays = ["sun", "mon"]').settings)
    assert schedule.cron_schedule == "30 8 * * 0,1"
    tick = dg.build_schedule_context(scheduled_execution_time=datetime(2026, 3, 1, 19, 30, tzinfo=UTC))
    assert schedule(tick).tags[NIGHT_TAG] == "2026-03-02"
