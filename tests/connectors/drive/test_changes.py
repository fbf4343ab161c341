"""From one night to the next."""

import pytest

from connectors.drive.item import FOLDER
from connectors.source import SourceError


# https://github.com/elastic/connectors/pull/2679
def test_trash_and_restore_move_no_time_and_are_seen(world, nights):
    doc = world.doc("x", world.specs)
    world.comment(doc, "Reply.", world.comment(doc, "Comment."))
    before = nights.pull()
    for trashed in (doc, world.specs, world.team):
        world.files[trashed]["trashed"] = True
        assert nights.pull() == {}
        world.files[trashed]["trashed"] = False
        assert nights.pull() == before


# https://github.com/googleapis/google-api-dotnet-client/issues/2544
def test_a_file_that_was_only_viewed_is_not_read_again(world, nights):
    doc = world.doc("x")
    nights.pull(days=30)
    world.files[doc]["version"] = "2"
    nights.pull()
    assert (nights.asked(f"documents/{doc}"), nights.asked("/comments"), nights.report.counts.edited) == (0, 1, 0)


def test_a_quiet_night_asks_nothing_of_any_file_and_a_sweep_asks_each_once(world, nights_of):
    for _ in range(6):
        world.doc("x", world.specs)
    nights = nights_of([world.team])
    nights.pull(days=30)
    nights.pull()
    assert [request.path.rpartition("/")[2] for request in world.requests] == ["token", world.team, *["files"] * 4]
    nights.pull(days=7)
    assert len(world.requests) == 6 + 6


def test_comments_come_next_night_on_an_active_file_and_with_the_sweep_on_a_dormant_one(world, nights):
    dormant = world.doc("x")
    world.tick(days=30)
    active = world.doc("y")
    nights.pull()
    world.comment(dormant, "Late.")
    world.comment(active, "Soon.")
    assert [record.text for record in nights.pull().values()] == ["x", "y", "Soon."]
    assert "Late." in [record.text for record in nights.pull(days=6).values()]


def test_a_deleted_comment_takes_its_replies(world, nights):
    doc = world.doc("x")
    world.comment(doc, "Reply.", world.comment(doc, "Comment."))
    nights.pull()
    world.comments[doc].clear()
    assert list(nights.pull()) == [doc]


def test_moves_keep_old_times_and_are_seen(world, nights):
    outside = world.add("Outside", FOLDER, None)
    coming, going, crossing = world.doc("a", outside), world.doc("b"), world.doc("c")
    nights.pull(days=30)
    world.move(coming, world.specs)
    world.move(going, outside)
    world.move(crossing, world.drive)
    assert {name: page.container for name, page in nights.pull().items()} == {coming: "Team/Specs", crossing: "Company"}


def test_lost_access_and_an_empty_listing_delete_nothing(world, nights):
    world.doc("a")
    world.doc("b", world.drive)
    before = nights.pull()
    world.hidden.add(world.team)
    assert nights.pull(days=8) == before
    assert "not shared" in nights.report.failures[world.team]
    world.hidden.add(world.drive)
    with pytest.raises(SourceError, match="none of its folders"):
        nights.pull()
    world.hidden.clear()
    for listing in ({"files": []}, {"files": [world.files[world.specs]], "incompleteSearch": True}):
        world.fault = lambda request, listing=listing: request.path.endswith("/files") and listing
        assert nights.pull(days=8) == before


def test_a_file_that_a_listing_misses_is_asked_for_before_it_is_deleted(world, nights_of):
    world.doc("a")
    nights = nights_of([world.team])
    before = nights.pull()
    world.fault = lambda request: request.path.endswith("/files") and {"files": [world.files[world.specs]]}
    assert nights.pull() == before


def test_a_mass_deletion_stops_and_asks(world, nights):
    docs = [world.doc("x", world.specs) for _ in range(22)]
    nights.pull()
    world.hidden.update(docs)
    with pytest.raises(SourceError, match="22 records are no longer listed"):
        nights.pull()
    assert len(nights.records()) == 22


def test_what_turns_restricted_is_erased_and_comes_back_when_opened(world, nights, nights_of):
    inner = world.add("Inner", FOLDER, world.specs)
    deep, barred, kept = world.doc("Deep.", inner), world.doc("Barred."), world.doc("Kept.")
    world.comment(deep, "Said.")
    before = nights.pull()
    world.files[world.specs]["inheritedPermissionsDisabled"] = True
    assert deep in nights_of([world.specs]).pull()

    world.files[barred]["capabilities"] = {"canDownload": False}
    world.hidden |= {inner, deep}
    assert list(nights.pull()) == [kept]
    assert (nights.report.erased, nights.records(deleted=True)) == (3, {})

    world.hidden.clear()
    del world.files[world.specs]["inheritedPermissionsDisabled"], world.files[barred]["capabilities"]
    assert nights.pull() == before


def test_a_folder_that_is_no_longer_configured_is_left_alone(world, nights, nights_of):
    world.doc("a")
    world.doc("b", world.drive)
    before = nights.pull()
    narrower = nights_of([world.team]).home
    (nights.home.path / "nightwiki.toml").write_text((narrower.path / "nightwiki.toml").read_text())
    nights.home = nights.home.open(nights.home.path)
    assert nights.pull(days=8) == before
