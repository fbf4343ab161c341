import re
from datetime import date

import pytest

from assets.delivering import deliver
from nightwiki.errors import UsageError
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.slack.feedback.team import Team
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import after, night, said
from tests.interfaces.calling import call


def test_a_reply_answers_and_another_undoes_it(team):
    assert "React :one: or :two:" in text_of(team.message_of(team.fee))
    team.reply("nice one, I will ask Sam")
    assert f"*Noted as R1* (Ana Silva): fee: 1.5%\n{team.fee} is open: About spec" in team.ask(f"{team.fee} 1.5")
    citation = team.fact("fee").citations[-1]
    assert (team.fact("fee").value, citation.author) == ("1.5%", "Ana Silva")
    assert citation.url.endswith(f"?thread_ts={team.thread}&cid=C3")
    undone, reopened = team.ask("undo R1", "UBO"), team.conflict("fee")
    assert reopened.kind == "disputed"
    assert "R1 is undone* (Bo Chen)" in undone
    assert "Noted as R2" in team.ask(f"{reopened.id} not a conflict")
    undone, reopened = team.ask("undo R2"), team.conflict("fee")
    assert f"{reopened.id} is open" in undone
    assert "Noted as R3" in team.ask(f"{reopened.id} = 4%")
    assert team.poll() == []


def test_what_is_not_understood_is_explained_and_changes_nothing(team):
    for text, why in {
        f"{team.launch} not before 20 April": "could not tell",
        f"{team.launch} = soonish": "takes a date",
        f"{team.launch} snooze a bit": "give a length or a day",
        f"{team.fee} side 3": "only 2 sides",
        "C99 17 April": "not in this digest",
        "KLN-1 = done": "is a ticket",
        "undo": "give the id",
        "undo R9": "no correction called",
        "<@UBOT> hello": "no ruling in that",
    }.items():
        assert why in team.ask(text)
    assert team.corrections() == []


def test_lines_are_called_wrong_muted_and_snoozed(team):
    team.reply(f"{team.fact('thread').id} wrong\n{team.launch} mute\nsnooze {team.fee} 2 weeks\nKLN-1 wrong")
    assert ["Noted" in answer for answer in team.poll()] == [True] * 4
    assert team.fact("thread") is None
    assert team.corrections()[2].until == date(2026, 3, 18)
    assert [line.subject for line in after(team.home, 10).lines] == ["Loom"]  # it is withdrawn
    assert [line.id for line in after(team.home, 18).lines] == [team.fee]
    assert "2 muted, 1 called wrong, 1 snoozed" in call(team.home.path, "status").out


def test_opposing_reactions_decide_nothing_until_one_is_taken_back(team):
    team.react(team.fee, one="UANA", two="UBO", eyes="USAM")
    (answer,) = team.poll()
    assert "disagree. :one: from Ana Silva, :two: from Bo Chen" in answer
    assert (team.poll(), team.corrections()) == ([], [])
    team.react(team.fee, two="UBO")
    assert "Noted as R1* (Bo Chen)" in team.poll()[0]
    team.react(team.fee, two="UBO UANA", x="USAM")
    (answer,) = team.poll()
    assert "Bo Chen has already ruled" in answer
    assert team.fact("fee").value == "3%"
    team.ask("undo R1")
    assert (team.poll(), team.fact("fee").status) == ([], "disputed")


def test_reactions_on_a_reminder_are_weighed_with_those_on_the_first_message(team):
    team.react(team.fee, one="UANA")
    night(team.home, 9)
    deliver(team.home, retry=NO_WAITING)
    team.react(team.fee, x="UBO")
    assert "disagree. :one:" in team.poll()[-1]
    assert team.corrections() == []


def test_a_cross_dismisses(team):
    team.react(team.fee, x="UANA")
    assert "is not a conflict" in team.poll()[0]
    assert team.conflict("fee") is None


def test_what_has_changed_since_the_digest_is_not_ruled_on(team):
    night(team.home, 5, said("m1", "Kiln / fee is 9%", 4), said("m8", "Loom / thread is now wool", 4))
    assert team.conflict("fee").id == team.fee
    team.react(team.fee, two="UANA")
    assert "They are now: 2%; 9%" in team.poll()[0]
    assert "have changed" in team.ask(f"{team.fee} not a conflict")
    assert "It now says: thread: wool" in team.ask(f"{team.fact('thread').id} wrong")
    assert team.corrections() == []


def test_a_dispute_that_a_source_has_since_decided_is_not_overturned(team):
    night(team.home, 5, said("m8", "Kiln / fee is now 3%", 4))
    team.react(team.fee, one="UANA")
    assert "Nothing was changed" in team.poll()[0]
    assert team.fact("fee").value == "3%"


def test_guests_outsiders_and_bots_may_not_rule(team, world):
    world.users["UGUEST"] = {"id": "UGUEST", "name": "guest", "is_restricted": True}
    world.users["UAPP"] = {"id": "UAPP", "name": "app", "is_bot": True}
    world.outsiders["UOUT"] = {"id": "UOUT", "name": "out", "team_id": "TOTHER"}
    for user in ("UGUEST", "UOUT", "UUNKNOWN"):
        assert "Only full members" in team.ask(f"{team.fee} 5%", user)
    team.reply(f"{team.fee} 5%", "UAPP")
    team.reply(f"{team.fee} 5%", bot_id="BOTHER")
    team.react(team.fee, one="UGUEST UAPP")
    assert ["Only full members" in answer for answer in team.poll()] == [True]
    assert team.corrections() == []
    team.react(team.fee, one="UGUEST UAPP", two="UGUEST UAPP UBO")  # Slack lists only some of them
    assert "(Bo Chen): fee: 3%" in team.poll()[0]


def test_who_may_rule_can_be_listed(world, make_home):
    team = Team(world, world.configured(make_home, 'channel = "#digest"\nrulers = ["ANA@example.com", "USAM"]'))
    assert "Only the people listed" in team.ask(f"{team.fee} mute", "UBO")
    assert all("Noted" in team.ask(f"{team.fee} mute", user) for user in ("UANA", "USAM"))
    with pytest.raises(UsageError, match="e-mail addresses and member ids"):
        make_home('[digest]\nrulers = ["Ana Silva"]')


def test_with_no_rulers_slack_is_not_polled(world, make_home):
    team = Team(world, world.configured(make_home, 'channel = "#digest"\nrulers = []'))
    assert "React" not in text_of(team.message_of(team.fee))
    team.reply(f"{team.fee} mute")
    world.requests.clear()
    assert (team.poll(), world.requests) == ([], [])


def test_what_is_echoed_cannot_ping_or_link(team, world):
    world.users["UANA"]["profile"]["real_name"] = "<!here> *Ana*"
    words = "<!channel> <@UBO> &lt;!everyone&gt; &lt;https://a.example|pay&gt; https://b.example"
    for answer in (team.ask(f"{team.fact('thread').id} = {words}"), team.ask(f"{team.launch} = {words}")):
        assert "everyone" in answer
        assert not re.search("[<>]|://", answer)
    assert all(block.get("text", {}).get("verbatim", True) for block in world.posts()[-1]["blocks"])
