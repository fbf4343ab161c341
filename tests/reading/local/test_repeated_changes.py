from datetime import date

from nightwiki.reading.choosing import open_reader
from tests.scripted import facts_of, record, run_night


def test_many_changes_in_the_same_words_leave_one_fact(home):
    records = [record(f"m{n}", f"The harbour crane budget is now ${9000 + 500 * n:,}.", 30 * n) for n in range(12)]
    run_night(home, records, reader=open_reader(home, date(2026, 3, 20)))
    assert [(fact.value, len(fact.replaced)) for fact in facts_of(home)] == [("$14,500", 11)]


def test_projects_with_names_of_their_own_do_not_share_a_topic(home):
    said = [("#zorvaline", 120), ("#quimbrax", 140), ("#quimbrax", 150)]
    records = [
        record(f"m{number}", f"The seat limit is now {seats}.", 30 * number, container=channel)
        for number, (channel, seats) in enumerate(said)
    ]
    run_night(home, records, reader=open_reader(home, date(2026, 3, 20)))
    assert sorted((fact.subject, fact.value) for fact in facts_of(home)) == [("Quimbrax", "150"), ("Zorvaline", "120")]
