import pytest

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.ledger.records import store_records
from nightwiki.ledger.schema import metadata
from nightwiki.ledger.versions import all_latest
from nightwiki.ledger.work import backlog
from nightwiki.rulings import forgetting
from nightwiki.rulings.erasure import plan_container, plan_person, plan_record
from nightwiki.rulings.forgetting import compact, forget
from tests.rulings.kiln import LATER, RECORDS, AwayReader, about, by, conflict_on, id_of, state
from tests.scripted import ScriptedReader, page, record, run_night
from tests.wiki_repo.team import NIGHT, files
from wiki_repo.publishing import publish_wiki
from wiki_repo.verification import verify_wiki

ZORA = {"author": "Zora Quillfeather", "author_email": "zq@example.com"}
TEAM = [
    *RECORDS,
    page("deal", "Walrus / price is 771239084\n\nKiln / fuel is peatbrick", 5, title="Narwhal takeover"),
    record("c1", "Kiln / shelf is tall", 6, source="notion", parent="deal", container=None),
    record("m5", "Kiln / vent is round\nsee https://notion.example.com/deal", 7),
    record("root", "Kiln / clay is ochreous", 200, **ZORA),
    record("reply", "Kiln / door is red\nthanks Zora, mail zq@example.com", 201, parent="root"),
    record("m6", "Kiln / owner is Zora Quillfeather", 230),
    page("guide", "Kiln / lid is flat", 1),
    page("guide", "Kiln / lid is flat\n\nRead this first.", 2, **ZORA),
    record("s1", "Kiln / budget is 553217460", 8, container="#skunkworks"),
    record("s2", "agreed, axolotl", 9, container="#skunkworks", parent="s1"),
]
TARGETS = {
    "record": (lambda c, h: plan_record(c, "deal"), ["walrus", "771239084", "narwhal", "peatbrick"]),
    "thread root": (lambda c, h: plan_record(c, "https://slack.example.com/root"), ["ochreous"]),
    "container": (lambda c, h: plan_container(c, "skunkworks"), ["skunkworks", "553217460", "axolotl"]),
    "person": (lambda c, h: plan_person(c, h.settings, "zq@example.com"), ["zora", "quillfeather", "zq@", "ochreous"]),
}


@pytest.fixture
def team(home):
    run_night(home, TEAM)
    publish_wiki(home, NIGHT)
    return home


def erase(home, plan, reader=None):
    with home.ledger.read() as connection:
        erasure = plan(connection, home)
    forget(home, erasure, lambda *_: reader or ScriptedReader())
    publish_wiki(home, NIGHT)
    assert compact(home) == (home.ledger.engine.name == "sqlite")


def found(home, words):
    held = {file.name: file.read_bytes() for file in home.path.glob("ledger.db*")} | files(home)
    if home.ledger.engine.name == "postgresql":  # its files keep dead rows, so only the live ones count
        with home.ledger.read() as connection:
            for name in metadata.tables:
                rows = connection.exec_driver_sql(f'SELECT t::text FROM "{name}" t').scalars()
                held[name] = "\n".join(rows).encode()
    return {(word, name) for word in words for name, data in held.items() if word.encode() in data.lower()}


@pytest.mark.parametrize("away", [False, True], ids=["reader there", "reader away"])
@pytest.mark.parametrize(("plan", "words"), TARGETS.values(), ids=TARGETS)
def test_no_byte_is_left_and_none_comes_back(team, plan, words, away):
    assert {word for word, _ in found(team, words)} == set(words)
    kept = {question: id_of(team, question) for question in ("shelf", "vent", "door", "lid", "heat")}
    erase(team, plan, AwayReader() if away else None)
    assert found(team, words) == set()
    assert verify_wiki(team) == []

    run_night(team, TEAM)
    publish_wiki(team, NIGHT)
    assert found(team, words) == set()
    assert {question: id_of(team, question) for question in kept} == kept
    with team.ledger.read() as connection:
        assert backlog(connection) == {}


def test_what_is_new_from_a_forgotten_container_or_person_stays_out(team):
    for name in ("container", "person"):
        erase(team, TARGETS[name][0])
    fresh = [
        record("n1", "more", LATER, container="#skunkworks"),
        record("n2", "more", LATER, **ZORA),
        record("n3", "ask Zora Quillfeather or @zquillfeather", LATER),
    ]
    with team.ledger.write() as connection:
        assert store_records(connection, TEAM).edited == 0
        assert store_records(connection, fresh).refused == 2
        texts = {each.id: each.text for each in all_latest(connection)}
    assert texts["n3"] == "ask [forgotten] or @[forgotten]"
    assert texts["guide"].endswith("Read this first.")


def test_a_conflict_beside_it_keeps_its_id(team):
    before = conflict_on(team, "launch")
    erase(team, TARGETS["record"][0])
    assert conflict_on(team, "launch") == before
    assert state(team, "fuel") == (["gas"], [])


def test_corrections_lose_their_quotes_of_it_and_go_if_they_rested_on_it_alone(team):
    rulings.answer(team, id_of(team, "price"), "884561927", by())
    rulings.answer(team, id_of(team, "fuel"), "wood", by())
    erase(team, TARGETS["record"][0])
    assert found(team, [*TARGETS["record"][1], "884561927"]) == set()
    assert state(team, "fuel") == (["wood"], [])
    assert rulings.mute(team, "C1", by()).correction.id == "R3"


def test_a_forgotten_persons_rulings_stand_without_their_name(team):
    rulings.pick(team, id_of(team, "heat"), 1, rulings.By(ZORA["author"]))
    rulings.answer(team, id_of(team, "lid"), "ask Zora Quillfeather", by())
    erase(team, TARGETS["person"][0])
    assert found(team, TARGETS["person"][1]) == set()
    assert about(team, "heat")[0].citations[0].author == "[forgotten]"
    assert state(team, "lid") == (["flat"], [])
    assert verify_wiki(team) == []


def test_the_next_night_finishes_what_a_killed_forget_began(team, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(forgetting, "sort_records", killed)
    with pytest.raises(KeyboardInterrupt):
        erase(team, TARGETS["record"][0])
    run_night(team)
    publish_wiki(team, NIGHT)
    compact(team)
    assert found(team, TARGETS["record"][1]) == set()


def test_a_name_that_could_mean_several_things_is_refused(team):
    run_night(team, [record("deal", "hello", author="Zora Lind"), page("p", "hello", container="Skunkworks")])
    with team.ledger.read() as connection:
        with pytest.raises(UsageError, match="notion:deal, slack:deal"):
            plan_record(connection, "deal")
        with pytest.raises(UsageError, match="notion:skunkworks, slack:skunkworks"):
            plan_container(connection, "skunkworks")
        with pytest.raises(UsageError, match="Zora Lind or Zora Quillfeather"):
            plan_person(connection, team.settings, "Zora")
        assert len(plan_container(connection, "slack:#skunkworks").erased) == 2
