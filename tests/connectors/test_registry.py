from datetime import UTC, datetime

import pytest

from connectors.registry import BUILT_IN, configured_sources, known_sources, open_source
from connectors.source import SourceError
from connectors.syncing import sync
from nightwiki.errors import UsageError
from tests.assets.notes import install_example, table, write_note


def test_only_sources_with_a_table_are_configured(make_home):
    settings = make_home("[figma]\n[slack]\n[sources.forum]\n").settings
    assert configured_sources(settings) == ["slack", "figma", "forum"]
    assert known_sources(settings) == [*BUILT_IN, "forum"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_source_names_the_secret_that_it_lacks(make_home, name):
    home = make_home(f"[{name}]\n" + ('url = "http://127.0.0.1:1"' if name == "jira" else ""))
    with pytest.raises(SourceError, match=r"_(TOKEN|CREDENTIALS)"):
        open_source(home, name)


@pytest.mark.parametrize(("name", "message"), [("slack", "built in"), ('"my forum"', "lower-case")])
def test_a_wrong_name_is_refused(make_home, name, message):
    with pytest.raises(UsageError, match=message):
        configured_sources(make_home(f"[sources.{name}]\n").settings)


def test_a_source_that_is_not_installed_says_so(make_home):
    with pytest.raises(SourceError, match="no installed package"):
        open_source(make_home("[sources.forum]\n"), "forum")


def test_a_source_must_go_by_its_registered_name(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch, also="memos = nightwiki_notes:open_source")
    with pytest.raises(SourceError, match="calls itself 'notes'"):
        open_source(make_home(table(notes).replace("sources.notes", "sources.memos")), "memos")


def test_the_worked_example_reads_edits_failures_and_deletions(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch)
    home = make_home(table(notes))
    assert "notes" in known_sources(make_home().settings)
    source = open_source(home, "notes")
    assert [finding.ok for finding in source.check()] == [True]
    for name in ("a", "b"):
        write_note(notes, name, "first", datetime(2026, 3, 1, tzinfo=UTC))
    assert sync(home, source, now=datetime(2026, 3, 2, tzinfo=UTC)).counts.new == 2

    write_note(notes, "a", "second", datetime(2026, 3, 3, tzinfo=UTC))
    (notes / "b.txt").unlink()
    (notes / "c.txt").write_bytes(b"\xff")
    report = sync(home, source, now=datetime(2026, 3, 4, tzinfo=UTC))
    assert (report.counts.edited, report.deleted, list(report.failures)) == (1, 1, ["c.txt"])
