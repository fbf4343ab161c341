import shutil

import pytest

from nightwiki.home import Home
from nightwiki.ledger import migrations, schema
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.ledger.marks import get_mark
from tests.interfaces.calling import call
from tests.scripted import conflicts_of, facts_of, record, run_night
from tests.wiki_repo.team import RECORDS, files, publish

NEXT_FORMAT = """
from alembic import op
revision, down_revision = "9000", "{}"
def upgrade():
    op.execute("INSERT INTO marks VALUES ('upgraded', 'yes')")
    {}
"""


def known(home):
    return facts_of(home), conflicts_of(home), call(home.path, "search", "permit", "--json").json


def add_format(folder, monkeypatch, more="pass"):
    """As if a later nightwiki were installed."""
    shutil.copytree(migrations.FOLDER, folder)
    last = max(path.name[:4] for path in folder.glob("versions/[0-9]*.py"))
    (folder / "versions" / "9000_next.py").write_text(NEXT_FORMAT.format(last, more))
    monkeypatch.setattr(migrations, "FOLDER", folder)


@pytest.mark.both_databases
def test_a_backup_restores_into_a_new_home_which_carries_on(make_home, tmp_path):
    old, new, file = make_home(), make_home(), tmp_path / "saved.db"
    publish(old, *RECORDS)
    with old.ledger.write() as connection:
        covered = last_sequence(connection)
        connection.execute(schema.changes.delete().where(schema.changes.c.sequence == covered))  # as erasing does
    assert call(old.path, "backup", file).status == 0
    assert file.stat().st_mode & 0o077 == 0
    assert call(new.path, "restore", file).status == 0
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == [file.name]
    assert known(new) == known(old)

    for home in (old, new):
        publish(home, record("m9", "Glaze / finish is matt", 300))
    assert files(new) == files(old)
    with new.ledger.read() as connection:
        assert [change.fact.statement for change in changes_after(connection, covered)] == ["finish: matt"]


def test_nothing_is_overwritten_and_only_a_ledger_is_restored(home, tmp_path):
    file, other = tmp_path / "saved.db", tmp_path / "notes.txt"
    other.write_text("not a database" * 100)
    assert call(home.path, "backup", file).status == 0
    run_night(home, RECORDS)
    before = facts_of(home)
    for words, said in [
        (("backup", file), "overwrites nothing"),
        (("restore", file), "already holds a ledger"),
        (("restore", other), "is not a backup"),
        (("restore", home.path / "ledger.db"), "NIGHTWIKI_DATABASE_URL"),
    ]:
        called = call(home.path, *words)
        assert (called.status, said in " ".join(called.err.split())) == (2, True), called.err
    assert facts_of(home) == before


def test_a_home_moves_to_postgres_and_is_never_opened_on_the_wrong_side(make_home, new_url):
    home = make_home(NIGHTWIKI_DATABASE_URL="")
    run_night(home, RECORDS)
    before, file = (facts_of(home), conflicts_of(home)), home.path / "ledger.db"
    (home.path / ".env").write_text(f"NIGHTWIKI_DATABASE_URL={new_url(bare=True)}\n")
    assert "nightwiki restore" in call(home.path, "run").err
    assert "Another process" in call(home.path, "restore", file).err

    home.ledger.engine.dispose()
    assert call(home.path, "restore", file).status == 0
    moved = Home.open(home.path)
    assert (facts_of(moved), conflicts_of(moved)) == before
    assert "permit" in call(home.path, "search", "permit").out

    (home.path / "ledger.db.moved").rename(file)  # as if it was killed before the last step
    assert call(home.path, "restore", file).status == 0
    (home.path / ".env").write_text("")
    assert "was moved to PostgreSQL" in call(home.path, "run").err


@pytest.mark.both_databases
def test_an_upgrade_is_whole_or_not_at_all_and_takes_older_backups(make_home, tmp_path, monkeypatch):
    home, fresh, file = make_home(), make_home(), tmp_path / "saved.db"
    run_night(home, RECORDS)
    call(home.path, "backup", file)
    saved, before = file.read_bytes(), facts_of(home)
    with monkeypatch.context() as broken:
        add_format(tmp_path / "broken", broken, "op.execute('DROP TABLE facts'); op.execute('nonsense')")
        assert call(home.path, "status").status == 1
    assert facts_of(Home.open(home.path)) == before

    add_format(tmp_path / "next", monkeypatch)
    assert call(fresh.path, "restore", file).status == 0
    for upgraded in (Home.open(home.path), fresh):
        with upgraded.ledger.read() as connection:
            assert get_mark(connection, "upgraded") == "yes"
        assert facts_of(upgraded) == before
    assert file.read_bytes() == saved
