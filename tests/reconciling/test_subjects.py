import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightwiki.config.team import ProjectSettings
from nightwiki.model.people import Roster
from nightwiki.reconciling.subjects import settle_subjects, subject_for


def filed(*names, projects=(), authors=()):
    named = {name if isinstance(name, tuple) else (name, "project"): 1 for name in names}
    return {name: subject.name for name, subject in settle_subjects(named, projects, Roster(authors)).items()}


def test_spellings_and_parts_of_one_thing_share_a_page():
    assert set(filed("kiln", "Kiln", "proj-kilns", "The Kiln team", "Kiln door").values()) == {"Kiln"}


@pytest.mark.parametrize(
    "names",
    [
        ("Phase", "Phase 1", "Phase 2"),
        ("Release 1.2", "Release 2.1", "Release 1", "Release 1.1"),
        ("Plan", "Plan A", "Plan B"),
        ("C", "C++", "C#", "Pro", "Pro+"),
        ("Kiln", "Glaze", "Kiln glaze"),
        (("API", "concept"), "Billing API"),
    ],
)
def test_different_things_stay_apart(names):
    assert all(name == subject for name, subject in filed(*names).items())


def test_a_declared_project_gives_the_name():
    projects = [ProjectSettings(name="Kiln", aliases=("oven",))]
    assert filed(("Oven", "concept"), "oven door", projects=projects) == {"Oven": "Kiln", "oven door": "Kiln"}


def test_a_person_is_filed_under_their_full_name():
    assert filed(("omar", "person"), authors=[("Omar Haddad", "")]) == {"omar": "Omar Haddad"}


@given(st.text() | st.sampled_from(["../../etc", "index", "CON", "x" * 300, "/", ""]))
def test_no_name_chooses_a_path(name):
    page = subject_for(name, "project").page
    assert re.fullmatch(r"knowledge/(projects|concepts)/[\w-]+\.md", page)
    assert len(page.encode()) < 130 and not page.lower().endswith(("/index.md", "/con.md"))
