import json
from datetime import UTC, datetime

import pytest

from connectors import syncing
from connectors.jira import pulling
from connectors.jira.source import open_source
from connectors.retrying import RetryPolicy
from connectors.source import SourceError
from connectors.syncing import sync
from nightwiki.ledger import schema
from nightwiki.ledger.records import store_records
from nightwiki.ledger.versions import all_latest, load_versions
from tests.connectors.jira.test_export import read_path
from tests.connectors.jira.world import TOKEN, World, status
from tests.connectors.standin import NO_WAITING, Reply

both = pytest.mark.parametrize("world", [True, False], ids=["cloud", "data-center"], indirect=True)
data_center = pytest.mark.parametrize("world", [False], ids=["data-center"], indirect=True)


@pytest.fixture
def world(request):
    with World(cloud=getattr(request, "param", True)) as world:
        yield world


@pytest.fixture
def home(world, make_home):
    return world.home(make_home)


def night(world, home, days=1):
    return sync(home, open_source(home, NO_WAITING), now=world.tick(days=days))


def live(home):
    with home.ledger.read() as connection:
        return {record.id: record for record in all_latest(connection) if not record.deleted}


def history(home, name):
    key = live(home)[name].key
    with home.ledger.read() as connection:
        return load_versions(connection, [key])[key]


def stored_text(home):
    with home.ledger.read() as connection:
        return " ".join(row.content for row in connection.execute(schema.versions.select()))


def import_csv(home, tmp_path, text):
    (tmp_path / "jira.csv").write_text(text)
    records, _ = read_path(tmp_path / "jira.csv", settings=home.settings)
    with home.ledger.write() as connection:
        store_records(connection, records)
    return records


@both
def test_each_change_has_its_true_time_and_author(world, home):
    # https://github.com/bobmatnyc/trusty-tools/issues/4084: the embedded changelog lacks the oldest entries
    name = world.add(duedate="2026-04-01", customfield_2="1%")
    expected = [(world.now, "Dana Okoye", "2026-04-01", "1%")]
    for number in range(2, 7):
        world.change(name, by="sam", duedate=f"2026-04-0{number}", customfield_2=f"{number}%")
        expected.append((world.now, "Sam Whitlock", f"2026-04-0{number}", f"{number}%"))
        if number == 4:
            night(world, home)
    night(world, home)
    assert [(v.at, v.author, v.fields["Due date"], v.fields["Fee"]) for v in history(home, name)] == expected


def test_a_comment_or_a_new_rank_leaves_the_ticket_alone(world, home):
    name = world.add()
    night(world, home)
    before = live(home)[name]
    world.comment(name)
    world.change(name, customfield_1="0|z:")
    counts = night(world, home).counts
    assert (counts.new, counts.edited, live(home)[name]) == (1, 0, before)


@both
def test_every_page_of_issues_and_comments_is_read(world, home):
    # https://github.com/open-webui/oikb/pull/69 and https://github.com/pycontribs/jira/issues/1938
    names = [world.add() for _ in range(5)]
    last = [world.comment(names[0], "ask [~accountid:lee]") for _ in range(5)][-1]
    night(world, home)
    comment = live(home)[f"{names[0]}/comment/{last['id']}"]
    assert (len(live(home)), comment.text, comment.parent) == (10, "ask @Lee Varga", names[0])
    assert comment.url == f"https://acme.atlassian.net/browse/INV-{names[0]}?focusedCommentId={last['id']}"
    assert sum(request.path.endswith("/user") for request in world.requests) == 1


def test_the_window_is_in_epoch_time_and_has_no_end(world, home):
    # https://github.com/airbytehq/airbyte/issues/48492 and https://github.com/constructorfabric/insight/issues/3447
    night(world, home)
    just_after, start = world.add(), world.tick(days=1)
    during_the_run = world.add()
    sync(home, open_source(home, NO_WAITING), now=start)
    assert live(home).keys() == {just_after, during_the_run}


def test_a_first_read_takes_open_and_recent_tickets(world, home):
    old_open, _ = world.add(), world.add(status=status("Done"))
    world.tick(days=200)
    recent = world.add(status=status("Done"))
    night(world, home)
    assert {name: record.living for name, record in live(home).items()} == {old_open: True, recent: False}


def test_a_broken_first_read_resumes_and_misses_no_edit(world, home, monkeypatch):
    monkeypatch.setattr(pulling, "CHECKPOINT_EVERY", 2)
    names = [world.add() for _ in range(6)]
    world.fault = lambda request: Reply({}, 502) if request.data.get("nextPageToken") == "at4" else None
    with pytest.raises(SourceError, match="502"):
        night(world, home)
    world.change(names[0], summary="Edited")
    world.fault = lambda request: None
    world.requests.clear()
    night(world, home)
    assert "created >=" in next(request.data["jql"] for request in world.requests if "jql" in request.data)
    assert (len(live(home)), live(home)[names[0]].title) == (6, "Edited")


@data_center
def test_a_deletion_between_pages_hides_no_issue(world, home):
    names = [world.add() for _ in range(5)]

    def delete_the_first(request):
        if request.data.get("startAt") == "2":
            world.issues.pop(names[0], None)

    world.fault = delete_the_first
    night(world, home)
    assert live(home).keys() == set(names[1:])


@both
def test_moved_deleted_and_unindexed_issues(world, home):
    # https://github.com/constructorfabric/insight/issues/2510
    stays, moved, away, deleted, lagging = (world.add() for _ in range(5))
    world.comment(deleted)
    night(world, home)
    world.move(moved, "OPS")
    world.move(away, "HR")
    del world.issues[deleted]
    world.unindexed.add(lagging)
    night(world, home, days=8)
    assert live(home).keys() == {stays, moved, lagging}
    assert (live(home)[moved].container, live(home)[moved].aliases) == (
        "OPS",
        (world.issues[moved]["key"], f"INV-{moved}"),
    )


def test_a_sweep_finds_what_left_no_trace(world, home):
    renamed, granted = world.add(), world.add()
    world.hidden.add(granted)
    night(world, home)
    world.hidden.clear()
    world.issues[renamed]["fields"]["status"] = status("Ready")
    night(world, home, days=8)
    assert granted in live(home) and live(home)[renamed].fields["Status"] == "Ready"


@both
def test_what_turns_restricted_is_erased(world, home):
    secured, other = world.add(description="hush one"), world.add()
    world.comment(secured, "hush two")
    comment = world.comment(other, "hush three")
    night(world, home)
    assert stored_text(home).count("hush") == 3
    world.change(secured, security={"name": "Legal"})
    world.revise(other, comment, visibility={"type": "group", "value": "legal"})
    night(world, home)
    assert live(home).keys() == {other} and "hush" not in stored_text(home)


@data_center
def test_internal_notes_stay_out(world, home):
    world.projects["INV"]["projectTypeKey"] = "service_desk"
    name = world.add()
    world.comment(name, properties=[{"key": "sd.public.comment", "value": {"internal": True}}])
    night(world, home)
    assert live(home).keys() == {name}


@pytest.mark.parametrize("loss", ["project", "issues", "token"])
def test_lost_access_deletes_nothing(world, home, loss):
    # https://github.com/n8n-io/n8n/issues/16325: with an expired token, search answers 200 and no issues
    names = {world.add(), world.add()}
    night(world, home)
    if loss == "token":
        world.fault = lambda request: world.expire_token() if "search" in request.path else None
        with pytest.raises(SourceError, match="token has expired"):
            night(world, home, days=8)
    else:
        world.hidden |= {"INV"} if loss == "project" else names
        assert list(night(world, home, days=8).failures) == (["project INV"] if loss == "project" else [])
    assert live(home).keys() == names


def test_a_bad_issue_is_reported_and_tried_again(world, home):
    bad, good = world.add(), world.add()
    for _ in range(3):
        world.comment(bad)
    world.fault = lambda request: Reply({}, 500) if request.path.endswith("/comment") else None
    assert f"INV-{bad}" in night(world, home).failures[f"issue {bad}"]
    assert live(home).keys() == {good}
    world.fault = lambda request: None
    assert (night(world, home).failures, len(live(home))) == ({}, 5)


def test_release_dates(world, home):
    shipped = {"id": "1", "name": "Beta", "released": True, "releaseDate": "2026-01-05"}
    world.versions["INV"] = [shipped, {"id": "2", "name": "2.0", "releaseDate": "2026-04-03"}]
    night(world, home)
    beta = live(home)["version/1"]
    assert (beta.at, beta.living) == (datetime(2026, 1, 5, tzinfo=UTC), False)
    assert night(world, home).counts.edited == 0
    world.versions["INV"] = [{"id": "2", "name": "2.0", "releaseDate": "2026-04-17"}]
    night(world, home)
    first, second = history(home, "version/2")
    assert (first.fields["Release date"], second.fields["Release date"]) == ("2026-04-03", "2026-04-17")
    assert (second.at, second.title, list(live(home))) == (world.now, "Invoicing 2.0", ["version/2"])


def test_the_live_site_takes_over_from_a_csv(world, home, tmp_path):
    name = world.add(description="Text")
    created = world.now
    world.change(name, duedate="2026-04-17")
    world.comment(name, "open")
    first = world.now
    world.comment(name, "hush", visibility={"type": "role", "value": "Admins"})
    ticket, *_ = import_csv(
        home,
        tmp_path,
        "Summary,Issue key,Issue id,Updated,Comment,Comment\n"
        f"Task {name},INV-{name},{name},{world.now},{first};sam;open,{world.now};sam;hush\n",
    )
    night(world, home)
    assert [record.text for record in live(home).values()] == ["Text", "open"]
    assert (live(home)[name].key, live(home)[name].url) == (ticket.key, ticket.url)
    assert history(home, name)[0].at == created and "hush" not in stored_text(home)
    assert night(world, home, days=8).counts.edited == 0


def test_saved_json_gives_the_live_records(world, home, tmp_path):
    name = world.add()
    world.change(name, assignee=world.user("lee"))
    comment = world.comment(name)
    night(world, home)
    (tmp_path / "issue.json").write_text(json.dumps(world.payload(name)))
    records, _ = read_path(tmp_path / "issue.json")
    assert records == history(home, name) + history(home, f"{name}/comment/{comment['id']}")


@both
def test_no_projects_means_all_that_are_visible(world, make_home):
    home = world.home(make_home, projects=())
    names = {world.add(key) for key in world.projects}
    night(world, home)
    assert live(home).keys() == names


def test_a_quiet_night_costs_three_requests_and_three_a_project(world, home):
    world.add()
    night(world, home)
    world.requests.clear()
    night(world, home)
    assert len(world.requests) == 3 + 3 * 2


def test_only_our_policy_retries_and_it_waits_as_asked(world, home):
    waits = []
    world.fault = lambda request: Reply({"message": TOKEN}, 429, {"Retry-After": "300"})
    with pytest.raises(SourceError, match=r"^Jira is limiting requests \(tried 2 times\)$"):
        sync(home, open_source(home, RetryPolicy(attempts=2, sleep=waits.append)))
    assert (waits, len(world.requests)) == ([300], 2)


def test_a_redirect_is_not_followed(world, home):
    with World() as elsewhere:
        world.fault = lambda request: Reply({}, 302, {"Location": elsewhere.url + request.path})
        with pytest.raises(SourceError, match="redirects"):
            night(world, home)
        assert elsewhere.requests == []


def test_a_repeated_page_token_stops_the_search(world, home):
    world.fault = lambda request: Reply({"issues": [], "nextPageToken": "same"}) if "jql" in request.path else None
    with pytest.raises(SourceError, match="same page"):
        night(world, home)


def test_doctor_names_what_is_missing(world, make_home):
    home = world.home(make_home, projects=("inv", "NOPE"))
    _, readable, missing = open_source(home, NO_WAITING).check()
    assert readable.ok and not missing.ok and "NOPE" in missing.what and "Browse Projects" in missing.remedy
    world.fault = lambda request: Reply({"message": "Unauthorized; scope does not match"}, 401)
    [finding] = open_source(home, NO_WAITING).check()
    assert not finding.ok and "read:jira-work" in finding.what
    with pytest.raises(SourceError, match="JIRA_API_TOKEN is not set"):
        open_source(make_home(f'[jira]\nurl = "{world.url}"'))


def test_comments_that_vanish_from_many_issues_at_once_stop_and_ask(world, home, monkeypatch):
    monkeypatch.setattr(syncing, "FEW_DELETIONS", 1)
    for _ in range(4):
        world.comment(world.add())
    night(world, home)
    for comments in world.comments.values():
        comments.clear()
    with pytest.raises(SourceError, match="3 records are no longer listed"):
        night(world, home, days=8)
    assert sum(record.kind == "message" for record in live(home).values()) == 3
