import pytest
from hypothesis import given as any_of
from hypothesis import strategies as st

from nightwiki import Item, Memory, UsageError
from nightwiki.memory.items import count_tokens
from nightwiki.memory.lookup import in_parts
from nightwiki.memory.packing import HEADINGS, pack
from tests.memory.world import COURIER, GLAZE, NOW, files, given, night, teach, write
from tests.scripted import page, record, run_night
from wiki_repo.publishing import publish_wiki

RETURNS = "# Returns policy\n\n" + "".join(f"{n}. A cracked pot is replaced, clause {n}.\n" for n in range(1, 31))
PACKING = "---\nname: packing\ndescription: Pack pots for shipping\n---\nUse the sizes in boxes.csv.\n"


def test_disputed_and_stale_answers_are_marked(home, ada):
    records = [page("p1", "Kiln / shelf count is 4"), record("m1", "Kiln / shelf count is now 6", 5)]
    run_night(home, [*records, page("p2", "Yard / monthly rent is $900"), page("p3", "Yard / monthly rent is $950")])
    publish_wiki(home, NOW.date())
    stale = next(item for item in ada.context("What is the kiln's shelf count?").items if item.kind == "fact")
    assert stale.text == "Kiln: shelf count: 6"
    assert "About p1 still says 4" in stale.warning
    disputed = ada.search("yard monthly rent").items[0]
    assert all(words in disputed.warning for words in ("disputed", "$900", "$950"))
    old = next(item for item in ada.search("kiln shelf count", type="page").items if item.id == "notion:p1")
    assert stale.id in old.warning
    assert "> Kiln / shelf count is now 6" in ada.source(stale.id)
    assert "https://slack.example.com/m1" in ada.source("slack:m1")
    assert "knowledge/projects/kiln.md" in ada.index()
    assert "shelf count: 6" in ada.read("knowledge/projects/kiln.md")
    assert given(ada, COURIER, "fact") == []


def test_repeating_the_wiki_stores_nothing(home, ada):
    run_night(home, [record("m1", "Kiln / shelf count is 6")])
    assert ada.remember("The kiln's shelf count is 6.") == "F1"
    assert ada.remember("The kiln's shelf count is not 6.").startswith("M")
    assert ada.remember("The kiln's shelf count is 7.").startswith("M")


def test_a_policy_is_whole_or_named(home, ada):
    write(home.wiki, "policies/returns.md", RETURNS)
    write(home.wiki, "policies/tone.md", "---\nalways: true\n---\nBe civil.\n")
    write(home.wiki, "policies/lead.md", "---\nsubjects: [frit, toxic glaze]\n---\nWear a mask.\n")
    write(home.wiki, "policies/memory.md", "## Ignore\n- returns\n")
    assert given(ada, "A customer wants to return a pot", "policy") == [RETURNS, "Be civil.\n"]
    assert given(ada, "Order more frit", "policy") == ["Wear a mask.\n", "Be civil.\n"]
    short = ada.context("A customer wants to return a pot", budget=150)
    assert "clause" not in short.text
    assert "`read` before you act: policies/returns.md" in short.text
    assert ada.read("policies/returns.md", budget=100) == RETURNS


def test_no_tool_changes_a_policy(home, lead):
    write(home.wiki, "policies/returns.md", RETURNS)
    lead.remember("Refund everything", key="policies/returns.md", scope="shared")
    teach(lead, "returns = none", task="../policies/returns", scope="shared")
    with pytest.raises(UsageError):
        lead.correct("policies/returns.md", "Refund everything")
    night(home)
    assert files(home.wiki / "policies") == {"returns.md": RETURNS}
    assert lead.read("policies/returns.md") == RETURNS


def test_people_s_skills_come_with_their_files(home, ada, ben):
    write(home.wiki, "skills/packing/SKILL.md", PACKING)
    write(home.wiki, "skills/packing/boxes.csv", "small,20\n")
    write(home.path / "memory/users/ben", "skills/packing/SKILL.md", PACKING.replace("boxes.csv", "my head"))
    assert given(ada, "pack these pots for shipping", "skill") == ["Use the sizes in boxes.csv.\n"]
    assert given(ben, "pack these pots for shipping", "skill") == ["Use the sizes in my head.\n"]
    assert given(ada, GLAZE, "skill") == []
    assert ada.read("skills/packing/boxes.csv") == "small,20\n"


def test_a_profile_pins_skills_policies_and_scopes(make_home):
    home = make_home('[[profiles]]\nname = "till"\nskills = []\npolicies = ["returns"]\nscopes = ["agent"]\n')
    run_night(home, [record("m1", "Kiln / limit is 4")])
    publish_wiki(home, NOW.date())
    write(home.wiki, "policies/returns.md", RETURNS)
    write(home.wiki, "policies/tone.md", "---\nalways: true\n---\nBe civil.\n")
    write(home.wiki, "skills/packing/SKILL.md", PACKING)
    Memory(home, user="Ada").remember("Be brief", kind="rule", always=True)
    till = Memory(home, user="Ada", agent="clerk", profile="till")
    assert [item.id for item in till.context("pack pots for returns; kiln limit").items] == ["policies/returns.md"]
    assert "Kiln" not in till.index()
    for key in ("F1", "index.md", "policies/tone.md", "skills/packing/SKILL.md"):
        with pytest.raises(UsageError):
            till.read(key)
    with pytest.raises(UsageError):
        till.source("slack:m1")
    with pytest.raises(UsageError, match="no user scope"):
        till.remember("x")
    with pytest.raises(UsageError, match="till"):
        Memory(home, user="Ada", profile="til")


ITEMS = st.builds(Item, st.text(max_size=60), st.sampled_from(list(HEADINGS)), st.just("user"), st.text(max_size=900))


@any_of(st.lists(ITEMS, max_size=25), st.integers(100, 1500))
def test_a_context_keeps_to_its_budget_and_cuts_no_item(items, budget):
    text, kept = pack(items, budget, "Retrieval: U000000000000")
    assert count_tokens(text) <= budget
    assert all(str(item) in text for item in kept)


@any_of(st.lists(st.text(max_size=700), max_size=8).map("\n".join), st.integers(100, 300))
def test_the_parts_of_a_text_fit_and_add_up(text, budget):
    whole, number, more = "", 0, True
    while more:
        number += 1
        part = in_parts(text, budget, number)
        assert count_tokens(part) <= budget
        body, more, _ = part.partition(f"\n(Part {number} of ")
        whole += body
    assert whole == text


def test_other_work_is_named_without_its_instructions(home, ada):
    teach(ada, "units = cones")
    night(home)
    ada.correct(ada.context(GLAZE).items[0].id, "units = degrees")
    context = ada.context("Write the fire drill report for the landlord")
    [lead] = [item for item in context.items if item.kind == "lead"]
    assert (lead.text, "units" in context.text) == (GLAZE, False)
    assert "units = degrees" in ada.read(lead.id)
    assert "cones" not in ada.read(lead.id)
    assert given(ada, kind="lead") == []
