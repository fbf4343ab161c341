from datetime import date

import pytest

from nightwiki.reading.quoting import locate, widen
from nightwiki.reading.sections import MOST_CHARACTERS, split_sections
from tests.scripted import page, record, run_night


def passages(home, *records):
    return run_night(home, records).read


def test_sections_know_their_headings_and_code_has_none():
    text = "intro\n# One\n## **Two** [x](https://example.com)\nbody\n```\n# comment\n```\nThree\n===\nend"
    assert [(s.headings, s.text) for s in split_sections(text) if s.text] == [
        ((), "intro"),
        (("One", "Two x"), "body\n```\n# comment\n```"),
        (("Three",), "end"),
    ]


def test_a_long_table_is_cut_between_rows_and_keeps_its_header():
    rows = [f"| row {n} | {n} |" for n in range(900)]
    first, *rest = split_sections("\n".join(["| Name | Size |", "|---|---|", *rows]))
    assert rest and {section.table_header for section in rest} == {"| Name | Size |"}
    assert [line for section in (first, *rest) for line in section.text.split("\n")][2:] == rows
    assert max(len(section.text) for section in (first, *rest)) <= MOST_CHARACTERS


def test_minutes_are_dated_by_their_headings_whatever_the_levels(home):
    text = "# Purpose\nstanding\n# 2025-08-05\n# Agenda\nsummer\n# 2025-09-02\nautumn"
    read = passages(home, page("p", text, title="Council minutes"))
    assert {p.parts[0].text: p.parts[0].at.date() for p in read} == {
        "standing": date(2026, 3, 2),
        "summer": date(2025, 8, 5),
        "autumn": date(2025, 9, 2),
    }


def test_a_date_in_a_plan_s_heading_does_not_make_minutes(home):
    read = passages(home, page("p", "## Opening on 1 February 2026\nsoon\n## 9 June 2026\nlater"))
    assert [passage.minutes for passage in read] == [None, None]


def test_a_part_is_in_the_team_s_time_zone_and_knows_its_project(make_home):
    home = make_home('timezone = "Pacific/Auckland"\n[[projects]]\nname = "Big Kiln"\nchannels = ["kiln"]')
    (passage,) = passages(home, record("m", "tomorrow", 6))
    assert (passage.parts[0].at.date(), passage.project) == (date(2026, 3, 3), "Big Kiln")


def test_unthreaded_talk_is_read_together_until_it_goes_quiet(home):
    read = passages(home, record("a", "a"), record("b", "b", 0.1), record("c", "c", 4), record("r", "r", 5, parent="c"))
    assert sorted((p.shape, "".join(part.text for part in p.parts)) for p in read) == [
        ("conversation", "ab"),
        ("thread", "cr"),
    ]


def test_a_reply_to_a_long_thread_reads_only_its_end_with_the_root(home):
    passages(home, record("root", "root"), *(record(f"r{n}", f"reply {n}", 1 + n, parent="root") for n in range(100)))
    (passage,) = passages(home, record("new", "new", 500, parent="root"))
    assert (passage.parts[0].text, passage.parts[0].background, passage.parts[-1].text) == ("root", True, "new")
    assert len(passage.parts) < 30


def test_a_link_ties_a_message_to_a_ticket_that_arrives_later(home):
    passages(home, record("m", "see KLN-7, and https://notion.example.com/spec?x=1."))
    read = passages(home, record("10007", "", 1, "ticket", title="Door seal", aliases=("KLN-7",)), page("spec", "x"))
    assert [p.parts[0].links for p in read if p.shape == "conversation"] == [("Door seal", "About spec")]


def test_a_session_is_not_evidence(home):
    assert passages(home, record("s", "Kiln / glaze is matte", 0, "session")) == []


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ("is 5 days", "it is **5\ndays** now", "is **5\ndays"),
        ("it's ON", "so it’s on", "it’s on"),
        ("5 days", "15 days", None),
        ("limit is 5", "limit is 50", None),
        ("  ", "anything", None),
    ],
)
def test_a_quote_is_the_record_s_own_words(quote, text, found):
    span = locate(quote, text)
    assert (span and text[slice(*span)]) == found


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("| Item | Cost |\n|---|---|\n| Clay, per tonne | £90 |", "Clay, per tonne | £90"),
        ("| £90 | Clay |", "£90"),
        ("Good news. From now on a bag costs us £90 or so", "a bag costs us £90"),
        ("Good news, it is £90", "it is £90"),
        ("first line\n- £90", "£90"),
    ],
)
def test_a_bare_value_is_quoted_with_what_it_is_the_value_of(text, quote):
    start = text.index("£90")
    assert text[widen(text, start) : start + 3] == quote
