from nightwiki.config.team import PersonSettings
from nightwiki.model.people import Roster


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
