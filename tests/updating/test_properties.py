"""Facts follow from the evidence that exists now, however it arrived."""

import random
from dataclasses import replace
from datetime import date

import pytest

from nightwiki.ledger.facts import last_sequence
from nightwiki.ledger.work import backlog
from nightwiki.updating.update import start_rebuild
from tests.scripted import conflicts_of, deletion, facts_of, record, run_night

SEEDS = range(12)
QUESTIONS = ["Kiln / glaze", "Kiln / glaze supplier", "Kiln / door glaze", "Wheel / owner"]
ANSWERS = ["Ada", "Bo", "Cy"]


def evidence(rng):
    """Messages, replies, pages and tickets, with edits, and some with equal times."""
    records, kinds, hours = [], {}, 0
    for _ in range(rng.randrange(12, 30)):
        name = f"r{rng.randrange(16)}"
        hours += rng.choice([0.5, 1, 30] if name in kinds else [0, 0.5, 1, 30])
        parent = rng.choice([None, None, *list(kinds)[:3]])
        kind, parent = kinds.setdefault(
            name, rng.choice([("message", parent), ("message", parent), ("page", None), ("ticket", None)])
        )
        lines = [
            f"{rng.choice(QUESTIONS)} is {rng.choice(['', '', 'now '])}{rng.choice(ANSWERS)}"
            for _ in range(rng.randrange(3))
        ]
        text = "\n## More\n".join(lines) or "nothing to say"
        author = rng.choice(["Ada Byrne", "Bo Lind", "Cy Okafor", "Bo Ames"])
        records.append(record(name, text, hours, kind, source="tool", parent=parent, author=author))
    return records


def outcome(home):
    """All but the ids and the nights on which things were learned."""
    facts = [replace(fact, id="", learned=date.min) for fact in facts_of(home)]
    conflicts = [replace(conflict, id="", fact="", opened=date.min) for conflict in conflicts_of(home)]
    return sorted(map(repr, facts)), sorted(map(repr, conflicts))


def in_nights(home, records, rng):
    while records:
        count = rng.randrange(1, 9)
        run_night(home, records[:count])
        records = records[count:]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_arrival_order_gives_the_same_facts_and_conflicts(make_home, seed):
    rng = random.Random(seed)
    records = evidence(rng)
    at_once, shuffled = make_home(), make_home()
    run_night(at_once, records)
    in_nights(shuffled, rng.sample(records, len(records)), rng)
    assert outcome(shuffled) == outcome(at_once)
    assert facts_of(at_once)


@pytest.mark.parametrize("seed", SEEDS)
def test_deleting_a_record_gives_the_answers_of_never_having_had_it(make_home, seed):
    rng = random.Random(seed)
    records = evidence(rng)
    gone = {each.id: each for each in rng.sample(records, 3)}
    deleted, never = make_home(), make_home()
    in_nights(deleted, [*records, *(deletion(each, 10_000) for each in gone.values())], rng)
    run_night(never, [each for each in records if each.id not in gone])
    assert outcome(deleted) == outcome(never)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_running_twice_and_rebuilding_change_nothing(home, seed):
    def everything():
        with home.ledger.read() as connection:
            assert backlog(connection).keys() <= {"page"}
            return facts_of(home), conflicts_of(home), last_sequence(connection)

    rng = random.Random(seed)
    records = evidence(rng)
    in_nights(home, records, rng)
    before = everything()
    assert run_night(home, records, date(2026, 9, 1)).read == []
    assert everything() == before
    start_rebuild(home)
    assert run_night(home, night=date(2026, 9, 2)).read == []
    assert everything() == before
