"""Deletions, transfers, renames and privacy."""

import pytest

from connectors.source import SourceError
from tests.connectors.github.nights import history, night, reconfigured, stored, sweep, texts
from tests.connectors.github.world import Repo, refusal
from tests.connectors.standin import Reply


def fill(world):
    world.add("comment", world.add("issue"))
    world.add("post", world.add("discussion"))
    pull = world.add("pull")
    world.add("diff", pull, world.add("diff", pull))
    for kind in ("milestone", "release", "file"):
        world.add(kind)


# https://github.com/neomjs/neo/issues/10092 and https://github.com/cncf/devstatscode/issues/9
@pytest.mark.parametrize("kind", ["issue", "comment", "diff", "discussion", "post", "milestone", "release", "file"])
def test_a_sweep_finds_each_kind_of_deletion_and_keeps_the_history(world, home, kind):
    fill(world)
    fill(world)
    night(world, home)
    world.remove(thing := world.repo.all(kind)[0])
    assert sweep(world, home).failures == {}
    assert texts(home) == sorted(world.texts())
    assert thing.body in history(home)


# https://github.com/MarcusJellinghaus/mcp-workspace/issues/256
@pytest.mark.parametrize("target", ["public", "private", "unseen"])
def test_a_transferred_issue_is_not_followed_and_is_erased_unless_still_public(world, home, target):
    world.add("issue")
    comment = world.add("comment", issue := world.add("issue"))
    night(world, home)
    world.repos.append(other := Repo(71, "acme/legal", target))
    moved = world.add("issue", repo=other)
    reply = refusal(404, "Not Found") if target == "unseen" else world.moved(other, f"issues/{moved.number}")
    world.remove(issue, reply)
    sweep(world, home)
    assert list(stored(home)) == ["acme/billing#1"]
    assert moved.body not in history(home)
    assert (comment.body in history(home)) == (target == "public")


def test_an_issue_that_the_list_skipped_stays(world, home):
    first, _ = world.add("issue"), world.add("issue")
    night(world, home)
    world.fault = lambda request: Reply([world.payload(first)]) if request.path.endswith("/issues") else None
    sweep(world, home)
    assert len(stored(home)) == 2


def test_lost_access_and_empty_lists_delete_nothing(world, home):
    fill(world)
    night(world, home)
    before = stored(home)
    world.repo.readable = False
    with pytest.raises(SourceError, match="acme/billing: it does not exist, or the token cannot see it"):
        sweep(world, home)
    world.repo.readable, world.repo.things = True, []
    world.fault = lambda request: Reply({"tree": []}) if "/trees/" in request.path else None
    sweep(world, home)
    assert stored(home) == before


def test_issues_that_are_switched_off_stay(world, home):
    issue, _ = world.add("issue"), world.add("pull")
    night(world, home)
    world.remove(issue)
    world.repo.extra["has_issues"] = False
    sweep(world, home)
    assert len(stored(home)) == 2


@pytest.mark.parametrize("kind", ["issue", "discussion", "file"])
def test_a_mass_deletion_stops_and_asks(world, home, kind):
    things = [world.add(kind) for _ in range(23)]
    night(world, home)
    for thing in things[1:]:
        world.remove(thing)
    with pytest.raises(SourceError, match="--allow-deletions github"):
        sweep(world, home)
    assert len(stored(home)) == 23


def test_a_repository_that_turns_private_is_erased_until_it_is_named(world, home):
    start = world.now
    fill(world)
    deleted = world.add("issue")
    night(world, home)
    world.remove(deleted)
    sweep(world, home)
    world.repo.visibility = "private"
    assert "was public and is now private" in night(world, home).failures["acme/billing"]
    night(world, home, backfill=(start, world.now))
    assert history(home) == ""
    home = reconfigured(home, "paths", 'private = ["acme/billing"]\npaths')
    assert night(world, home).failures == {}
    assert texts(home) == sorted(world.texts())


def test_a_repository_that_was_private_when_it_was_named_is_read(world, home):
    world.repo.visibility = "private"
    world.add("issue")
    night(world, home)
    assert texts(home) == world.texts()


def test_a_rename_keeps_the_ids_and_a_reused_name_gets_its_own(world, home):
    world.add("issue")
    night(world, home)
    world.repo.name, world.former_names = "acme/invoices", {"acme/billing": world.repo}
    world.add("issue", state="closed")
    night(world, home)
    assert list(stored(home)) == ["acme/billing#1", "acme/billing#2"]
    assert stored(home)["acme/billing#2"].container == "acme/invoices"
    world.repos.append(second := Repo(71, "acme/billing"))
    world.add("issue", repo=second)
    sweep(world, home)
    assert list(stored(home)) == ["acme/billing#1", "acme/billing#2", "acme/billing@71#3"]


def test_a_name_that_a_stranger_has_taken_is_not_read(world, home):
    own = world.add("issue")
    night(world, home)
    world.repos = [stranger := Repo(71, "acme/billing", owner=2)]
    world.add("issue", repo=stranger)
    assert "another owner" in sweep(world, home).failures["acme/billing"]
    assert texts(home) == [own.body]


def test_what_is_no_longer_configured_is_left_alone_and_what_is_new_gets_a_first_read(world, home):
    fill(world)
    world.repos.append(other := Repo(71, "acme/ledger"))
    issue = world.add("issue", repo=other)
    night(world, home)
    sweep(world, home := reconfigured(home, "docs", "adr"))
    sweep(world, home := reconfigured(home, "acme/billing", "acme/ledger"))
    assert texts(home) == sorted([*world.texts(), issue.body])


@pytest.mark.parametrize("remote", ["git@127.0.0.1:Acme/wiki.git", "work:acme/wiki"])
@pytest.mark.parametrize("name", ["acme/wiki", "acme/notes"])
def test_the_wikis_own_repository_is_never_read(world, make_home, remote, name):
    fill(world)
    world.repo.name, world.former_names = "acme/wiki", {"acme/notes": world.repo}
    home = world.home(make_home, f'[wiki]\nremote = "{remote}"', repos=[name])
    night(world, home)
    assert stored(home) == {}
