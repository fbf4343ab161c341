import re
import shutil

import pytest

from nightwiki import rulings
from nightwiki.ledger.corrections import all_corrections
from nightwiki.ledger.versions import all_latest
from tests.rulings.kiln import about, by, state
from tests.scripted import record
from tests.wiki_repo.team import KILN, RECORDS, append, edit, git, publish, read
from wiki_repo.collecting import collect_edits
from wiki_repo.pages.revisions import KEPT, revised
from wiki_repo.verification import verify_wiki

PAGE = """---
generator: nightwiki
---

# Kiln

## Current facts

- Launch is on 3 April[^aaaa] · #kiln <!-- F1 -->
- The fee is 2%[^bbbb] <!-- F2 -->
- 3 Mar 2026 · We fire with gas[^cccc] <!-- F3 -->
- Shelves are square[^dddd] <!-- F4 -->

[^aaaa]: “launch is on 3 April” — Ada, #kiln, 2 Mar 2026 <!-- slack||m1 -->"""
FEE = "- The fee is 2%[^bbbb] <!-- F2 -->\n"


@pytest.mark.parametrize(
    ("after", "facts", "notes"),
    [
        (PAGE.replace("2%", "3%"), {"F2": "The fee is 3%"}, []),
        (PAGE.replace("with gas", "with wood"), {"F3": "We fire with wood"}, []),
        (PAGE.replace(FEE, "- The fee is 3%\n"), {"F2": "The fee is 3%"}, []),
        (PAGE.replace(FEE, ""), {"F2": None}, []),
        (PAGE.replace("The fee is 2%", "~~The fee is 2%~~"), {"F2": None}, []),
        (PAGE.replace(FEE, f"{FEE}- Mind the step\n"), {}, ["- Mind the step"]),
        (PAGE.replace("F2 -->", "F2 --> says who?"), {}, [f"- The fee is 2% says who? {KEPT}"]),
        (PAGE.replace("Current facts", "Current facts, mostly"), {}, [f"## Current facts, mostly {KEPT}"]),
        (PAGE.replace("\n- ", "\n* ").replace(" is on ", "\n  is on "), {}, []),
        (PAGE.replace(FEE, "").replace("- Launch", f"{FEE}- Launch"), {}, []),
        (re.sub(r"- .*F[123] -->\n", "", PAGE), {}, []),
        (re.sub(r" <!-- F\d -->", "", PAGE), {}, []),
    ],
)
def test_what_a_change_to_generated_text_means(after, facts, notes):
    found = revised(PAGE, after)
    assert ({each.fact: each.after for each in found.facts}, found.notes) == (facts, notes)


@pytest.mark.parametrize(
    ("said", "before", "after", "value"),
    [
        ("launch is 3 April 2026", "Launch is on 3 Apr 2026", "We launch on 9 May, at last", "2026-05-09"),
        ("launch is 3 April 2026", "Lanch is on 3 Apr 2026", "Launch is on 3 Apr 2026", "2026-04-03"),
        ("owner is Ada Byrne", "Ada Byrne owns it", "Bo Lind owns it", "Bo Lind"),
        ("fuel is gas", "We fire with gas now", "We fire with dry wood now", "dry wood"),
        ("fuel is gas", "We fire with gas", "Nothing is fired", "Nothing is fired"),
    ],
)
def test_the_answer_in_a_changed_statement(home, said, before, after, value):
    publish(home, record("m", f"Kiln / {said}"))
    (fact,) = [change.fact for change in rulings.reword(home, "F1", before, after, by()).changes] or about(
        home, "launch"
    )
    assert (fact.value, fact.statement, fact.citations[0].quote) == (value, after, after)


@pytest.fixture
def wiki(home):
    publish(home, *RECORDS)
    return home


def night(home, *records):
    collect_edits(home)
    publish(home, *records)
    assert verify_wiki(home) == []


def corrections(home):
    with home.ledger.read() as connection:
        return [(each.kind, each.author, each.words) for each in all_corrections(connection)]


def notes(home):
    with home.ledger.read() as connection:
        return {each.id: each.text for each in all_latest(connection) if each.source == "wiki" and not each.deleted}


def remove_line(file, words):
    edit(file, next(line for line in file.read_text().splitlines(keepends=True) if words in line), "")


def test_a_pushed_edit_is_a_correction_by_its_author_and_an_undone_one_stays_undone(make_home, tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch=main", "remote.git")
    home = make_home(f'[wiki]\nremote = "{tmp_path / "remote.git"}"')
    publish(home, *RECORDS)
    owner = about(home, "owner")[0].id
    git(tmp_path, "clone", "remote.git", "clone")
    clone = tmp_path / "clone"
    edit(clone / KILN, "fuel: gas", "fuel: wood")
    remove_line(clone / KILN, "owner: Omar")
    append(clone / KILN, "Kiln / door is red\n")
    git(clone, "commit", "-am", "Mend")
    git(clone, "push")
    night(home)
    assert corrections(home) == [("answer", "Ada", "fuel: wood"), ("retract", "Ada", f"{owner} is wrong")]
    assert (state(home, "fuel"), state(home, "owner")) == ((["wood"], []), ([], []))
    (door,) = about(home, "door")[0].citations
    assert (door.source, door.id, door.author) == ("wiki", KILN, "Ada Byrne")
    assert notes(home) == {KILN: "Kiln / door is red"}
    git(clone, "pull")
    assert "“fuel: wood” — Ada, wiki" in (clone / KILN).read_text()
    rulings.undo(home, "R1", by())
    night(home)
    assert state(home, "fuel") == (["gas"], [])


def test_what_cannot_be_a_correction_stays_on_the_page_and_our_words_are_not_read(wiki):
    edit(wiki.wiki / KILN, "launch: 17 Apr 2026", "launch: when it is dry")
    edit(wiki.wiki / KILN, "## Current facts\n", "## Current facts\n\nKiln / lid is flat\n")
    (wiki.wiki / "copy.md").write_text(read(wiki, KILN))
    (wiki.wiki / "mine.md").write_text("# Tools\n\nWheel / speed is slow\n\n- Kiln / a is b[^12ab] <!-- F1 -->\n")
    night(wiki)
    night(wiki)
    assert corrections(wiki) == []
    assert "launch: when it is dry" in read(wiki, KILN).split("## Team notes")[1]
    assert notes(wiki) == {KILN: "Kiln / lid is flat", "mine.md": "# Tools\n\nWheel / speed is slow"}
    assert (state(wiki, "lid"), state(wiki, "speed")) == ((["flat"], []), (["slow"], []))
    (wiki.wiki / "mine.md").unlink()
    night(wiki)
    assert state(wiki, "speed") == ([], [])


def test_a_deleted_or_emptied_page_and_a_reverted_edit_retract_nothing(wiki):
    remove_line(wiki.wiki / KILN, "fuel: gas")
    git(wiki.wiki, "commit", "-am", "Oops")
    git(wiki.wiki, "revert", "--no-edit", "HEAD")
    night(wiki)
    before = read(wiki, KILN)
    (wiki.wiki / KILN).write_text(before.split("# Kiln")[0])
    shutil.rmtree(wiki.wiki / "knowledge/people")
    shutil.rmtree(wiki.wiki / "notes")
    git(wiki.wiki, "commit", "-am", "Clear up")
    night(wiki)
    assert (corrections(wiki), read(wiki, KILN)) == ([], before)


def test_saving_an_old_copy_retracts_nothing_that_it_did_not_show(wiki):
    old = read(wiki, KILN)
    night(wiki, record("n1", "Kiln / lid is flat", 200), record("n2", "Kiln / fuel is now coal", 200))
    (wiki.wiki / KILN).write_text(old)
    remove_line(wiki.wiki / KILN, "fuel: gas")
    night(wiki)
    assert (corrections(wiki), state(wiki, "lid"), state(wiki, "fuel")) == ([], (["flat"], []), (["coal"], []))
