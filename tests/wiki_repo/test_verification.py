import pytest
import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.work import acknowledge, backlog
from tests.scripted import record, run_night
from tests.wiki_repo.team import GLAZE, KILN, NIGHT, append, edit, files, git, publish
from wiki_repo.checks import MANY_QUOTES, check_pages
from wiki_repo.publishing import UnverifiedError, commit_staged, stage_wiki, verify_staged
from wiki_repo.staging import staging_folder
from wiki_repo.verification import verify_wiki

TOKEN = "ghp_" + "a1" * 18
DAMAGE = [
    ("“Kiln / fuel is gas”", "“Kiln / fuel is oil”", "quote"),
    ("slack||m5", "slack||m1", "quote"),
    ("slack||m5", "slack||nowhere", "quote"),
    (" <!-- slack||m5 -->", "", "quote"),
    ("../../index.md", "../../gone.md", "link"),
    ("../../index.md", "../../../nightwiki.toml", "link"),
    ("https://slack.example.com/m5", "ftp://slack.example.com/m5", "link"),
    ("## Current facts\n", "## Current facts\n- fuel: oil\n", "citation"),
    ("fuel: gas[^", "fuel: gas[^x", "citation"),
    ("fuel: gas", f"fuel: {TOKEN}", "secret"),
]


def test_each_check_can_fail_on_disk(published):
    file = published.wiki / KILN
    sound = file.read_bytes()
    assert verify_wiki(published) == []
    for old, new, check in DAMAGE:
        edit(file, old, new)
        assert {(fault.path, fault.check) for fault in verify_wiki(published)} == {(KILN, check), (KILN, "edited")}
        file.write_bytes(sound)


def test_what_does_not_verify_is_not_committed(published):
    before, head = files(published), git(published.wiki, "rev-parse", "HEAD")
    run_night(published, [record("m7", "Kiln / door is steel", 210)])
    for old, new, check in DAMAGE:
        stage_wiki(published, NIGHT)
        edit(staging_folder(published) / KILN, old, new)
        assert check in {fault.check for fault in verify_staged(published)}
        with pytest.raises(UnverifiedError, match=KILN) as refusal:
            commit_staged(published, NIGHT)
        assert TOKEN not in str(refusal.value)
    assert (files(published), git(published.wiki, "rev-parse", "HEAD")) == (before, head)
    with published.ledger.read() as connection:
        assert backlog(connection)["page"] == 1


def test_quotes_are_checked_against_the_records(published):
    with published.ledger.write() as connection:
        content = schema.versions.c.content
        connection.execute(schema.versions.update().values(content=sa.func.replace(content, "blue", "red")))
    assert {(f.path, f.check) for f in verify_wiki(published)} == {
        (GLAZE, "quote"),
        ("notes/projects/glaze.md", "quote"),
    }


def test_a_missing_page(published):
    (published.wiki / GLAZE).unlink()
    assert f"{GLAZE}: the page is missing" in map(str, verify_wiki(published))


def test_a_fact_that_never_reached_its_page(published):
    run_night(published, [record("m7", "Clay / source is local", 210)])
    assert verify_wiki(published) == []
    with published.ledger.write() as connection:
        acknowledge(connection, "page", ["subject:Clay"])
    assert [str(fault) for fault in verify_wiki(published)] == [
        "notes/projects/clay.md: lacks F7, which the ledger has"
    ]


def test_a_secret_in_team_notes_is_not_committed(published):
    append(published.wiki / KILN, f"Use {TOKEN}\n")
    with pytest.raises(UnverifiedError, match=rf"{KILN}:\d+: holds a secret"):
        publish(published)
    assert TOKEN not in git(published.wiki, "log", "-p")


def test_odd_source_text_verifies(home):
    value = "<b>[a](b)</b> `x` \\ “y” — z <!-- c --> [^1] [[p]] @here https://a.example/?token=abcdef123456 *!"
    publish(home, record("m--1 >", f"Kiln_ [x] / fuel is {value}", author="[Ada](x)", container="a](b)"))
    assert "@here" in (home.wiki / "knowledge/projects/kiln-x.md").read_text(encoding="utf-8")
    assert verify_wiki(home) == []


def test_one_false_quote_is_found_among_many_of_one_record(home):
    lines = [f"Shelf {number} holds the blue glaze." for number in range(MANY_QUOTES + 20)]
    source = record("stock", "\n".join(lines), kind="page")
    run_night(home, [source])
    quotes = [*lines, "elf 3 holds", "Shelf 7 holds the green glaze."]
    text = "\n".join(f"[^n{n}]: “{quote}” — someone <!-- {source.key} -->" for n, quote in enumerate(quotes))
    with home.ledger.read() as connection:
        faults = check_pages(connection, [("stock.md", text)], lambda _: True)
    assert [(fault.check, fault.line) for fault in faults] == [("quote", len(quotes))]
