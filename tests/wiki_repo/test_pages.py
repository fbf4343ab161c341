import re

from tests.scripted import deletion, record
from tests.wiki_repo.team import GLAZE, KILN, OMAR, RECORDS, files, publish, read, section
from wiki_repo.verification import verify_wiki


def test_a_knowledge_page(published):
    text = read(published, KILN)
    assert re.findall(r"^## (.+)", text, re.MULTILINE) == [
        *("Disputed", "Sources that are out of date", "Current facts", "What changed", "Owners", "Open work"),
        "Related pages",
    ]
    assert "heat: 900" in section(text, "Disputed") and "heat" not in section(text, "Current facts")
    assert "Kiln spec still says 3 Apr 2026" in section(text, "Sources that are out of date")
    assert "was 3 Apr 2026" in section(text, "What changed")
    assert "“Kiln / fuel is gas” — Ada Byrne, [#kiln](https://slack.example.com/m5), 8 Mar 2026" in text
    assert "(../people/omar-haddad.md)" in section(text, "Owners")


def test_a_person_has_what_they_own_and_their_open_work(published):
    text = read(published, OMAR)
    assert "[Kiln](../projects/kiln.md)" in section(text, "Responsibilities")
    assert "the permit" in section(text, "Open work")

    publish(published, record("m7", "Kiln / the permit is unblocked", 200))
    assert "the permit" not in read(published, OMAR) + read(published, KILN)
    assert "**Closed**" in read(published, "notes/projects/kiln.md")

    done = publish(published, record("m8", "Kiln / owner is now Ada Byrne", 230))
    assert done.removed == [OMAR]
    assert verify_wiki(published) == []


def test_a_withdrawn_fact_is_only_in_the_notes(published):
    publish(published, deletion(RECORDS[-1], 200))
    assert "blue" not in read(published, GLAZE)
    assert "**Withdrawn**" in read(published, "notes/projects/glaze.md")
    assert "Glaze" not in read(published, "index.md")


def test_pages_that_share_a_channel_or_a_name_link_both_ways(published):
    publish(
        published,
        record("m7", "Clay / source is local", 200),
        record("m8", "Glaze / base is Clay", 230, container="#glaze"),
    )
    assert "(clay.md)" in read(published, KILN)
    assert "[Glaze](glaze.md), [Kiln](kiln.md)" in read(published, "knowledge/projects/clay.md")


def test_a_part_of_a_subject_keeps_its_name(published):
    publish(published, record("m7", "Kiln door / metal is steel", 200))
    assert re.search(r"- metal: steel\S+ · Kiln door ", read(published, KILN))


def test_a_dispute_with_many_sides_stays_short(home):
    publish(home, *(record(f"m{n}", f"Kiln / heat is {n + 901}", n * 30, author=f"Potter {n}") for n in range(9)))
    disputed = section(read(home, KILN), "Disputed")
    assert disputed.count("\n- ") == 6 and "`nightwiki why C1` shows 3 more." in disputed


def test_a_statement_in_the_first_person_names_its_speaker(home):
    publish(home, record("m1", "Kiln / the key I keep is brass"), record("m2", "Kiln / fuel is gas", 30))
    assert re.findall(r"(\w+)\S+ · said by Ada Byrne", read(home, KILN)) == ["brass"]


def test_dates_are_in_the_teams_zone(make_home):
    home = make_home('timezone = "Pacific/Auckland"')
    publish(home, record("m1", "Kiln / fuel is gas", 8))
    assert "3 Mar 2026" in read(home, KILN) and "updated: 2026-03-03" in read(home, KILN)


def test_repeated_and_recent_facts_come_first(home):
    said = [("fuel", 0), ("door", 30), ("fuel", 60), ("shelf", 90)]
    publish(home, *(record(f"m{hours}", f"Kiln / {what} is plain", hours) for what, hours in said))
    assert re.findall(r"\n- (\w+)", section(read(home, KILN), "Current facts")) == ["fuel", "shelf", "door"]


def test_pages_stay_short_and_notes_keep_everything(home):
    many = [record(f"m{n}", f"Kiln / part {n} is {n + 1 if n % 2 else 'plain'}", n * 30) for n in range(170)]
    subjects = [record(f"s{n}", f"Oven {n} / fuel is gas", n * 30, container="#ovens") for n in range(30)]
    publish(home, *many, *subjects)
    text = read(home, KILN)
    assert len(text.splitlines()) < 140 and "120 more in [the notes]" in text and "### #kiln" in text
    notes = read(home, "notes/projects/kiln.md") + read(home, "notes/projects/kiln/2.md")
    assert len(re.findall(r"^## F\d+", notes, re.MULTILINE)) == 170
    assert read(home, "index.md").count("\n- ") == 26
    assert read(home, "knowledge/projects/index.md").count("\n- ") == 31
    assert verify_wiki(home) == []


def test_the_same_pages_in_one_night_or_in_many(make_home):
    records = [
        *RECORDS,
        record("m7", "Kiln / owner is now Ada Byrne", 200),
        record("m8", "Clay / source is local", 230),
    ]
    nightly, at_once = make_home(), make_home()
    for each in records:
        publish(nightly, each)
    publish(at_once, *records)

    def without_ids(home):
        return {
            path: re.sub(rb"\b[FC]\d+\b|checksum.*", b"", text)
            for path, text in files(home).items()
            if "notes/" not in path
        }

    assert without_ids(nightly) == without_ids(at_once)
