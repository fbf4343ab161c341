"""The local reader, from records to facts, with its real model and weights."""

from datetime import UTC, date, datetime, timedelta

import pytest

from nightwiki.home import Home
from nightwiki.ledger.facts import open_conflicts, standing_facts
from nightwiki.ledger.records import store_records
from nightwiki.model.record import Record
from nightwiki.updating.update import update_claims, update_facts

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def page(text, title="Orchard guide", day=0):
    at = MONDAY + timedelta(day)
    return Record(source="notion", id=title, kind="page", at=at, author="Ada Reyes", title=title, text=text)


def thread(*said, day=1):
    return [
        Record(
            source="slack",
            id=f"m{day}-{place}",
            kind="message",
            at=MONDAY + timedelta(day, minutes=place),
            author=author,
            container="#orchard",
            parent=f"m{day}-0" if place else None,
            text=text,
        )
        for place, (author, text) in enumerate(said)
    ]


@pytest.fixture
def read(tmp_path):
    def run(*records, work=False):
        (tmp_path / "nightwiki.toml").write_text("")
        home = Home.open(tmp_path)
        with home.ledger.write() as connection:
            store_records(connection, records)
        update_claims(home, date(2026, 3, 9))
        update_facts(home, date(2026, 3, 9))
        with home.ledger.read() as connection:
            return list(standing_facts(connection, work=work)), open_conflicts(connection)

    return run


def test_a_change_in_chat_makes_the_page_stale(read):
    facts, conflicts = read(
        page("The cider tasting is on 14 April."),
        *thread(("Bo Lind", "The cider tasting has moved from 14 April to 21 April.")),
    )
    assert [fact.value for fact in facts] == ["2026-04-21"]
    assert [conflict.kind for conflict in conflicts] == ["stale"]


def test_two_pages_that_differ_are_disputed(read):
    _, conflicts = read(
        page("A crate of apples costs £18."), page("Each crate of apples costs £22.", "Orchard shop", 1)
    )
    assert [conflict.kind for conflict in conflicts] == ["disputed"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The minimum order is 5 crates.", "The maximum order is 40 crates."),
        ("Press 1 is serviced on 14 April.", "Press 2 is serviced on 21 April."),
        ("The shop app launches on 14 April.", "The shop app beta launches on 1 April."),
        ("Picked fruit is stored for 48 hours.", "Picked fruit is stored for two days."),
    ],
)
def test_look_alikes_raise_no_conflict(read, one, other):
    facts, conflicts = read(page(one), page(other, "Orchard shop", 1))
    assert facts
    assert not conflicts


def test_an_accepted_proposal_cites_its_reply(read):
    (fact,), _ = read(
        *thread(("Bo Lind", "Should we raise the delivery fee to £6?"), ("Ada Reyes", "Yes, let's do that."))
    )
    assert fact.value == "£6"
    assert [citation.author for citation in fact.citations] == ["Bo Lind", "Ada Reyes"]


def test_a_refused_proposal_is_no_fact(read):
    facts, _ = read(
        *thread(("Bo Lind", "Should we raise the delivery fee to £6?"), ("Ada Reyes", "No, that's a bad idea."))
    )
    assert not facts


def test_a_short_answer_takes_its_question_from_above(read):
    (fact,), _ = read(*thread(("Bo Lind", "When is the pruning workshop?"), ("Ada Reyes", "It is on 19 March.")))
    assert fact.value == "2026-03-19"
    assert "pruning workshop" in fact.statement


def test_a_cell_knows_its_row_and_column(read):
    (fact,), _ = read(page("| Juice | Price |\n|---|---|\n| Pear juice | £4 |"))
    assert (fact.statement, fact.citations[0].quote) == ("Pear juice, price: £4", "Pear juice | £4")


def test_a_hand_over_replaces_the_owner(read):
    (fact,), _ = read(
        page("Ada Reyes owns the irrigation schedule."),
        *thread(("Bo Lind", "I'm taking over the irrigation schedule from Ada.")),
    )
    assert fact.value == "Bo Lind"


@pytest.mark.parametrize(
    "text",
    [
        "I'm off sick until 12 March.",
        "```\nmax_crates = 40\n```",
        "> The delivery fee is £9.",
        "2026-03-03 08:25:58 INFO picker: the limit is 40 crates",
        "We have spent £300 on ladders so far.",
        "Maybe the harvest starts on 4 September.",
    ],
)
def test_what_does_not_last_or_is_private_stays_out(read, text):
    assert read(*thread(("Bo Lind", text))) == ([], [])


def test_a_commitment_is_open_work_until_its_owner_reports_it_done(read):
    promise = ("Bo Lind", "I'll send the bottle order to the glassworks by Friday.")
    (item,), _ = read(*thread(promise), work=True)
    assert (item.value, item.work.owner, item.work.due) == ("open", "Bo Lind", date(2026, 3, 6))
    (item,), _ = read(*thread(promise, ("Ada Reyes", "Thanks"), ("Bo Lind", "Sent.")), work=True)
    assert item.value == "closed"


def test_a_blocker_belongs_to_whoever_reports_it(read):
    (item,), _ = read(*thread(("Bo Lind", "We are still waiting on legal for the supplier contract.")), work=True)
    assert (item.value, item.work.kind, item.work.owner) == ("open", "blocker", "Bo Lind")


def test_a_request_is_open_work_only_until_someone_answers(read):
    earlier = thread(("Ada Reyes", "Morning all"), day=0)
    asked = ("Bo Lind", "Ada, can you send me the pruning schedule?")
    (item,), _ = read(*earlier, *thread(asked), work=True)
    assert (item.work.kind, item.work.owner) == ("request", "Ada Reyes")
    items, _ = read(*thread(asked, ("Ada Reyes", "Looks fine to me")), work=True)
    assert items == []


def test_an_action_item_in_minutes_is_a_commitment(read):
    minutes = page("## Action items\n- Ada Reyes to order the new crates by 6 March", "Meeting notes 2 March 2026")
    (item,), _ = read(minutes, work=True)
    assert (item.work.kind, item.work.owner, item.work.due) == ("commitment", "Ada Reyes", date(2026, 3, 6))


@pytest.mark.parametrize(
    "text",
    [
        "Try to spend 20 minutes a day just looking at the trees.",
        "[Pruning for 12 Kinds of Pear](https://example.org/pears)",
        "These take about 3 hours.",
        "For trees older than 8 years",
        "If you picked for 6 hours, that would fill the trailer.",
    ],
)
def test_advice_titles_and_fragments_on_a_page_are_no_facts(read, text):
    assert read(page(text)) == ([], [])


def test_a_statement_keeps_its_condition(read):
    text = "A crate costs £18, but only for members"
    (fact,), _ = read(page(text))
    assert fact.statement == text


def test_a_phrase_is_stated_under_its_heading(read):
    (fact,), _ = read(page("## Cold store\n- 40 crates per rack"))
    assert fact.statement == "Cold store: 40 crates per rack"


def test_a_page_has_no_today_to_count_from(read):
    (fact,), _ = read(page("Every ladder must be inspected again in 6 months."))
    assert fact.value == "6 months"


def test_an_open_question_is_not_agreed_by_a_yes(read):
    facts, _ = read(*thread(("Bo Lind", "Why is the delivery fee £6?"), ("Ada Reyes", "Yes, agreed.")))
    assert not facts


def test_a_change_is_kept_without_its_personal_reason(read):
    (fact,), _ = read(*thread(("Bo Lind", "Ada is off sick, so the cider tasting has moved to 21 April.")))
    assert fact.value == "2026-04-21"
    assert "sick" not in repr(fact)


def test_a_request_that_is_taken_on_is_a_commitment(read):
    asked = ("Bo Lind", "Could you order the new picking ladders, Ada?")
    (item,), _ = read(*thread(asked, ("Ada Reyes", "Sure, will do")), work=True)
    assert (item.work.kind, item.work.owner) == ("commitment", "Ada Reyes")
    assert [citation.author for citation in item.citations] == ["Bo Lind", "Ada Reyes"]


def test_a_request_to_anyone_has_no_owner(read):
    (item,), _ = read(*thread(("Bo Lind", "Can someone check the cold store thermostat?")), work=True)
    assert (item.work.kind, item.work.owner) == ("request", None)


def test_a_blocker_need_not_say_blocked(read):
    (item,), _ = read(*thread(("Bo Lind", "Bottling is paused until the supplier sends the corks.")), work=True)
    assert item.work.kind == "blocker"
