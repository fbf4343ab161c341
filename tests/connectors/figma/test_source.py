from datetime import timedelta

import pytest
from pydantic import ValidationError

from connectors.figma.source import open_source
from connectors.retrying import RetryPolicy
from connectors.source import SourceError
from connectors.syncing import sync
from nightwiki.config.figma import FigmaSettings
from nightwiki.ledger import schema
from nightwiki.ledger.versions import all_latest
from tests.connectors.figma.world import INES, Design, World
from tests.connectors.standin import NO_WAITING, Reply


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def home(world, make_home):
    return world.home(make_home)


def night(world, home, days=1, retry=NO_WAITING):
    return sync(home, open_source(home, retry), now=world.tick(days=days))


def stored(home):
    with home.ledger.read() as connection:
        return {record.text: record for record in all_latest(connection) if not record.deleted}


def is_in_history(home, text):
    with home.ledger.read() as connection:
        return any(text in row.content for row in connection.execute(schema.versions.select()))


def test_a_reply_and_a_named_version(world, home):
    # https://github.com/figma/rest-api-spec/issues/92: the file's name is wrapped in `file`.
    first = world.comment("Loose", "Two steps?")
    reply = world.comment("Loose", "Yes, **two**.", first)
    reply["reactions"] = [{"emoji": ":+1::skin-tone-3:", "user": INES}]
    said = world.now
    version = world.version("Loose", "Final", "One page less")
    world.version("Loose")
    night(world, home)
    records = stored(home)
    assert records["Yes, **two**."].model_dump(exclude_defaults=True) == {
        "source": "figma",
        "id": f"Loose/{reply['id']}",
        "kind": "message",
        "at": said,
        "created": said,
        "author": "Ines Roth",
        "container": "Checkout",
        "parent": f"Loose/{first['id']}",
        "url": f"https://www.figma.com/file/Loose?node-id=12-34#{first['id']}",
        "text": "Yes, **two**.",
        "reactions": {"+1": ("Ines Roth",)},
    }
    assert records["Final\n\nOne page less"].url == f"https://www.figma.com/file/Loose?version-id={version['id']}"
    assert len(records) == 5


def test_only_current_folder_calls_and_no_file_content(world, home):
    # https://github.com/didoo/figma-api/pull/120 and https://github.com/GLips/Figma-Context-MCP/issues/258
    night(world, home)
    assert {request.path for request in world.requests} == {
        *(f"/v2/folders/{folder}/{part}" for folder in "78" for part in ("files", "folders")),
        *(f"/v1/files/{key}/{part}" for key in world.files for part in ("comments", "versions")),
        "/v1/files/Loose/meta",
    }


def test_an_edit_dates_from_the_night_that_finds_it_and_resolving_changes_nothing(world, home):
    comment = world.comment("Loose", "Blue")
    night(world, home)
    comment["message"] = "Green"
    night(world, home)
    assert stored(home)["Green"].at == world.now
    comment["resolved_at"] = world.now.isoformat()
    assert night(world, home).counts.edited == 0
    assert "Green" in stored(home)


def test_a_new_reply_brings_in_a_thread_older_than_the_first_run(world, home):
    first = world.comment("Loose", "Long ago")
    night(world, home, days=200)
    assert stored(home) == {}
    world.comment("Loose", "Still so", first)
    night(world, home)
    assert set(stored(home)) == {"Long ago", "Still so"}


def test_every_page_of_versions_is_read_from_our_own_host(world, home):
    # https://github.com/NangoHQ/integration-templates/pull/511
    labels = {world.version("Loose", f"Round {number}")["label"] for number in range(5)}
    with World() as elsewhere:
        world.link_host = elsewhere.url
        night(world, home)
    assert labels <= set(stored(home))
    assert elsewhere.requests == []


def test_a_redirect_is_not_followed(world, home):
    with World() as elsewhere:
        world.fault = lambda request: Reply({}, 302, {"Location": elsewhere.url + request.path})
        with pytest.raises(SourceError, match="302"):
            night(world, home)
    assert elsewhere.requests == []


def test_the_sweep_finds_an_old_autosave_that_was_named(world, home):
    autosave = world.version("Loose")
    night(world, home, days=30)
    autosave["label"] = "Signed off"
    night(world, home, days=7)
    assert "Signed off" in stored(home)


def test_a_short_rate_limit_is_waited_out_and_a_long_one_defers_the_file(world, home):
    # https://github.com/RedMadRobot/figma-export/issues/263
    asked, waits = {"/v1/files/Filed/comments": "40", "/v1/files/Loose/versions": "200000"}, []
    world.fault = lambda request: request.path in asked and Reply({}, 429, {"Retry-After": asked.pop(request.path)})
    world.version("Loose", "Deferred")
    assert list(night(world, home, retry=RetryPolicy(sleep=waits.append)).failures) == ["Loose"]
    assert (waits, len(stored(home))) == ([40], 2)
    assert night(world, home, days=5).failures == {}
    assert "Deferred" in stored(home)


def test_lost_access_and_empty_listings_delete_nothing(world, home):
    night(world, home)
    before = stored(home)
    world.files["Loose"].comments = []
    del world.files["Filed"]
    night(world, home, days=8)
    world.files.clear()
    with pytest.raises(SourceError, match="cannot open it"):
        night(world, home, days=8)
    assert stored(home) == before


def test_a_file_closed_in_a_readable_folder_is_erased_and_one_moved_away_is_kept(world, home):
    for key in ("Closed", "Moved"):
        world.files[key] = Design(key, "7")
        world.comment(key, f"{key} remark")
    night(world, home)
    del world.files["Closed"]
    world.files["Moved"].folder = None
    assert night(world, home).erased == 1
    assert not is_in_history(home, "Closed remark")
    assert "Moved remark" in stored(home)


def test_many_files_closing_at_once_stop_and_ask(world, home):
    for key in "ABCD":
        world.files[key] = Design(key, "7")
        for _ in range(6):
            world.comment(key, world.fresh_text())
    night(world, home)
    world.files = {key: file for key, file in world.files.items() if len(key) > 1}
    with pytest.raises(SourceError, match="--allow-deletions"):
        night(world, home)
    assert len(stored(home)) == 26


def test_a_malformed_thread_is_reported_and_the_rest_is_read(world, home):
    bad = world.comment("Loose", "No time")
    bad["created_at"] = None
    assert list(night(world, home).failures) == [f"Loose/{bad['id']}"]
    assert len(stored(home)) == 2


def test_a_backfill_keeps_to_its_range(world, home):
    start = world.tick(days=10)
    world.comment("Loose", "Inside")
    end = world.tick(days=1)
    world.version("Loose", "After")
    sync(home, open_source(home, NO_WAITING), now=world.now + timedelta(days=1), backfill=(start, end))
    assert set(stored(home)) == {"Inside"}


def test_doctor_names_the_scope_and_the_file(world, make_home):
    world.lacking = {"file_versions:read"}
    home = world.home(make_home, files=["Nowhere", "Loose"])
    assert [finding.what for finding in open_source(home, NO_WAITING).check() if not finding.ok] == [
        "Figma: https://www.figma.com/file/Nowhere: it is deleted, or the token's owner cannot open it",
        "Figma: versions: the token lacks the scope file_versions:read",
    ]


def test_a_missing_or_expired_token_is_named(world, home, make_home):
    with pytest.raises(SourceError, match="FIGMA_TOKEN is not set"):
        open_source(make_home("[figma]"))
    world.expire_token()
    with pytest.raises(SourceError, match=r"^its token has expired$"):
        night(world, home)


def test_links_become_keys():
    settings = FigmaSettings(
        files=["https://www.figma.com/design/Ab1/Name?node-id=1-2", "figma.com/board/Ab1/branch/Cd2/Name", "Ab1"],
        folders=["https://www.figma.com/files/team/11/project/22/Name"],
    )
    assert (settings.files, settings.folders) == (("Ab1", "Cd2"), ("22",))
    with pytest.raises(ValidationError, match="not a Figma file"):
        FigmaSettings(files=["https://www.figma.com/files/team/11"])
