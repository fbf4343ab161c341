import pytest

from nightwiki.lessons.local.reader import LocalSessionReader
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit
from nightwiki.lessons.triggers import find_trigger, trigger_name
from nightwiki.reading.embedding import embedder
from training.lessons_figures import all_figures

TASK = "Draft the March invoice for Ormsby"


@pytest.mark.parametrize(
    ("rule", "request_", "fits"),
    [
        (Wording("Add the PO number.", TASK), "can you invoice Ormsby for April?", True),
        (Wording("Add the PO number.", TASK), "Draft the March invoice for Tolland", False),
        (Wording("Add the PO number.", TASK), "Draft the contract for Ormsby", False),
        (Wording("On all invoices, add the PO number.", TASK), "Draft the March invoice for Tolland", True),
        (Wording("For each item, give the date.", TASK), "Ormsby invoice for June", True),
        (Wording("", "deploy the shop to staging"), "deploy the shop to production", False),
        (Wording("", "Use when writing release notes"), "draft the release notes for the tablet app", True),
        (Wording("Ormsby pays by cheque."), TASK, True),
        (Wording("Tolland pays by cheque."), TASK, False),
        (Wording("", ""), TASK, False),
        (Wording("Add the PO number.", TASK), "", False),
    ],
)
def test_fit(rule, request_, fits):
    assert (fit(embedder(), request_, [rule])[0] >= 0.5) == fits


@pytest.mark.parametrize(
    ("older", "newer", "relation"),
    [
        (Wording("Terms are 30 days.", TASK), Wording("Terms are 60 days now.", "Ormsby invoices"), "replaces"),
        (Wording("Terms are 30 days.", TASK), Wording("Terms are 60 days now.", "Tolland invoices"), "apart"),
        (Wording("Terms are 30 days.", TASK), Wording("Tolland invoices now have terms of 60 days."), "apart"),
        (Wording("Terms are 30 days.", TASK), Wording("terms are 30 days.", "invoice Ormsby for May"), "repeats"),
        (Wording("Terms are 30 days.", TASK), Wording("Attach the timesheet.", TASK), "apart"),
        (Wording("In everything you write, no emojis."), Wording("Use emojis.", "Write a tweet with emojis"), "apart"),
        (Wording("The depot opens at 7."), Wording("The depot opens at 6."), "replaces"),
    ],
)
def test_relate(older, newer, relation):
    assert list(LocalSessionReader(embedder()).relate([(older, newer)])) == [relation]


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("before_deploy", ["before you deploy", "before deploying to prod", "Before-Deploy", "pre-deployment"]),
        ("after_merge", ["after merging", "once it is merged", "postMerge"]),
        ("before_migrate", ["before running migrations", "prior to any migration"]),
        ("on_test", ["when testing"]),
        ("", ["", " - "]),
    ],
)
def test_each_way_to_say_a_moment_gives_one_name(name, ways):
    assert {trigger_name(way) for way in [name, *ways]} == {name}


def test_a_place_or_a_time_is_no_trigger():
    rules = ["Put the summary before the table", "Send it before noon", "Lint before committing the code"]
    assert list(map(find_trigger, rules)) == ["", "", "before_commit"]


FLOORS = {"rule fits": 0.78, "wide rule fits": 0.74, "subject fits": 0.74, "repeats found": 0.7}
FLOORS |= {"replaces found": 0.7, "sentences labelled right": 0.75, "lessons found": 0.75, "comes back": 0.68}
CEILINGS = {"rule leaks": 0.14, "wide rule leaks": 0.14, "subject leaks": 0.16, "wrongly replaced": 0.11}
CEILINGS |= {"wrongly a repeat": 0.04, "false lessons": 0.2, "reaches a neighbour": 0.1}


def test_figures_on_the_examples_kept_aside():
    shares = {name: sum(cases) / len(cases) for name, cases in all_figures(embedder()).items()}
    assert {name: shares[name] for name in FLOORS if shares[name] < FLOORS[name]} == {}
    assert {name: shares[name] for name in CEILINGS if shares[name] > CEILINGS[name]} == {}
