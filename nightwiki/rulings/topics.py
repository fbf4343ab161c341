"""Rulings on one topic, which is named by the id of its fact or of its conflict."""

from collections.abc import Sequence
from dataclasses import replace

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.versions import find_keys
from nightwiki.model.claim import Assertion
from nightwiki.model.correction import Correction
from nightwiki.model.people import Roster
from nightwiki.model.value import Value
from nightwiki.rulings.answers import asked_and_answered, read_answer, read_revision, restate
from nightwiki.rulings.enacting import Bench, By, Ruling, enact, one_line
from nightwiki.rulings.finding import Case, anchors_to, find_case
from nightwiki.updating.loading import load_roster
from nightwiki.values import Clock


def pick(home: Home, name: str, side: int, by: By) -> Ruling:
    """Say which side of a conflict is right. Sides count from 1, in the conflict's own order."""

    def decide(bench: Bench) -> Correction:
        case = find_case(bench.connection, name)
        conflict = case.open_conflict
        if not 1 <= side <= len(conflict.sides):
            sides = ", ".join(f"{number} for {each.value.text}" for number, each in enumerate(conflict.sides, 1))
            raise UsageError(f"{conflict.id} has no side {side}. Pick {sides}.")
        chosen = conflict.sides[side - 1]
        correction = _answering(bench, case, chosen.value, chosen.statement)
        return replace(correction, groups=(*correction.groups, anchors_to(case.behind(chosen))))

    return enact(home, by, decide)


def answer(home: Home, name: str, words: str, by: By) -> Ruling:
    """Give the right answer, such as "17 April". It is read as the type that the topic has."""

    def decide(bench: Bench) -> Correction:
        case = find_case(bench.connection, name)
        value = read_answer(case.fact, _allowed(bench, words), *_surroundings(bench, case))
        return _answering(bench, case, value, restate(case.fact, value))

    return enact(home, by, decide)


def reword(home: Home, name: str, before: str, after: str, by: By) -> Ruling:
    """Give the right answer by changing the fact's statement, which was `before`."""

    def decide(bench: Bench) -> Correction:
        case, statement = find_case(bench.connection, name), _allowed(bench, after)
        value = read_revision(case.fact, before, statement, *_surroundings(bench, case))
        return replace(_answering(bench, case, value, statement), words=statement)

    return enact(home, by, decide)


def dismiss(home: Home, name: str, by: By) -> Ruling:
    """Say "not a conflict". Disputed sides each become a fact, and an outdated page is taken as history."""

    def decide(bench: Bench) -> Correction:
        case = find_case(bench.connection, name)
        conflict = case.open_conflict
        groups = tuple(anchors_to(case.behind(side)) for side in conflict.sides)
        correction = bench.correction("dismiss", "topic", f"{conflict.id} is not a conflict", case.times)
        return replace(correction, groups=groups, stale=conflict.kind == "stale")

    return enact(home, by, decide)


def retract(home: Home, name: str, by: By) -> Ruling:
    """Say "wrong". The fact is withdrawn, and no answer that it replaced comes back."""

    def decide(bench: Bench) -> Correction:
        case = find_case(bench.connection, name)
        if case.fact.status == "withdrawn":
            raise UsageError(f"{case.fact.id} is already withdrawn.")
        correction = bench.correction("retract", "topic", f"{case.fact.id} is wrong", case.times)
        return replace(correction, groups=(case.anchors(),))

    return enact(home, by, decide)


def merge_topics(home: Home, name: str, other: str, by: By) -> Ruling:
    """Say that two facts answer one question."""

    def decide(bench: Bench) -> Correction:
        a, b = (find_case(bench.connection, each) for each in (name, other))
        if a.fact.id == b.fact.id:
            raise UsageError(f"Both are already the one fact {a.fact.id}.")
        if bool(a.fact.work) != bool(b.fact.work):
            raise UsageError(f"Only one of {a.fact.id} and {b.fact.id} is open work, so they cannot be merged.")
        words = f"{a.fact.id} and {b.fact.id} answer the same question"
        correction = bench.correction("merge", "topic", words, [*a.times, *b.times])
        return replace(correction, groups=(a.anchors(), b.anchors()))

    return enact(home, by, decide)


def split_topic(home: Home, name: str, records: Sequence[str], by: By) -> Ruling:
    """Say that what these records (ids, ticket keys or URLs) claim answers another question than the rest."""

    def decide(bench: Bench) -> Correction:
        case = find_case(bench.connection, name)
        cited = {anchor.record: claim.citation for anchor, (claim, _) in zip(case.anchors(), case.claims, strict=True)}
        choices = ", ".join(f"{citation.source}:{citation.id}" for citation in cited.values())
        keys: set[str] = set()
        for record in records:
            if not (found := cited.keys() & find_keys(bench.connection, record)):
                raise UsageError(f"{case.fact.id} does not rest on {record!r}. Its records are {choices}.")
            keys |= found
        if not keys or keys == cited.keys():
            raise UsageError(f"Name some of the records behind {case.fact.id}, but not all: {choices}.")
        groups = tuple(tuple(a for a in case.anchors() if (a.record in keys) == leaves) for leaves in (False, True))
        correction = bench.correction("split", "topic", f"{case.fact.id} mixed up two questions", case.times)
        return replace(correction, groups=groups)

    return enact(home, by, decide)


def _allowed(bench: Bench, words: str) -> str:
    given = one_line(words, 1000)
    if load_bans(bench.connection).redact(given, bench.by.at) != given:
        raise UsageError("The answer names a person who has been forgotten.")
    return given


def _surroundings(bench: Bench, case: Case) -> tuple[Clock, Roster]:
    settings = bench.settings
    clock = Clock(bench.moment(case.times).astimezone(settings.zone), settings.date_order)
    return clock, load_roster(bench.connection, settings)


def _answering(bench: Bench, case: Case, value: Value, statement: str) -> Correction:
    fact = case.fact
    says = Assertion(fact.subject, fact.question, one_line(statement, 500), value, "", subject_kind=fact.subject_kind)
    correction = bench.correction("answer", "topic", asked_and_answered(fact, value), case.times)
    return replace(correction, groups=(case.anchors(),), says=replace(says, stance="changes", work=fact.work))
