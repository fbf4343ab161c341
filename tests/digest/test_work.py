import pytest

from tests.digest.mornings import after, morning, said, texts, ticket, words, written


def days_shown(home, days):
    return {day: texts(lines)[0].split(" ", 1)[1] for day in days if (lines := morning(home, day).lines)}


def test_a_blocker_is_news_at_once_returns_and_expires(team):
    home = team()
    assert texts(after(home, 4, said("b", "Kiln / tax ids is blocked", 3)).top) == [
        "F3 Kiln: tax ids (Ada Byrne, #kiln, yesterday)"
    ]
    shown = days_shown(home, range(5, 45))
    assert list(shown) == [7, 14]
    assert shown[14].endswith("Still blocked after 11 days")


def test_a_blocker_that_came_and_went_is_not_news(team):
    assert after(team(), 4, said("a", "Kiln / tax is blocked", 3), said("b", "Kiln / tax is unblocked", 3, 2)).quiet


def thread_on(home, day):
    """Of a digest that has something else to lead it."""
    return words(after(home, day, said(f"d{day}", f"Loom / part {day} is now 5%", day - 1)).thread)


def test_an_overdue_commitment_waits_for_a_thread_and_is_said_once(team):
    home = team()
    assert after(home, 4, said("c", "Kiln / quote by 6 is blocked", 3)).quiet
    assert (thread_on(home, 6), after(home, 7).quiet) == ([], True)
    assert [thread_on(home, day) for day in (8, 9)] == [
        ["Kiln: quote by 6 (Ada Byrne, #kiln, 3 Mar). Due 6 Mar from Bo Chen, with no word that it is done"],
        [],
    ]


def test_a_request_is_in_the_thread_after_two_working_days(team):
    home = team()
    assert after(home, 7, said("r", "Kiln / ask for keys is blocked", 6)).quiet
    assert [thread_on(home, day) for day in (9, 10, 11)] == [
        [],
        ["Kiln: ask for keys (Ada Byrne, #kiln, 6 Mar). No answer from Bo Chen yet"],
        [],
    ]


@pytest.mark.parametrize("work", ["quote by 4", "ask for keys"])
def test_late_work_leads_once_when_someone_chases_it(team, work):
    home = team()
    after(home, 4, said("a", f"Kiln / {work} is blocked", 3))
    assert len(thread_on(home, 6)) == 1
    (line,) = words(after(home, 7, said("b", f"Kiln / {work} is blocked", 6)).top)
    assert line.endswith("It came up again yesterday")
    assert not morning(home, 8).lines


def test_a_ticket_or_two_that_nobody_planned_around_do_not_lead(team):
    home = team()
    after(home, 4, *(ticket(f"KLN-{n}", 3) for n in range(4)))
    assert after(home, 5, ticket("KLN-0", 4, "Done")).quiet
    (line,) = after(home, 6, ticket("KLN-1", 5, "Done"), ticket("KLN-2", 5, "Done")).top
    assert texts([line])[0].startswith("KLN: 3 finished")


def test_tickets_are_rolled_up_by_project_and_each_is_said_once(team):
    home = team('[digest]\nagenda = false\n[[projects]]\nname = "Kiln"\njira_projects = ["KLN"]')
    after(home, 4, ticket("KLN-1", -30), ticket("KLN-2", 3), ticket("KLN-3", 3), ticket("OLD-1", -90, "Done"))
    news = [ticket("KLN-1", 5, "Done", Assignee="Bo Chen"), ticket("KLN-2", 5, "Won't do"), ticket("KLN-4", 5, due=5)]
    news += [ticket("KLN-5", 5, due=10), ticket("KLN-6", 5, due=20), ticket("KLN-7", 5, due=-60)]
    news += [ticket("OLD-1", 5, "Done", Labels="tidied"), ticket("WEB-8", 5, "Done", container="WEB")]
    assert texts(after(home, 6, *news).lines) == [
        "Kiln: 1 overdue: KLN-4 Task 4 (yesterday). 1 due soon: KLN-5 Task 5 (10 Mar). "
        "1 finished: KLN-1 Task 1 (Bo Chen, yesterday)",
        "WEB: 1 finished: WEB-8 Task 8 (yesterday)",
    ]
    assert list(days_shown(home, range(7, 25))) == [11, 18, 21]


def test_the_agenda_comes_once_a_week_and_says_what_was_read(team):
    home = team('[figma]\nfiles = ["k"]\n[[projects]]\nname = "Kiln"\njira_projects = ["KLN"]')
    moves = [said("a", "Kiln / launch is now 10 April 2026", 3), said("b", "Kiln / launch is now 17 April 2026", 4)]
    stuck = [said("c", "Kiln / tax ids is blocked", 4), written("prices", "Kiln / fee is 3%", 4)]
    assert not after(home, 5, *moves, *stuck, ticket("KLN-1", 4, "Done"), ticket("KLN-2", 4, due=5)).agenda
    agenda = after(home, 10).agenda
    (kiln,) = agenda.projects
    next_up, tickets, blocked, pending = ("".join(span.text for span in point) for point in kiln.points)
    assert next_up.endswith("Next: 17 Apr, launch (Ada Byrne, #kiln, 4 Mar). Moved twice, 14 days later than 3 Apr")
    assert tickets == "Tickets: 1 finished last week, 1 open, 1 overdue"
    assert blocked.endswith("tax ids")
    assert pending.endswith("fee")
    assert agenda.read == "Records read last week: 3 from Slack, 2 from Jira, 1 from Notion. Nothing new from Figma"
    assert [day for day in range(10, 25) if morning(home, day).agenda] == [16, 23]
