import os
import shutil
from datetime import date

import pytest

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.erasing import erase_records
from nightwiki.ledger.facts import last_sequence
from nightwiki.ledger.work import backlog
from tests.scripted import record, run_night
from tests.wiki_repo.team import GLAZE, KILN, NIGHT, RECORDS, append, edit, files, git, publish, read
from wiki_repo.archive import archive_digest
from wiki_repo.git.program import Git
from wiki_repo.git.repository import Repository
from wiki_repo.publishing import Published, Staged, commit_staged, publish_wiki, stage_wiki, verify_staged
from wiki_repo.verification import verify_wiki

NEWS = record("m7", "Glaze / finish is matte", 210, container="#glaze")


def waiting(home):
    with home.ledger.read() as connection:
        return backlog(connection).get("page", 0)


def test_the_first_publish_makes_a_repository_with_an_index(home):
    assert publish_wiki(home, NIGHT).commit == git(home.wiki, "rev-parse", "main")
    assert "No facts yet" in read(home, "index.md")
    assert verify_wiki(home) == []


def test_a_quiet_night_renders_and_commits_nothing(published):
    assert stage_wiki(published, date(2027, 1, 1)) == Staged()
    assert commit_staged(published, date(2027, 1, 1)) == Published()


def test_three_steps_touch_only_what_waits(published):
    run_night(published, [NEWS])
    assert stage_wiki(Home.open(published.path), NIGHT) == Staged(4, ["index.md", GLAZE, "notes/projects/glaze.md"])
    assert verify_staged(Home.open(published.path)) == []
    assert waiting(published) and "matte" not in read(published, GLAZE)
    commit_staged(Home.open(published.path), NIGHT)
    assert not waiting(published) and "matte" in read(published, GLAZE)
    message = git(published.wiki, "log", "-1", "--format=%B")
    with published.ledger.read() as connection:
        assert message.endswith(f"Ledger-Sequence: {last_sequence(connection)}")
    assert message.startswith("Update glaze: 1 fact added")


def test_work_that_arrives_between_the_steps_is_kept(home):
    run_night(home, RECORDS)
    stage_wiki(home, NIGHT)
    run_night(home, [NEWS])
    commit_staged(home, NIGHT)
    assert waiting(home) == 1 and verify_wiki(home) == []
    publish_wiki(home, NIGHT)
    assert "matte" in read(home, GLAZE)


def test_a_changed_setting_renders_everything(published):
    (published.path / "nightwiki.toml").write_text("[wiki]\nwikilinks = true")
    home = Home.open(published.path)
    publish_wiki(home, NIGHT)
    assert "[[knowledge/people/omar-haddad|Omar Haddad]]" in read(home, KILN)
    assert verify_wiki(home) == []
    (home.wiki / "notes/projects/kiln.md").unlink()
    assert (KILN, "link") in {(fault.path, fault.check) for fault in verify_wiki(home)}


@pytest.mark.parametrize("deleted_first", [False, True])
def test_an_erased_record_leaves_every_page(published, deleted_first):
    gone = RECORDS[5]
    if deleted_first:
        publish(published, gone.model_copy(update={"deleted": True, "at": NEWS.at}))
    with published.ledger.write() as connection:
        erase_records(connection, [gone.key], "forgotten")
    publish(published)
    assert not [path for path, text in files(published).items() if b"gas" in text]
    assert verify_wiki(published) == []


def test_the_users_git_has_no_say(home, tmp_path, monkeypatch):
    git(tmp_path, "init", "--quiet")
    hook = tmp_path / "hooks" / "reference-transaction"
    hook.parent.mkdir()
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    (tmp_path / "ignored").write_text("*.md\n")
    (tmp_path / ".gitconfig").write_text(
        f"[core]\nhooksPath = {hook.parent}\nexcludesFile = {tmp_path}/ignored\nautocrlf = true\n"
        "[commit]\ngpgSign = true\n[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = trunk\n"
    )
    variables = {
        "HOME": tmp_path,
        "GIT_DIR": tmp_path / ".git",
        "GIT_INDEX_FILE": tmp_path / "i",
        "GIT_AUTHOR_DATE": "?",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    assert publish(home, *RECORDS).commit == git(home.wiki, "rev-parse", "main")
    assert git(home.wiki, "status", "--porcelain") == ""
    assert git(tmp_path, "rev-list", "--all") == ""


class Killed(BaseException):
    pass


def test_a_kill_at_any_point_loses_nothing(published, tmp_path, monkeypatch):
    append(published.wiki / KILN, "Ours.\n")
    run_night(published, [NEWS, record("m8", "Kiln / owner is now Ada Byrne", 230)])
    published.ledger.engine.dispose()
    steps = []

    def counting(original):
        def step(self, *arguments, **options):
            result = original(self, *arguments, **options)
            if isinstance(self, Repository) or arguments[0] in {"update-index", "update-ref"}:
                steps.append(arguments[0])
                if len(steps) == fatal:
                    raise Killed
            return result

        return step

    for owner, name in ((Git, "raw"), (Repository, "write"), (Repository, "remove")):
        monkeypatch.setattr(owner, name, counting(getattr(owner, name)))
    fatal, undisturbed = 0, Home.open(shutil.copytree(published.path, tmp_path / "undisturbed"))
    publish_wiki(undisturbed, NIGHT)
    points = range(1, len(steps) + 1)
    assert len(points) > 10
    for fatal in points:
        steps.clear()
        home = Home.open(shutil.copytree(published.path, tmp_path / f"killed{fatal}"))
        with pytest.raises(Killed):
            publish_wiki(home, NIGHT)
        assert publish_wiki(home, NIGHT).edited == []
        assert files(home) == files(undisturbed)
        assert git(home.wiki, "status", "--porcelain") == "" and not waiting(home)


def test_stale_locks_are_cleared(published):
    for name in ("index.lock", "HEAD.lock", "refs/heads/main.lock"):
        (published.wiki / ".git" / name).touch()
        os.utime(published.wiki / ".git" / name, (0, 0))
    assert publish(published, NEWS).commit


@pytest.mark.parametrize("lost", [".", ".git", "knowledge"])
def test_what_is_deleted_comes_back(published, lost):
    before = files(published)
    shutil.rmtree(published.wiki / lost)
    publish_wiki(published, NIGHT)
    assert files(published) == before
    assert git(published.wiki, "status", "--porcelain") == ""


def test_a_ledger_restored_from_a_backup_takes_its_pages_back(published, tmp_path):
    before = files(published)
    published.ledger.engine.dispose()
    backup = shutil.copy(published.ledger.path, tmp_path / "backup.db")
    publish(published, NEWS, record("m8", "Clay / source is local", 230))
    published.ledger.engine.dispose()
    shutil.copy(backup, published.ledger.path)
    publish_wiki(published, NIGHT)
    assert files(published) == before


def test_team_notes_stay(published):
    append(published.wiki / GLAZE, "\nAsk the studio first.\n")
    assert publish(published, NEWS).edited == []
    assert read(published, GLAZE).endswith("## Team notes\n\nAsk the studio first.\n")
    assert verify_wiki(published) == []

    with published.ledger.write() as connection:
        erase_records(connection, [RECORDS[-1].key, NEWS.key], "forgotten")
    publish(published)
    assert read(published, GLAZE) == "Ask the studio first.\n"
    assert publish(published) == Published() and verify_wiki(published) == []


def test_notes_saved_by_a_windows_editor_stay(published):
    file = published.wiki / GLAZE
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"caf\xe9\r\n")
    assert publish(published, NEWS).edited == []
    assert file.read_bytes().endswith(b"caf\xe9\n")


@pytest.mark.parametrize("they_commit", [False, True])
def test_an_edit_to_generated_text_is_committed_first_and_reported(published, they_commit):
    edit(published.wiki / KILN, "fuel: gas", "fuel: wood")
    if they_commit:
        git(published.wiki, "commit", "-am", "Wood")
    assert publish(published).edited == [KILN]
    assert "fuel: wood" in git(published.wiki, "show", f"HEAD~:{KILN}")
    assert "“fuel: wood” — " in read(published, KILN)
    assert publish(published) == Published()


def test_peoples_own_files_are_left_alone(published):
    (published.wiki / "plan.md").write_text("Mine.\n")
    git(published.wiki, "add", "plan.md")
    (published.wiki / "knowledge/projects/clay.md").write_text("Also mine.\n")
    shutil.copy(published.wiki / KILN, published.wiki / "knowledge/projects/kiln copy.md")
    assert publish(published) == Published()
    (published.path / "nightwiki.toml").write_text('timezone = "Europe/Lisbon"')
    publish(Home.open(published.path), record("m7", "Clay / source is local", 200))
    assert git(published.wiki, "status", "--porcelain") == 'A  plan.md\n?? "knowledge/projects/kiln copy.md"'
    assert read(published, "knowledge/projects/clay.md").endswith("## Team notes\n\nAlso mine.\n")


def test_no_page_is_written_through_a_symbolic_link(published, tmp_path):
    shutil.rmtree(published.wiki / "notes")
    (tmp_path / "outside").mkdir()
    (published.wiki / "notes").symlink_to(tmp_path / "outside")
    with pytest.raises(NightwikiError, match="symbolic link"):
        publish(published, NEWS)
    assert not list((tmp_path / "outside").iterdir())


def test_a_repository_on_no_branch_is_refused(published):
    git(published.wiki, "checkout", "--quiet", "--detach")
    with pytest.raises(NightwikiError, match="on no branch"):
        publish(published, NEWS)


def test_digests_are_archived_once_and_listed(home):
    assert archive_digest(home, NIGHT, "# One") == "digests/2026-03-20.md"
    head = git(home.wiki, "rev-parse", "HEAD")
    assert archive_digest(home, NIGHT, "# One\n") == "digests/2026-03-20.md"
    assert git(home.wiki, "rev-parse", "HEAD") == head
    assert archive_digest(home, NIGHT, "# Two") == "digests/2026-03-20-2.md"
    assert "(digests/2026-03-20-2.md)\n- [2026-03-20](digests/2026-03-20.md)" in read(home, "index.md")
    for day in range(21, 25):
        archive_digest(home, date(2026, 3, day), "# More")
    assert "(2026-03-20.md)" in read(home, "digests/index.md")
    assert git(home.wiki, "status", "--porcelain") == ""
    assert verify_wiki(home) == [] and stage_wiki(home, NIGHT) == Staged()


def test_a_digest_between_the_steps_stays_listed(published):
    run_night(published, [NEWS])
    stage_wiki(published, NIGHT)
    path = archive_digest(published, NIGHT, "# One")
    commit_staged(published, NIGHT)
    assert path in read(published, "index.md") and "matte" in read(published, GLAZE)
