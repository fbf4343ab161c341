"""What a night reads, and what it costs."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from connectors.github import markdown_files, visit
from connectors.source import SourceError
from tests.connectors.github.nights import asked, night, stored, sweep, texts
from tests.connectors.github.world import refusal


def test_a_first_night_reads_what_is_open_or_recent(world, home):
    old_open, old_closed = world.add("issue"), world.add("issue", state="closed")
    remark = world.add("comment", old_open)
    world.add("release")
    world.tick(days=100)
    recent = world.add("issue", state="closed")
    world.add("release", draft=True, published_at=None)
    night(world, home)
    assert texts(home) == sorted(thing.body for thing in (old_open, remark, recent))
    world.add("comment", old_closed)
    night(world, home)
    assert old_closed.body in texts(home)


# https://github.com/HubTurbo/HubTurbo/issues/654 and https://github.com/hubtty/hubtty/issues/44
def test_all_three_kinds_of_comment_and_a_deleted_author(world, home):
    pull = world.add("pull")
    world.add("comment", pull, user={"login": "ci[bot]", "type": "Bot"})
    world.add("review", pull, user=None)
    world.add("diff", pull, world.add("diff", pull))
    world.add("review", pull, state="PENDING")
    world.add("review", pull, body="", state="APPROVED")
    night(world, home)
    assert {r.id[14:]: (r.parent, r.author, r.bot) for r in stored(home).values() if r.parent} == {
        "/issuecomment-2": ("acme/billing#1", "ci[bot]", True),
        "/pullrequestreview-3": ("acme/billing#1", "ghost", False),
        "/discussion_r4": ("acme/billing#1", "ana", False),
        "/discussion_r5": ("acme/billing#1/discussion_r4", "ana", False),
    }


# https://github.com/deeplethe/utopia/pull/796
@pytest.mark.parametrize("kind", ["comment", "diff"])
def test_an_edit_that_leaves_its_ticket_untouched_is_read_and_the_rest_stays(world, home, kind):
    pull = world.add("pull")
    first, *_ = [world.add(kind, pull) for _ in range(3)]
    night(world, home)
    world.change(first)
    assert night(world, home).counts.edited == 1
    assert texts(home) == sorted(world.texts())


# https://github.com/PyGithub/PyGithub/issues/2423 and https://github.com/josegonzalez/python-github-backup/issues/429
def test_plain_issues_cost_only_their_pages_which_are_followed_by_cursor(world, home):
    for _ in range(6):
        world.add("issue")
    night(world, home)
    assert len(stored(home)) == 6
    assert len([request for request in world.requests if "/issues" in request.path]) == 6
    assert {request.headers["X-GitHub-Api-Version"] for request in world.requests} == {"2022-11-28"}
    sweep(world, home)
    assert len(world.requests) == world.QUIET_REQUESTS + 3


# https://github.com/singer-io/tap-github/issues/61
def test_a_list_of_comments_that_is_too_deep_is_taken_up_again(world, home):
    comments = [world.add("comment", world.add("issue")) for _ in range(7)]
    night(world, home)
    for comment in comments:
        world.change(comment)
    too_deep = refusal(422, "In order to keep the API fast for everyone, pagination is limited for this resource.")
    world.fault = lambda r: too_deep if r.path.endswith("issues/comments") and r.data.get("after") == "4" else None
    assert night(world, home).failures == {}
    assert texts(home) == sorted(world.texts())


# https://github.com/hubtty/hubtty/pull/60
def test_a_page_that_is_too_heavy_is_asked_for_in_smaller_ones(world, home):
    world.add("diff", world.add("pull"))
    heavy = refusal(502, "Server Error")
    world.fault = lambda r: heavy if r.path.endswith("/comments") and r.data["per_page"] == "100" else None
    assert night(world, home).failures == {}
    assert texts(home) == sorted(world.texts())


@pytest.mark.parametrize("inclusive", [True, False])
def test_a_change_in_the_second_of_the_last_read_is_not_lost(world, home, inclusive):
    world.since_is_inclusive = inclusive
    pull = world.add("pull")
    world.now -= timedelta(days=1)
    night(world, home)
    review = world.add("review", pull)
    pull.updated = pull.created
    night(world, home)
    assert review.body in texts(home)


def test_a_local_clock_that_runs_fast_skips_nothing(world, home):
    present = world.now = datetime.now(UTC)
    night(world, home, days=2)
    world.now = present
    world.add("issue", state="closed")
    night(world, home, days=3)
    assert texts(home) == world.texts()


def test_a_backfill_keeps_to_its_range_in_any_time_zone(world, home):
    world.add("issue")
    start = world.tick().astimezone(timezone(timedelta(hours=9)))
    inside = world.add("issue")
    end = world.tick()
    for kind in ("issue", "release", "discussion"):
        world.add(kind)
    night(world, home, backfill=(start, end))
    assert texts(home) == [inside.body]


def test_a_first_read_that_outlasts_the_rate_limit_goes_on_where_it_stopped(world, home):
    for _ in range(6):
        world.add("comment", world.add("issue"))
    spent = refusal(403, "API rate limit exceeded", **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9" * 11})
    world.fault = lambda request: spent if len(world.requests) > 7 else None
    with pytest.raises(SourceError, match="rate limit"):
        night(world, home)
    assert len(stored(home)) == 8
    world.fault = lambda request: None
    night(world, home)
    assert texts(home) == sorted(world.texts())
    assert len(asked(world, "/comments")) - len(asked(world, "s/comments")) == 2


def test_discussions_page_their_comments_and_replies(world, home):
    root = world.add("discussion")
    first = world.add("post", root, isAnswer=True, author=None)
    replies = [world.add("post", root, first) for _ in range(3)]
    hidden = world.add("post", root, isMinimized=True)
    removed = world.add("post", root, deletedAt=root.created)
    orphan = world.add("post", root, removed)
    night(world, home)
    found = {record.text: record for record in stored(home).values()}
    assert found.keys() == set(world.texts()) - {hidden.body, removed.body}
    assert (found[first.body].author, found[first.body].fields) == ("ghost", {"Answer": "Accepted"})
    assert {found[reply.body].parent for reply in replies} == {found[first.body].id}
    assert found[orphan.body].parent == found[root.body].id == "acme/billing/discussion/1"


def test_sweeps_take_turns_at_threads_that_show_no_sign_of_change(world, home, monkeypatch):
    monkeypatch.setattr(visit, "THREADS_A_SWEEP", 2)
    reviews = [world.add("review", world.add("pull")) for _ in range(3)]
    night(world, home)
    for review in reviews:
        world.change(review)
    assert [sweep(world, home).counts.edited for _ in range(2)] == [2, 1]
    assert len(asked(world, "/reviews")) == 2


@pytest.mark.parametrize("most_entries", [1000, 2])
def test_only_markdown_at_the_configured_paths_is_read(world, make_home, most_entries):
    world.most_tree_entries = most_entries
    wanted = ["README.md", "adr/001.md", "docs/deep/Late fees.md"]
    for path in [*wanted, "adr/draft.md", "docs/logo.png", "docs-old/a.md", "src/notes.md"]:
        world.add("file", path=path, body=f"# Fees\n<!-- hint -->\n## Rate\n{path}")
    home = world.home(make_home, paths=["./docs/", "README.md", "Acme/billing:adr/**/0*.md", "acme/other:src"])
    night(world, home)
    assert sorted(stored(home)) == [f"acme/billing/file/{path}" for path in wanted]
    page = stored(home)["acme/billing/file/docs/deep/Late fees.md"]
    assert (page.kind, page.title, page.author, "hint" in page.text) == ("page", "Fees", "ana", False)
    assert page.anchors["Rate"] == f"{world.url}/acme/billing/blob/main/docs/deep/Late%20fees.md#rate"


def test_a_merged_change_wins_though_its_commit_is_older(world, home):
    page = world.add("file")
    night(world, home)
    world.change(page)
    page.updated = "2026-01-01T00:00:00Z"
    night(world, home)
    assert texts(home) == [page.body]


def test_a_file_past_the_limit_is_reported_and_the_rest_is_read(world, home, monkeypatch):
    monkeypatch.setattr(markdown_files, "MAX_BYTES", 100)
    world.add("file", body="word " * 30)
    small = world.add("file")
    assert list(night(world, home).failures) == ["acme/billing: docs/page-1.md"]
    assert texts(home) == [small.body]
