import dagster as dg
import pytest

from assets.delivering import deliver
from assets.hearing import hear_rulings
from connectors.slack.feedback import inbox
from orchestration.definitions import build_definitions
from orchestration.instance import open_instance
from orchestration.listening import ruling_given
from orchestration.running import run_job
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import night, said


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", range(4))
def test_a_kill_at_any_step_repeats_nothing(team, monkeypatch, step):
    """Before each of two answers is stored, and after each is posted but before that is noted."""
    team.reply(f"{team.launch} 20 April")
    team.react(team.fee, two="UBO")
    steps = iter(range(4))

    def or_die():
        if next(steps) == step:
            raise Killed

    save, write = inbox.save_posts, inbox.Poster._save
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(inbox, "save_posts", lambda *given: or_die() or save(*given))
        patch.setattr(inbox.Poster, "_save", lambda self, post: (post.ts and or_die()) or write(self, post))
        hear_rulings(team.home, NO_WAITING)
    assert [answer[:12] for answer in team.poll()] == ["*Noted as R1", "*Noted as R2"]
    assert (len(team.corrections()), team.poll()) == (2, [])


def test_a_lost_reply_and_an_outage_lose_nothing(team, world):
    team.reply(f"{team.fee} mute")
    world.fault = lambda request: world.throttled()
    assert "left for the next try" in hear_rulings(team.home, NO_WAITING).faults[0]
    world.fault, world.lose_reply = (lambda request: None), (lambda: True)
    assert (len(team.poll()), len(team.corrections())) == (1, 1)


def test_no_answer_goes_to_a_channel_that_has_since_been_shared(team, world):
    team.reply(f"{team.fee} mute")
    world.channels["C3"]["is_ext_shared"] = True
    assert "now shared" in hear_rulings(team.home, NO_WAITING).faults[0]
    assert team.poll() == []


def test_a_quiet_poll_makes_few_calls_and_old_digests_are_left(team, world):
    team.reply(f"{team.launch} mute\n{team.fee} mute")
    team.poll()
    for day in range(5, 11):
        night(team.home, day, said(f"n{day}", f"Loom / thread is now kind{day}", day - 1))
        deliver(team.home, retry=NO_WAITING)
    world.say("good news", "C3", world.posts()[-1]["ts"])
    team.poll()
    world.requests.clear()
    team.poll()
    methods = sorted(request.path.removeprefix("/api/") for request in world.requests)
    assert methods == ["auth.test", "conversations.history", "conversations.replies"]
    night(team.home, 19)
    deliver(team.home, retry=NO_WAITING)
    team.reply(f"{team.fee} 7%")
    team.poll()
    assert len(team.corrections()) == 2


def test_the_sensor_starts_one_run_for_what_is_new(team):
    repository = build_definitions(team.home).get_repository_def()
    context = dg.build_sensor_context(resources={"home": team.home}, repository_def=repository)
    team.reply("morning all")
    assert ruling_given(context).skip_message == "Nobody has ruled."
    team.react(team.fee, one="UANA")
    assert isinstance(ruling_given(context), dg.RunRequest)
    assert team.corrections() == []
    team.poll()
    assert ruling_given(context).skip_message == "Nobody has ruled."


def test_the_morning_does_not_wait_for_a_running_update(team):
    team.reply(f"{team.fee} mute")
    with open_instance(team.home) as instance:
        instance.add_run(dg.DagsterRun(job_name="update", status=dg.DagsterRunStatus.STARTED))
    assert "digest" in dict(run_job(team.home, "morning").assets)
    assert team.corrections() == []
