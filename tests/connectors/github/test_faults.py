"""Limits, refusals, the token, and doctor's findings."""

import pytest

from connectors.github.source import open_source
from connectors.retrying import RetryPolicy
from connectors.source import SourceError
from nightwiki.errors import UsageError
from tests.connectors.github.nights import night, reconfigured, stored, texts
from tests.connectors.github.world import Repo, World, refusal
from tests.connectors.standin import DROP, NO_WAITING, Reply


@pytest.mark.parametrize(
    ("path", "reply", "wait"),
    [
        ("/issues", refusal(403, "You have exceeded a secondary rate limit", **{"Retry-After": "7"}), 7),
        ("/issues", refusal(403, "You have exceeded a secondary rate limit"), 60),
        ("/issues", refusal(429, "Too many requests"), 60),
        ("/issues", refusal(403, "API rate limit", **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "5"}), 1),
        ("/graphql", Reply({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}), 60),
    ],
)
def test_every_form_of_rate_limit_is_waited_out(world, home, path, reply, wait):
    world.add("issue")
    replies, waits = [reply], []
    world.fault = lambda request: replies.pop() if replies and request.path.endswith(path) else None
    assert night(world, home, RetryPolicy(sleep=waits.append)).failures == {}
    assert (waits, texts(home)) == ([wait], world.texts())


def test_no_retries_run_beneath_the_policy(world, home):
    world.fault = lambda request: DROP
    with pytest.raises(SourceError, match="could not be reached"):
        night(world, home)
    assert len(world.requests) == NO_WAITING.attempts


@pytest.mark.parametrize("reply", [refusal(500, "Oops"), Reply([]), Reply([{"id": 1, "body": 5}])])
def test_a_bad_thread_waits_for_its_turn_even_through_a_night_without_its_list(world, home, reply):
    world.add("comment", world.add("issue"))
    good = world.add("issue")
    world.fault = lambda request: reply if request.path.endswith("/1/comments") else None
    assert list(night(world, home).failures) == ["acme/billing#1"]
    assert texts(home) == [good.body]
    world.fault, world.denied = lambda request: None, {"issues"}
    assert "acme/billing#1" in night(world, home).failures
    world.denied = set()
    assert night(world, home).failures == {}
    assert texts(home) == sorted(world.texts())


def test_a_missing_permission_or_repository_stops_only_itself(world, make_home):
    issue, _ = world.add("issue"), world.add("release")
    world.denied = {"contents"}
    home = world.home(make_home, repos=["acme/typo", "acme/billing"], paths=[])
    assert night(world, home).failures == {
        "acme/typo": "it does not exist, or the token cannot see it",
        "acme/billing: releases": "the token lacks the permission contents=read",
    }
    assert texts(home) == [issue.body]
    assert list(night(world, reconfigured(home, "paths", 'skip = ["releases"]\npaths')).failures) == ["acme/typo"]


@pytest.mark.parametrize("status", [200, 301, 302])
def test_the_token_follows_no_link_or_redirect_to_another_server(world, home, status):
    with World() as other:
        elsewhere = f"{other.url}/api/v3/repos/acme/billing/milestones"
        reply = Reply([], status, {"Link": f'<{elsewhere}>; rel="next"', "Location": elsewhere})
        world.fault = lambda request: reply if request.path.endswith("/issues") else None
        night(world, home)
        assert other.requests == []
    assert stored(home) == {}


def test_bad_settings_and_tokens_name_their_cause(make_home):
    with pytest.raises(SourceError, match="GITHUB_TOKEN is not set"):
        open_source(make_home("[github]"))
    with pytest.raises(SourceError, match="holds a space"):
        open_source(make_home("[github]", GITHUB_TOKEN="token abc"))
    with pytest.raises(UsageError, match="owner/name"):
        make_home('[github]\nrepos = ["https://github.com/acme/billing"]')


def faults(home):
    return [(finding.what, finding.remedy) for finding in open_source(home, NO_WAITING).check() if not finding.ok]


def test_doctor_names_each_missing_permission(world, home):
    world.denied = {"pull_requests", "contents", "discussions"}
    assert [remedy.removeprefix("Give the token read access to ") for _, remedy in faults(home)] == [
        "Pull requests.",
        'Contents, or add "releases" to `skip`.',
        'Discussions, or add "discussions" to `skip`.',
        "Contents.",
    ]


def test_doctor_names_what_is_wrong_in_the_configuration(world, make_home):
    world.repos.append(Repo(71, "acme/wiki"))
    home = world.home(make_home, '[wiki]\nremote = "git@127.0.0.1:acme/wiki"', repos=["acme/typo", "acme/wiki"])
    assert [what for what, _ in faults(home)] == [
        "acme/typo: it does not exist, or the token cannot see it",
        "acme/wiki holds the wiki itself, and is never read",
    ]
    assert faults(world.home(make_home))[0][0] == "no Markdown file is at 'docs'"
    assert faults(world.home(make_home, repos=[], paths=[]))[0][0] == "no repository is configured"


def test_doctor_recognises_single_sign_on_and_a_web_address(world, home):
    world.fault = lambda request: refusal(403, "Resource protected", **{"X-GitHub-SSO": "required"})
    assert "Configure SSO" in faults(home)[0][1]
    world.fault = lambda request: Reply(b"<html>Sign in</html>")
    assert "/api/v3" in faults(home)[0][0]


def test_a_failing_list_of_comments_holds_up_only_the_edits(world, home):
    comment = world.add("comment", world.add("issue"))
    night(world, home)
    world.change(comment)
    new = world.add("issue")
    world.fault = lambda request: refusal(404, "Not Found") if request.path.endswith("issues/comments") else None
    assert list(night(world, home).failures) == ["acme/billing: issues"]
    assert new.body in texts(home)
    world.fault = lambda request: None
    night(world, home)
    assert texts(home) == sorted(world.texts())
