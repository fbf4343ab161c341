from datetime import date

import pytest

from nightwiki.rulings import forgetting
from tests.interfaces.calling import call
from tests.rulings.kiln import conflict_on, id_of
from tests.scripted import ScriptedReader, facts_of
from tests.wiki_repo.team import KILN, NIGHT, RECORDS, git, publish, read
from wiki_repo.archive import archive_digest
from wiki_repo.publishing import publish_wiki


def done(home, *words):
    called = call(home.path, *words)
    assert called.status == 0, called.err
    return called.out


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr(forgetting.forget, "__defaults__", (lambda *_: ScriptedReader(),))


def test_a_ruling_reaches_the_wiki_and_verifies(home):
    publish(home, *RECORDS)
    heat, launch = conflict_on(home, "heat").id, id_of(home, "launch")
    assert f"{heat} is closed" in done(home, "resolve", heat, "--side", "1", "--by", "Noor")
    assert "Kiln spec still says" in done(home, "correct", launch, "20", "April", "--by", "Noor")
    assert "“launch: 20 Apr 2026” — Noor, command line" in read(home, KILN)
    done(home, "correct", id_of(home, "fuel"), "--wrong", "--by", "Noor")
    assert "**Correction R3** by Noor" in read(home, "notes/projects/kiln.md")
    done(home, "verify")
    assert "Corrections: 2 answered, 1 called wrong" in done(home, "status")
    assert "Noor, command line" in done(home, "why", heat).split("Corrections")[1]
    done(home, "undo", "r2", "--by", "Bo")
    assert "undone by Bo" in done(home, "undo")
    assert "20 Apr" not in read(home, KILN)
    assert call(home.path, "resolve", heat, "--dismiss", "--side", "1").status == 2


def test_forget_asks_first_clears_digests_and_purges_only_when_told(make_home, tmp_path, scripted):
    remote = tmp_path / "remote.git"
    git(tmp_path, "init", "--bare", "--initial-branch=main", "remote.git")
    home = make_home(f'[wiki]\nremote = "{remote}"')
    publish(home, *RECORDS)
    lines = "# Monday\n\n- It is [blue](https://slack.example.com/m6)\n- It is [gas](https://slack.example.com/m61)\n"
    digest = archive_digest(home, date(2026, 3, 21), lines)

    def in_history(folder):
        return "colour is blue" in git(folder, "log", "--all", "-p")

    before = facts_of(home)
    asked = call(home.path, "forget", "m6")
    assert (asked.status, facts_of(home)) == (2, before)
    assert "erases 1 record" in asked.out

    assert "Git history is unchanged" in done(home, "forget", "m6", "--yes")
    assert read(home, digest) == "# Monday\n\n- It is [gas](https://slack.example.com/m61)\n"
    assert "blue" not in done(home, "search", "glaze colour blue")
    assert in_history(home.wiki)
    assert in_history(remote)

    git(home.wiki, "tag", "old")
    assert "refs/tags/old" in call(home.path, "forget", "--purge-history", "--yes").err
    git(home.wiki, "tag", "-d", "old")
    done(home, "forget", "--purge-history", "--yes")
    assert not in_history(remote)
    blobs = git(home.wiki, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)").split()
    assert blobs.count("commit") == 1
    assert publish_wiki(home, NIGHT).commit is None
    done(home, "verify")
