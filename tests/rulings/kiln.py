"""A team whose sources disagree, a second reader, and ways to look at the outcome."""

import re
from dataclasses import replace
from datetime import timedelta

from nightwiki.ledger.marks import set_mark
from nightwiki.model.claim import Draft, Quote, Reading
from nightwiki.reading.reader import Unanswered
from nightwiki.rulings import By
from nightwiki.updating.update import start_rebuild
from tests.scripted import START, ScriptedReader, conflicts_of, facts_of, page, record, run_night

RECORDS = [
    page("spec", "Kiln / launch is 3 April 2026\n\nKiln / heat is 900", title="Kiln spec"),
    record("m1", "Kiln / launch is now 17 April 2026", 30),
    record("m2", "Kiln / heat is 950", 60, author="Omar Haddad"),
    record("m3", "Kiln / fuel is gas", 90),
    record("m4", "Kiln / the permit is blocked", 120),
]
LATER = 300
"""Hours after `START` at which no ruling of `by` has yet to come."""


def by(hours=200, **more):
    return By("Noor Aziz", at=START + timedelta(hours=hours), **more)


class OtherReader(ScriptedReader):
    """It quotes only the end of a line, and words and labels everything in its own way."""

    name = "other"

    def extract(self, passages):
        for reading in super().extract(passages):
            yield Reading(tuple(map(_reworded, reading.drafts)))

    def judge(self, topics):
        for verdict in super().judge(topics):
            labels = sorted({placement.answer for placement in verdict.placements.values()})
            placed = {n: replace(p, answer="ABCDEF"[labels.index(p.answer)]) for n, p in verdict.placements.items()}
            yield replace(verdict, placements=placed)


class LonerReader(OtherReader):
    """It takes no two claims for one question."""

    name = "loner"

    def group(self, neighbourhoods):
        return ({} for _ in neighbourhoods)


class AwayReader(ScriptedReader):
    def extract(self, items):
        return (Unanswered("The model is away.") for _ in items)

    group = judge = extract


def _reworded(draft):
    says = replace(draft.says, gist=f"what is the {draft.says.gist}")
    return Draft(Quote(draft.quote.part, re.sub(r".* / ", "", draft.quote.text)), says)


def change_reader(home, reader):
    with home.ledger.write() as connection:
        set_mark(connection, "reader", "another")
    assert run_night(home, reader=reader).read


def rebuild(home):
    start_rebuild(home)
    run_night(home)


def about(home, question, **options):
    return [fact for fact in facts_of(home, **options) if fact.question == question]


def id_of(home, question, **options):
    return about(home, question, **options)[0].id


def conflict_on(home, question):
    return next(conflict for conflict in conflicts_of(home) if conflict.question == question)


def state(home, question):
    """Its facts' values, and the kinds of its conflicts."""
    kinds = [conflict.kind for conflict in conflicts_of(home) if conflict.question == question]
    return sorted(fact.value for fact in about(home, question)), kinds
