import pytest

from nightwiki.config.team import PersonSettings
from nightwiki.model.bans import FOR_EVER, Bans, person_marks
from nightwiki.model.people import Roster, name_key


def test_one_address_is_one_person_under_their_fullest_name():
    roster = Roster([("zq-dev", "z@example.com"), ("Zoë Quist", "z@example.com")])
    assert [roster.canonical(name) for name in ("zq-dev", "zoe.quist", "Zoe")] == ["Zoë Quist"] * 3


def test_a_first_name_or_login_joins_only_an_unambiguous_full_name():
    roster = Roster((name, "") for name in ("Bo Lind", "Bo Ames", "Cy Okafor", "cy", "blind", "Bo"))
    assert [roster.canonical(name) for name in ("cy", "blind", "Bo")] == ["Cy Okafor", "Bo Lind", "Bo"]


def test_the_configuration_settles_the_rest():
    authors = [("Bo Lind", ""), ("Bo Ames", ""), ("bo", ""), ("potter99", "p@example.com")]
    roster = Roster(authors, [PersonSettings(name="Bo Lind", aliases=("bo", "P@example.com"))])
    assert [person.name for person in roster.people] == ["Bo Ames", "Bo Lind"]
    assert {person.name for person in roster.named_in("ask @bo, or potter99's desk")} == {"Bo Lind"}


@pytest.mark.parametrize("names", [("रीमा शर्मा", "रमा शर्मा", "रोमा शर्मा"), ("கமல்", "கமலா"), ("สุดา", "สดา", "สีดา")])
def test_names_that_differ_in_a_vowel_sign_are_different_people(names):
    roster = Roster((name, "") for name in names)
    assert [roster.canonical(name) for name in names] == list(names)
    assert {person.name for person in roster.named_in(f"ask {names[0]}, please")} == {names[0]}


def test_a_dot_that_may_be_left_off_makes_no_other_person():
    assert name_key("ज़ोया") == name_key("जोया")


def test_forgetting_a_name_with_vowel_signs_takes_all_of_it_and_no_other():
    bans = Bans(dict.fromkeys(person_marks([name_key("रीमा शर्मा")]), FOR_EVER))
    assert bans.redact("रीमा शर्मा और रोमा शर्मा", FOR_EVER) == "[forgotten] और रोमा शर्मा"
