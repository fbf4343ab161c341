from nightwiki.digest.due import due_digest
from nightwiki.digest.lines import ON_TOP
from nightwiki.ledger.erasing import erase_records
from tests.digest.mornings import after, march, morning, night, on, said, texts, ticket, words, written
from tests.scripted import conflicts_of, deletion, facts_of

MOVED = said("m1", "Kiln / launch is now 17 April 2026", 3, author="Priya Raman")
DISPUTE = said("m2", "Kiln / fee is 3%", 3, 1, author="Dana Oke")


def test_a_first_digest_is_a_summary_led_by_a_few_conflicts(home):
    pages = [
        written(name, "\n\n".join(f"Kiln / {part} is {n}%" for part in "abcdefgh"), 2) for n, name in enumerate("xy", 1)
    ]
    digest = after(home, 3, *pages)
    assert [line.section for line in digest.lines] == ["disputed"] * 5
    assert "starts with 8 facts; 8 conflicts open in all" in digest.summary
    shown = {line.id for line in digest.lines}
    later = {line.id for line in after(home, 4).lines}
    assert len(later) == 2
    assert not later & shown


def test_conflicts_say_who_when_and_where(team):
    digest = after(team(), 4, MOVED, DISPUTE)
    assert digest.headline == "Wed 4 Mar: 2 conflicts"
    assert words(digest.top) == [
        "Kiln: fee. About spec says 2% (Sam Ito, 2 Mar); Dana Oke says 3% (#kiln, yesterday)",
        "Kiln: launch. Now 17 Apr (Priya Raman, #kiln, yesterday). "
        "About spec still says 3 Apr (last edited by Sam Ito)",
    ]
    assert [span.url for span in digest.top[1].text if span.url] == [MOVED.url, "https://notion.example.com/spec"]


def test_a_line_links_to_its_wiki_page_where_there_is_an_address(team):
    (line,) = after(team('[wiki]\nurl = "https://git.example.com/wiki/"'), 4, MOVED).top
    assert line.page == "https://git.example.com/wiki/knowledge/projects/kiln.md"


def test_sections_come_in_order_whatever_their_rank(team):
    home = team()
    after(home, 4, said("o1", "Kiln / owner is Ada Byrne", 3), said("b0", "Kiln / paint is blocked", 3))
    news = [said("o2", "Kiln / owner is now Bo Chen", 4), said("b1", "Kiln / tax is blocked", 4)]
    news += [said("b2", "Kiln / paint is unblocked", 4), ticket("KLN-1", 4, due=3)]
    digest = after(home, 5, *news, MOVED, DISPUTE)
    assert [line.section for line in digest.top] == ["disputed", "stale", "blocked", "changed", "resolved", "tickets"]
    assert words(digest.top)[3] == "Kiln: owner. Now Bo Chen, was Ada Byrne (Ada Byrne, #kiln, yesterday)"


def test_ten_lines_lead_and_the_rest_go_in_the_thread(team):
    home = team()
    after(home, 4, *(said(f"a{n}", f"Kiln / part {n} is 1%", 3) for n in range(12)))
    digest = after(home, 5, DISPUTE, *(said(f"b{n}", f"Kiln / part {n} is now 5%", 4) for n in range(12)))
    assert (len(digest.top), len(digest.thread)) == (ON_TOP, 3)
    assert digest.top[0].section == "disputed"


def test_plain_facts_are_not_news_and_one_page_cannot_fill_the_top(team):
    home = team()
    assert after(home, 4, written("long", "\n\n".join(f"Kiln / part {n} is 1%" for n in range(20)), 3)).quiet
    digest = after(home, 5, written("minutes", "\n\n".join(f"Kiln / rule {n} is now 5%" for n in range(5)), 4))
    assert (len(digest.top), len(digest.thread)) == (3, 2)


def test_the_reason_for_a_change_does_not_get_a_line_on_top(team):
    digest = after(team(), 4, said("a", "Kiln / staging is now down\nKiln / launch is now 17 April 2026", 3))
    assert ([line.section for line in digest.top], [line.section for line in digest.thread]) == (["stale"], ["changed"])


def test_a_remark_about_no_subject_does_not_lead(team):
    digest = after(team(), 4, said("a", "General / plan is now three", 3), said("b", "Kiln / glaze is now blue", 3))
    assert ([line.subject for line in digest.top], [line.subject for line in digest.thread]) == (["Kiln"], ["General"])


def test_a_change_undone_before_the_digest_is_not_news(team):
    home = team()
    night(home, 7, said("m1", "Kiln / launch is now 17 April 2026", 6))
    assert due_digest(home).top
    night(home, 9, said("m2", "Kiln / launch is now 3 April 2026", 8))
    assert morning(home).quiet


def test_monday_covers_the_weekend_from_the_first_value_to_the_last(team):
    home = team()
    after(home, 6, said("a", "Kiln / seats is 10", 5))
    night(home, 7, said("b", "Kiln / seats is now 20", 6))
    night(home, 8, said("c", "Kiln / seats is now 30", 7))
    assert words(after(home, 9).top) == ["Kiln: seats. Now 30, was 10 (Ada Byrne, #kiln, 7 Mar)"]


def test_answers_of_two_kinds_each_keep_their_own_words(team):
    home = team()
    after(home, 4, said("a", "Kiln / seats is plenty", 3))
    assert words(after(home, 5, said("b", "Kiln / seats is now 20", 4)).top) == [
        "Kiln: seats: 20 (Ada Byrne, #kiln, yesterday). Before: seats: plenty"
    ]


def test_an_open_conflict_returns_at_growing_intervals(team):
    home = team()
    after(home, 4, DISPUTE)
    assert [after(home, day).quiet for day in (5, 6)] == [True, True]
    night(home, 7)
    shown = {day: digest for day in range(7, 70) if (digest := morning(home, day)).lines}
    assert list(shown) == [7, 14, 28, 58]
    assert (shown[7].headline, shown[7].top) == ("Sat 7 Mar: nothing new; 1 older conflict to revisit", [])
    assert texts(shown[7].thread)[0].endswith("Open since 4 Mar")


def test_a_second_digest_on_one_day_repeats_nothing(team):
    home = team()
    assert after(home, 4, MOVED, DISPUTE, ticket("KLN-1", 3, due=5), said("b", "Kiln / tax is blocked", 3)).top
    assert morning(home).quiet


def test_only_a_conflict_that_was_shown_is_reported_as_resolved(team):
    home = team()
    after(home, 4, MOVED)
    night(home, 5, DISPUTE)
    mended = written("spec", "Kiln / launch is 17 April 2026\n\nKiln / fee is 2%", 5, author="Sam Ito")
    digest = after(home, 6, mended, deletion(DISPUTE, on(5)), said("d", "Kiln / glaze is now blue", 5))
    assert [line.section for line in digest.top] == ["changed"]
    assert texts(digest.thread) == ["C1 Kiln: launch. About spec now says 17 Apr (Sam Ito, yesterday)"]


def test_a_deleted_change_goes_back_and_ends_its_conflict_in_one_line(team):
    home = team()
    after(home, 4, MOVED)
    assert words(after(home, 5, deletion(MOVED, on(4))).lines) == [
        "Kiln: launch. Back to 3 Apr (Sam Ito, About spec, 2 Mar): 17 Apr was taken back. This ends C1"
    ]


def test_a_withdrawn_fact_is_news_only_if_it_was_announced(team):
    home = team()
    decision, aside = said("d", "Kiln / glaze is now blue", 3), said("e", "Kiln / shelf is oak", 3)
    after(home, 4, decision, aside)
    digest = after(home, 5, deletion(decision, on(4)), deletion(aside, on(4)))
    assert words(digest.lines) == ["Withdrawn: Kiln: glaze: blue. #kiln no longer says so"]


def test_a_backfill_is_one_summary_and_old_material_is_not_news(team):
    home = team()
    assert after(home, 4, said("old", "Kiln / glaze is now blue", -40)).quiet
    digest = after(home, 4, said("a", "Kiln / clay is now red", 3), DISPUTE, cause="backfill")
    assert [line.section for line in digest.lines] == ["disputed"]
    assert digest.summary == "Older material added or changed 1 fact; 1 conflict open in all"


def test_a_new_reader_is_one_summary(team):
    digest = after(team(), 4, said("a", "Kiln / clay is now red", 3), cause="reader")
    assert not digest.lines
    assert digest.summary.startswith("Reading everything again moved 1 fact")


def test_a_doubtful_conflict_waits_for_a_thread_and_never_returns(team):
    home = team()
    assert after(home, 4, MOVED, doubtful=True).quiet
    digest = after(home, 5, said("d", "Kiln / glaze is now blue", 4))
    assert [line.section for line in digest.top] == ["changed"]
    assert texts(digest.thread)[0].endswith("This may not be a real conflict")
    assert not morning(home, 20).lines


def test_a_dormant_page_never_leads_but_the_change_does(team):
    home = team()
    after(home, 4, written("old", "Kiln / seats is 10", -200))
    digest = after(home, 5, said("m", "Kiln / seats is now 20", 4))
    assert ([line.section for line in digest.top], [line.section for line in digest.thread]) == (["changed"], ["stale"])


def test_an_archived_project_raises_nothing(team):
    home = team('[[projects]]\nname = "Kiln"\njira_projects = ["KLN"]\narchived = true')
    assert after(home, 4, MOVED, DISPUTE, ticket("KLN-1", 3, due=5), said("b", "Kiln / tax is blocked", 3)).quiet
    assert len(conflicts_of(home)) == 2


def test_what_is_muted_is_silent_until_its_day(team):
    home = team()
    night(home, 4, DISPUTE, ticket("KLN-1", 3, due=5))
    muted = {"C1": march(6), "KLN-1": None}
    assert [[line.id for line in morning(home, day, muted=muted).lines] for day in (4, 5, 6)] == [[], [], ["C1"]]
    fee = next(fact.id for fact in facts_of(home) if fact.question == "fee")
    assert not morning(home, 30, muted={fee: None}).lines


def test_a_record_erased_since_the_night_is_not_quoted(team):
    home = team()
    night(home, 4, MOVED)
    with home.ledger.write() as connection:
        erase_records(connection, [MOVED.key], "forgotten")
    assert not due_digest(home).lines
