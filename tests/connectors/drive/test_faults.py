"""Faults, credentials, configuration and `doctor`."""

import base64
import json

import pytest

from connectors.drive.item import SHEET, SLIDES
from connectors.drive.source import open_source
from connectors.retrying import RetryPolicy
from connectors.source import SourceError
from nightwiki.config.drive import drive_address
from nightwiki.config.parsing import parse_settings
from nightwiki.errors import UsageError
from tests.connectors.drive.world import ACCOUNT, refusal
from tests.connectors.standin import NO_WAITING, Reply, StandIn


def once(ending, reply, when=lambda request: True):
    replies = [reply]
    return lambda request: request.path.endswith(ending) and when(request) and replies and replies.pop()


# https://github.com/onyx-dot-app/onyx/issues/1453 and https://github.com/onyx-dot-app/onyx/pull/1665
@pytest.mark.parametrize(("kind", "reason"), [(SHEET, "exportSizeLimitExceeded"), (SLIDES, "cannotExportFile")])
def test_a_file_that_cannot_be_exported_keeps_its_name_is_reported_and_is_not_asked_again(world, nights, kind, reason):
    bad, good = world.add("Huge", kind, world.team, {"a": "b"}, refuses=reason), world.doc("Fine.")
    for exports in (1, 0):
        pages = nights.pull()
        assert (pages[bad].title, pages[good].text, nights.asked("/export")) == ("Huge", "Fine.", exports)
        assert nights.report.failures == {bad: f"Huge: Google refused it ({reason})"}
    del world.files[bad]["refuses"]
    assert "b" in nights.pull(days=7)[bad].text and nights.report.failures == {}


def test_a_file_that_turns_unreadable_keeps_its_text(world, nights):
    upload = world.add("a.txt", "text/plain", world.team, "Sound.")
    nights.pull()
    world.write(upload, "\0\1\2\3\4\5\6")
    assert nights.pull()[upload].text == "Sound." and upload in nights.report.failures


# https://github.com/googleapis/google-api-ruby-client/issues/664
def test_a_repeating_500_fails_one_file_after_bounded_tries(world, nights):
    bad, good = world.add("Huge", SHEET, world.team, {"a": "b"}), world.doc("Fine.")
    world.fault = lambda request: request.path.endswith("/export") and Reply({}, 500)
    assert (list(nights.pull()), list(nights.report.failures)) == ([good], [bad])
    assert nights.asked("/export") == NO_WAITING.attempts
    world.fault = lambda request: None
    assert bad in nights.pull()


def test_an_outage_stops_the_pull_and_the_same_files_do_not_stop_the_next(world, nights):
    for _ in range(5):
        world.add("Huge", SHEET, world.team, {"a": "b"})
    good = world.doc("Fine.", world.specs)
    world.fault = lambda request: request.path.endswith("/export") and Reply({}, 503)
    with pytest.raises(SourceError, match="error 503"):
        nights.pull()
    assert list(nights.pull()) == [good]


@pytest.mark.parametrize("ending", ["/token", "/files"])
def test_only_our_policy_waits_and_it_waits_as_asked(world, nights, ending):
    doc, waits = world.doc("x"), []
    world.fault = once(ending, Reply({}, 429, {"Retry-After": "17"}))
    assert (list(nights.pull(retry=RetryPolicy(sleep=waits.append))), waits) == ([doc], [17])


def test_a_token_or_a_page_token_that_expires_on_the_way_is_replaced(world, nights):
    docs = {world.doc("x") for _ in range(4)}
    faults = [
        once("/comments", refusal(401, "authError")),
        once("/files", refusal(400, "invalid"), lambda request: "pageToken" in request.data),
    ]
    world.fault = lambda request: faults[0](request) or faults[1](request)
    assert (nights.pull().keys(), nights.asked("/token")) == (docs, 2)


@pytest.mark.parametrize(
    ("status", "reason", "words"),
    [
        (401, "authError", "does not accept"),
        (403, "accessNotConfigured", "Docs API is not enabled"),
        (403, "dailyLimitExceeded", "daily quota"),
        (403, "insufficientPermissions", "drive.readonly"),
    ],
)
def test_what_would_fail_every_file_fails_the_source(world, nights, status, reason, words):
    world.doc("x")
    world.fault = lambda request: "/documents/" in request.path and refusal(status, reason)
    with pytest.raises(SourceError, match=words):
        nights.pull()


def test_a_viewer_who_is_refused_comments_still_reads_the_file(world, nights):
    doc = world.doc("x", capabilities={"canComment": False})
    world.fault = once("/comments", refusal(403, "insufficientFilePermissions"))
    assert (list(nights.pull()), nights.report.failures) == ([doc], {})


def test_when_only_comments_fail_only_they_are_asked_for_again(world, nights):
    doc = world.doc("x")
    world.comment(doc, "Said.")
    world.fault = once("/comments", refusal(404, "notFound"))
    assert (list(nights.pull(days=30)), list(nights.report.failures)) == ([doc], [doc])
    assert (len(nights.pull()), nights.asked(f"documents/{doc}"), nights.report.failures) == (2, 0, {})


def test_a_deck_whose_export_is_damaged_is_read_as_text(world, nights):
    slides = world.add("Deck", SLIDES, world.team, {"a": "June"})
    world.fault = once("/export", Reply(b"PK\x03\x04cut"))
    assert nights.pull()[slides].text == "June"


def test_a_redirect_is_not_followed(world, nights):
    doc = world.doc("x")
    with StandIn() as other:
        world.fault = once(f"documents/{doc}", Reply({}, 302, {"Location": other.url}))
        nights.pull()
    assert (other.requests, list(nights.report.failures)) == ([], [doc])


def test_delegation_asks_for_one_scope_as_the_user(world, nights_of):
    nights_of(None, 'user = "ana@example.com"').pull()
    claims = json.loads(base64.urlsafe_b64decode(world.requests[0].data["assertion"].split(".")[1] + "=="))
    assert (claims["sub"], claims["scope"]) == ("ana@example.com", "https://www.googleapis.com/auth/drive.readonly")


@pytest.mark.parametrize(("name", "words"), [("", "not set"), ("no.json", "cannot be read"), (".env", "not a service")])
def test_a_missing_or_wrong_key(make_home, name, words):
    with pytest.raises(SourceError, match=words):
        open_source(make_home("[drive]", GOOGLE_APPLICATION_CREDENTIALS=name))


def test_addresses():
    assert drive_address("https://docs.google.com/document/d/a-1_B/edit#heading=h.1") == ("a-1_B", None)
    assert drive_address("https://drive.google.com/open?id=abc&resourcekey=0-k") == ("abc", "0-k")
    for wrong in ('folders = ["Team docs"]', 'folders = ["Team/Specs"]', "folders = [\"x' or 'y\"]", 'user = "a@b.c"'):
        with pytest.raises(UsageError, match="name"):
            parse_settings(f"[drive]\n{wrong}")


def test_doctor_names_each_thing_that_is_missing(world, nights_of):
    world.off.add("docs")
    world.files[world.team]["capabilities"] = {"canComment": False}
    home = nights_of([world.team, world.drive, "unshared"]).home
    api, viewer, unshared = (finding for finding in open_source(home, NO_WAITING).check() if not finding.ok)
    assert "Docs API is not enabled" in api.what
    assert "Team can only be viewed" in viewer.what
    assert "unshared" in unshared.what and ACCOUNT in unshared.remedy
