"""From a message in Slack to a corrected page, through Dagster, the model reader and git."""

from datetime import timedelta

from assets.night import NIGHT_TAG, today
from orchestration.running import run_job, run_night
from tests.connectors.slack.delivery.world import text_of
from tests.interfaces.calling import call
from tests.reading.remote.server import ModelServer
from tests.scripted import conflicts_of


def test_a_week(world, make_home):
    with ModelServer() as model:
        home = world.configured(make_home, 'channel = "#digest"', model.config())
        first = today(home.settings) - timedelta(7)
        world.now += first - timedelta(2) - world.now.date()

        def pass_day(count):
            day = first + timedelta(count)
            assert run_night(home, day).failures == []
            return lambda: run_job(home, "morning", {NIGHT_TAG: day.isoformat()}).failures

        world.say("Kiln / fee is 2%", "C1")
        world.say("Kiln / fee is 3%", "C2", user="UBO")
        assert pass_day(0)() == []
        digest, conflict = world.posts()
        assert "Needs a decision" in text_of(digest)
        assert "2. *3%*" in text_of(conflict)
        (page,) = (home.wiki / "knowledge").rglob("kiln.md")
        assert "Sam Ito" not in page.read_text()

        conflict["reactions"] = [{"name": "two", "users": ["USAM"], "count": 1}]
        world.say("Kiln / fee is 8%", "C3", digest["ts"])  # talk under a digest is no evidence
        morning = pass_day(1)
        assert (conflicts_of(home), len(world.posts())) == ([], 2), "a night applies it, and posts nothing"
        assert morning() == []
        confirmation, resolved = world.posts()[2:]
        assert confirmation["thread_ts"] == digest["ts"]
        assert text_of(confirmation).startswith("*Noted as R1* (Sam Ito)")
        assert "Settled on *3%*" in text_of(resolved)
        assert "Sam Ito" in page.read_text()
        (fact,) = call(home.path, "facts", "--json").json
        assert (fact["value"], fact["status"]) == ("3%", "current")

        assert pass_day(7)() == []
        assert len(world.posts()) == 4
        assert call(home.path, "verify").status == 0
