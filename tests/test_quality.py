"""A floor under the local reader's figures, by the scorer's own definitions. docs/quality.md has the figures."""

import importlib.util
from datetime import date
from pathlib import Path

from nightwiki.ledger.facts import load_subjects
from nightwiki.ledger.records import store_records
from nightwiki.model.record import Record
from nightwiki.queries.search import result_json, search
from nightwiki.queries.shapes import conflict_json, fact_json
from nightwiki.updating.update import update_claims, update_facts
from tests.scripted import conflicts_of, facts_of

SCENARIOS = Path(__file__).parents[1] / "benchmarks" / "scenarios"
FLOORS = {"precision": 0.80, "typed_recall": 0.40, "answers": 0.50, "quotes": 1.00, "search": 0.90}
MOST_JUNK = 0.08


def test_the_local_reader_holds_its_figures(shared, make_home):
    spec = importlib.util.spec_from_file_location("score", shared / "evaluation" / "score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    tally = scorer.Tally()
    for folder in [shared / "evaluation" / "payouts", *sorted(SCENARIOS.iterdir())]:
        scenario, home, previous = scorer.Scenario(folder), make_home(), ""
        for day in scenario.labels["checkpoints"]:
            records = [Record(**line) for line in scenario.records if previous < line["at"][:10] <= day]
            with home.ledger.write() as connection:
                store_records(connection, records)
            update_claims(home, date.fromisoformat(day))
            update_facts(home, date.fromisoformat(day))
            with home.ledger.read() as connection:
                subjects = load_subjects(connection)
            scorer.score_conflicts(scenario, day, [conflict_json(c, subjects) for c in conflicts_of(home)], tally)
            scorer.score_facts(scenario, day, [fact_json(fact, subjects) for fact in facts_of(home)], tally)
            previous = day
        for topic in scenario.topics:
            if (answer := scorer.state_on(topic, previous)["current"]) is not None:
                results = map(result_json, search(home, topic["question"], 5))
                tally.add("search", any(answer in scenario.values(topic, each) for each in results), topic["question"])
    figures = tally.figures()
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
    assert figures["junk"] <= MOST_JUNK
