"""Working out the facts and conflicts of the topics that were touched."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.registry import is_id
from nightwiki.ledger.statements import batches, select_in
from nightwiki.ledger.versions import load_latest
from nightwiki.ledger.work import MOST_FAILURES, acknowledge, note_failure, waiting
from nightwiki.model.change import CAUSES, Cause
from nightwiki.model.claim import Claim
from nightwiki.model.topic import Verdict
from nightwiki.reading.reader import Reader, Unanswered
from nightwiki.reconciling.correcting import Judged, Seat, seated
from nightwiki.reconciling.topics import form_topics, needs_judging, plain_verdict, split_by_verdict
from nightwiki.updating.progress import Outcome, report_progress
from nightwiki.updating.recording import Recorder
from nightwiki.updating.regions import Region, load_regions

KEYS_AT_ONCE = 3000
_Judged = list[tuple[list[Claim], Verdict | Unanswered]]


def settle_topics(ledger: Ledger, reader: Reader, night: date, outcome: Outcome) -> None:
    with ledger.read() as connection:
        work = {item.key: item for item in waiting(connection, "settle")}
        # A claim that the model will not group is settled with the links that it has.
        ungrouped = {item.key for item in waiting(connection, "group") if not item.failures}
    # Facts come last: one that has lost its claims may yet be found again by their replacements.
    due = sorted((key for key, item in work.items() if item.failures < MOST_FAILURES), key=is_id)
    done: set[str] = set()
    for batch in batches((key for key in due if key not in done), KEYS_AT_ONCE):
        with ledger.read() as connection:
            regions = load_regions(connection, batch)
        ready = [region for region in regions if ungrouped.isdisjoint(region.keys)]
        judged = _judge(ready, reader)
        with ledger.write() as connection:
            recorder = Recorder(connection, night, outcome.counts)
            settled: list[str] = []
            for region, topics in zip(ready, judged, strict=True):
                mine = [key for key in region.keys if key in work]
                if why := next((verdict for _, verdict in topics if isinstance(verdict, Unanswered)), None):
                    outcome.left[why] += 1
                    for key in mine if why.own_fault else ():
                        note_failure(connection, "settle", key, why.reason)
                else:
                    cause = min((work[key].cause for key in mine), key=CAUSES.index)
                    recorder.record(region, _split(topics), cause)
                    settled += mine
            finished = set(settled)
            for region in regions:
                # A deletion does not wait for the model.
                if finished.isdisjoint(region.keys) and _lost_a_side(connection, region):
                    recorder.record(region, _as_last_judged(connection, region), "source")
            recorder.save()
            acknowledge(connection, "settle", settled)
        done.update(key for region in regions for key in region.keys if key in work)
        report_progress("Reconciling", min(len(done), len(due)), len(due))


def settle_again(connection: sa.Connection, keys: Iterable[str], night: date, cause: Cause = "correction") -> None:
    """Settle these regions as the reader last judged them. Claims that it has yet to judge go on waiting."""
    recorder = Recorder(connection, night, Counter())
    for region in load_regions(connection, keys):
        recorder.record(region, _as_last_judged(connection, region), cause)
    recorder.save()


def _as_last_judged(connection: sa.Connection, region: Region) -> list[Judged]:
    table = schema.claims
    query = sa.select(table.c.id, table.c.seat).where(table.c.seat.is_not(None))
    rows = select_in(connection, query, table.c.id, region.claims)
    return seated((region.claims[name], from_body(Seat, seat)) for name, seat in rows)


def _lost_a_side(connection: sa.Connection, region: Region) -> bool:
    sides = [a.citations for fact in region.facts.values() if fact.status != "withdrawn" for a in fact.answers]
    sides += [side.citations for conflict in region.conflicts.values() for side in conflict.sides]
    return not all(load_latest(connection, {citation.record for citation in side}) for side in sides)


def _judge(regions: Sequence[Region], reader: Reader) -> list[_Judged]:
    topics = [form_topics(region.claims, region.links, reader.apart) for region in regions]
    verdicts = iter(list(reader.judge([topic for each in topics for topic in each if needs_judging(topic)])))
    return [[(t, next(verdicts) if needs_judging(t) else plain_verdict(t)) for t in each] for each in topics]


def _split(topics: _Judged) -> list[Judged]:
    return [
        Judged(placed, verdict.reason, verdict.doubtful)
        for topic, verdict in topics
        if isinstance(verdict, Verdict)
        for placed in split_by_verdict(topic, verdict)
    ]
