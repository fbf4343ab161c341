import pytest

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.ledger.facts import load_subjects
from nightwiki.ledger.work import waiting
from nightwiki.updating.loading import load_roster
from tests.rulings.kiln import by, rebuild, state
from tests.scripted import page, record, run_night


def pages(home):
    with home.ledger.read() as connection:
        return {named: subject.name for named, subject in load_subjects(connection).items()}


def taken_for(home, name):
    with home.ledger.read() as connection:
        return load_roster(connection, home.settings).canonical(name)


def test_subjects_merge_and_split_until_that_is_undone(home):
    run_night(home, [page("p", "Kiln / fuel is gas\n\nKiln door / colour is red\n\nOven / size is large")])
    before = pages(home)
    assert before == {"Kiln": "Kiln", "Kiln door": "Kiln", "Oven": "Oven"}
    rulings.merge_subjects(home, "oven", "Kiln", by())
    rulings.split_subject(home, "kiln door", by())
    ruled = {"Kiln": "Kiln", "Kiln door": "Kiln door", "Oven": "Kiln"}
    assert pages(home) == ruled
    rebuild(home)
    assert pages(home) == ruled
    for name in ("R1", "R2"):
        rulings.undo(home, name, by())
    assert pages(home) == before
    with pytest.raises(UsageError, match="Did you mean 'Oven'"):
        rulings.merge_subjects(home, "Ovn", "Kiln", by())


def test_merging_two_people_ends_the_dispute_between_their_names(home):
    spec = page("spec", "Kiln / owner is Robert Lind", author="Robert Lind")
    run_night(home, [spec, record("m", "Kiln / owner is bobby", 5, author="bobby")])
    assert state(home, "owner")[1] == ["disputed"]
    rulings.merge_people(home, "bobby", "Robert Lind", by())
    run_night(home)
    assert state(home, "owner") == (["Robert Lind"], [])
    rulings.undo(home, "R1", by())
    run_night(home)
    assert state(home, "owner")[1] == ["disputed"]


def test_a_merge_has_what_they_wrote_read_again_and_nothing_else(home):
    theirs = record("m", "Kiln / fuel is gas", author="bobby")
    spec, other = page("a", "Oven / size is large", author="Robert Lind"), page("b", "Loom / x is y", author="Cy Oke")
    run_night(home, [theirs, spec, other])
    rulings.merge_people(home, "bobby", "Robert Lind", by())
    with home.ledger.read() as connection:
        keys = {item.key for item in waiting(connection, "record", 10)}
    assert keys & {theirs.key, other.key} == {theirs.key}


@pytest.mark.parametrize(("name", "email"), [("Sam", None), ("Sue Park", "desk@example.com")])
def test_a_name_that_was_taken_for_someone_else_is_split_off(home, name, email):
    first = record("a", "hello", author="Sam Okafor-Reed", author_email="desk@example.com")
    run_night(home, [first, record("b", "hello", author=name, author_email=email)])
    assert taken_for(home, name) == "Sam Okafor-Reed"
    rulings.split_person(home, name, by())
    assert (taken_for(home, name), taken_for(home, "Sam Okafor-Reed")) == (name, "Sam Okafor-Reed")
