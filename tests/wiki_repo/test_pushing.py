import shutil
import socket

import pytest

from tests.scripted import record
from tests.wiki_repo.team import GLAZE, KILN, NIGHT, RECORDS, append, edit, files, git, publish, read
from wiki_repo.archive import archive_digest
from wiki_repo.git.remote import Remote
from wiki_repo.publishing import Published
from wiki_repo.verification import verify_wiki

NEWS = record("m7", "Kiln / door is steel", 210)


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def home(make_home, remote):
    return make_home('[wiki]\nremote = "../remote.git"')


@pytest.fixture
def clone(published, remote, tmp_path):
    git(tmp_path, "clone", "--quiet", remote, "clone")
    return tmp_path / "clone"


def push(clone):
    git(clone, "add", ".")
    git(clone, "commit", "-m", "By hand")
    git(clone, "push", "--quiet", "origin", "HEAD")
    return git(clone, "rev-parse", "HEAD")


def test_a_remote_that_moved_is_merged(published, remote, clone):
    (clone / "plan.md").write_text("Mine.\n")
    append(clone / KILN, "From afar.\n")
    edit(clone / KILN, "fuel: gas", "fuel: wood")
    edit(clone / GLAZE, "colour: blue", "colour: red")
    theirs = push(clone)
    append(published.wiki / KILN, "From here.\n")
    done = publish(published, NEWS)
    assert (done.push_error, done.edited) == (None, [GLAZE, KILN])
    assert git(remote, "rev-parse", "main") == done.commit and theirs in git(remote, "rev-list", "main")
    assert read(published, KILN).endswith("From here.\nFrom afar.\n") and "steel" in read(published, KILN)
    assert read(published, "plan.md") == "Mine.\n"
    assert verify_wiki(published) == [] and git(published.wiki, "status", "--porcelain") == ""


def test_a_remote_that_moves_during_the_push(published, remote, clone, monkeypatch):
    original, raced = Remote.push, []

    def late(self, branch):
        if not raced:
            (clone / "plan.md").write_text("Mine.\n")
            raced.append(push(clone))
        original(self, branch)

    monkeypatch.setattr(Remote, "push", late)
    assert publish(published, NEWS).push_error is None
    assert raced[0] in git(remote, "rev-list", "main") and "steel" in git(remote, "show", f"main:{KILN}")


def test_two_versions_of_a_persons_file_are_left_to_them(published, remote, clone):
    (clone / "plan.md").write_text("Theirs.\n")
    theirs = push(clone)
    (published.wiki / "plan.md").write_text("Mine.\n")
    assert "plan.md" in publish(published, NEWS).push_error
    git(published.wiki, "add", "plan.md")
    git(published.wiki, "commit", "-m", "Plan")
    assert "plan.md was changed both here and on the remote" in publish(published).push_error
    assert read(published, "plan.md") == "Mine.\n" and git(remote, "rev-parse", "main") == theirs


def test_an_unreachable_remote_is_reported_and_retried(home, remote):
    away = remote.rename(remote.with_name("away"))
    done = publish(home, *RECORDS)
    assert done.commit and "was not pushed" in done.push_error
    away.rename(remote)
    assert publish(home) == Published() and git(remote, "rev-parse", "main") == done.commit
    remote.rename(away)
    assert publish(home) == Published()


def test_a_deleted_folder_comes_back_from_the_remote(published, remote):
    append(published.wiki / KILN, "Ours.\n")
    publish(published)
    archive_digest(published, NIGHT, "# One")
    before, head = files(published), git(remote, "rev-parse", "main")
    shutil.rmtree(published.wiki)
    assert publish(published).push_error is None
    assert files(published) == before and head in git(remote, "rev-list", "main")


def test_a_remote_with_its_own_branch_and_files(home, remote, tmp_path):
    git(remote, "symbolic-ref", "HEAD", "refs/heads/trunk")
    git(tmp_path, "init", "--quiet", "--initial-branch=trunk", "clone")
    git(tmp_path / "clone", "remote", "add", "origin", remote)
    (tmp_path / "clone" / "index.md").write_text("Welcome.\n")
    push(tmp_path / "clone")
    assert publish(home, *RECORDS).push_error is None
    index = git(remote, "show", "trunk:index.md")
    assert "Kiln" in index and index.endswith("Welcome.")


def test_credentials_are_never_shown_or_stored(make_home):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        home = make_home(f'[wiki]\nremote = "http://robot:open-sesame@127.0.0.1:{unheard.getsockname()[1]}/wiki.git"')
        done = publish(home)
    assert "127.0.0.1" in done.push_error and "sesame" not in done.push_error + repr(home)
    assert not [path for path in home.wiki.rglob("*") if path.is_file() and b"sesame" in path.read_bytes()]


def test_a_password_that_git_misreads_is_not_shown():
    remote = Remote(None, "https://robot:open/sesame@git.example/wiki.git")
    said = remote.redact("unable to access 'https://robot:open/sesame@git.example/wiki.git': bad port 'open'")
    assert said == "unable to access 'https://git.example/wiki.git': bad port '…'"
