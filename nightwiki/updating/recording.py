"""Writing a settled region down: its facts and conflicts with their ids, and the changes that this makes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.bodies import to_body
from nightwiki.ledger.registry import Issuer, redirect
from nightwiki.ledger.statements import delete_in, insert, upsert
from nightwiki.ledger.work import Waiting, enqueue
from nightwiki.model.change import Cause, Change
from nightwiki.model.claim import Claim
from nightwiki.model.correction import is_correction_id
from nightwiki.model.fact import Conflict, Fact
from nightwiki.reconciling.changes import carry_over, conflict_change, fact_change
from nightwiki.reconciling.correcting import Judged, apply_corrections, seats_of
from nightwiki.reconciling.identity import anchors_of, match_facts
from nightwiki.reconciling.resolution import Resolution, resolve
from nightwiki.reconciling.topics import Placed
from nightwiki.updating.regions import Region


@dataclass(frozen=True, slots=True)
class Settled:
    topic: Sequence[Placed]
    resolution: Resolution


class Recorder:
    """Collects within one transaction, and writes in bulk."""

    def __init__(self, connection: sa.Connection, night: date, counts: Counter[str]) -> None:
        self.connection, self.night, self.counts = connection, night, counts
        self.fact_ids, self.conflict_ids = Issuer(connection, "F"), Issuer(connection, "C")
        self.facts: list[Fact] = []
        self.conflicts: list[Conflict] = []
        self.changes: list[Change] = []
        self.anchors: dict[str, set[str]] = {}
        self.placements: list[dict[str, Any]] = []
        self.merged: dict[str, str] = {}
        self.pages: set[str] = set()
        self.corrections: dict[str, Claim | None] = {}
        """The claim of each correction in these regions, or None where it no longer has one."""

    def record(self, region: Region, judged: Sequence[Judged], cause: Cause) -> None:
        seats = {name: to_body(seat) for name, seat in seats_of(judged).items()}
        if region.corrections:
            judged = apply_corrections(judged, region.corrections)
        self.corrections |= dict.fromkeys(filter(is_correction_id, region.keys))
        self.corrections |= {c.id: c for each in judged for c, _ in each.topic if is_correction_id(c.id)}
        topics = [Settled(j.topic, resolve(j.topic, self.night, j.reason, doubtful=j.doubtful)) for j in judged]
        topics = sorted(topics, key=lambda t: (t.resolution.fact is None, t.topic[0][0].since, t.topic[0][0].id))
        anchors = [anchors_of(claim for claim, _ in settled.topic) for settled in topics]
        continued, merged = match_facts(anchors, region.anchors)
        for index, settled in enumerate(topics):
            fact, conflict = settled.resolution.fact, settled.resolution.conflict
            name = continued.get(index) or (self.fact_ids.issue() if fact else None)
            self.placements += [
                {"name": claim.id, "fact": name, "placement": to_body(placement), "seat": seats.get(claim.id)}
                for claim, placement in settled.topic
            ]
            if name is None:
                continue
            absorbed = [old for old, topic in merged.items() if topic == index and fact]
            for old in absorbed:
                self._absorb(region, old, name)
            if anchors[index] != region.anchors.get(name):
                self.anchors[name] = anchors[index]
            self._put(region, name, fact, conflict, cause)
        for name in sorted(region.facts.keys() - continued.values() - self.merged.keys()):
            self._put(region, name, None, None, cause)

    def _absorb(self, region: Region, old: str, name: str) -> None:
        self.merged[old] = name
        self.anchors[old] = set()
        if old in region.facts:
            self.pages |= pages_showing(region.facts[old])
        if conflict := region.conflicts.pop(old, None):
            if kept := region.conflicts.get(name):
                self.merged[conflict.id] = kept.id
            else:
                region.conflicts[name] = conflict

    def _put(self, region: Region, name: str, fact: Fact | None, conflict: Conflict | None, cause: Cause) -> None:
        before, earlier = region.facts.get(name), region.conflicts.get(name)
        if fact:
            fact = carry_over(before, replace(fact, id=name))
        elif before:
            fact = replace(before, status="withdrawn")
        else:
            return
        if conflict and earlier:
            conflict = replace(conflict, id=earlier.id, fact=name, opened=earlier.opened)
        elif conflict:
            conflict = replace(conflict, id=self.conflict_ids.issue(), fact=name, opened=self.night)
        if fact != before:
            self.facts.append(fact)
        if conflict and conflict != earlier:
            self.conflicts.append(conflict)
        elif earlier and not conflict:
            self.conflicts.append(replace(earlier, fact=name, closed=self.night))
        moved = (
            fact_change(before, fact, cause, self.night),
            conflict_change(earlier, conflict, fact, cause, self.night),
        )
        self.changes += filter(None, moved)
        self.pages |= pages_showing(fact) | (pages_showing(before) if before else set())

    def save(self) -> None:
        connection = self.connection
        self.fact_ids.save()
        self.conflict_ids.save()
        for old, new in self.merged.items():
            redirect(connection, old, new)
            connection.execute(schema.changes.update().where(schema.changes.c.fact == old).values(fact=new))
        delete_in(connection, schema.facts.c.id, self.merged)
        delete_in(connection, schema.conflicts.c.id, self.merged)
        upsert(connection, schema.facts, [_fact_row(fact) for fact in self.facts])
        rows = [{"id": c.id, "fact": c.fact, "open": c.closed is None, "body": to_body(c)} for c in self.conflicts]
        upsert(connection, schema.conflicts, rows)
        insert(connection, schema.changes, [{"fact": c.fact.id, "body": to_body(c)} for c in self.changes])
        delete_in(connection, schema.anchors.c.fact, self.anchors)
        insert(connection, schema.anchors, [{"anchor": a, "fact": f} for f, each in self.anchors.items() for a in each])
        delete_in(connection, schema.claims.c.id, self.corrections)
        ruled = filter(None, self.corrections.values())
        insert(
            connection, schema.claims, [{"id": c.id, "record": c.citation.record, "body": to_body(c)} for c in ruled]
        )
        if self.placements:
            connection.execute(
                schema.claims.update().where(schema.claims.c.id == sa.bindparam("name")), self.placements
            )
        delete_in(connection, schema.search_entries.c.holder, [*self.merged, *(fact.id for fact in self.facts)])
        insert(connection, schema.search_entries, [_entry(fact) for fact in self.facts if fact.status != "withdrawn"])
        enqueue(connection, "page", (Waiting(page, "source") for page in sorted(self.pages)))
        self.counts.update(
            f"{'conflicts' if c.conflict else 'facts'} {c.kind}" for c in self.changes if not c.fact.work
        )


def pages_showing(fact: Fact) -> set[str]:
    """As keys of waiting work: `subject:` and the name that the reader gave, or `person:` and a name."""
    people = [answer.value.text for answer in fact.answers if answer.value.type == "person"]
    owners = [fact.work.owner] if fact.work and fact.work.owner else []
    return {f"subject:{fact.subject}", *(f"person:{name}" for name in (*people, *owners))}


def _fact_row(fact: Fact) -> dict[str, Any]:
    return {
        "id": fact.id,
        "status": fact.status,
        "work": bool(fact.work),
        "subject": fact.subject,
        "subject_kind": fact.subject_kind,
        "body": to_body(fact),
    }


def _entry(fact: Fact) -> dict[str, Any]:
    quotes = [citation.quote for citation in fact.citations]
    return {
        "holder": fact.id,
        "record": None,
        "context": " > ".join(dict.fromkeys([fact.subject, fact.question, *(c.place for c in fact.citations)])),
        "text": "\n".join(dict.fromkeys([fact.statement, *quotes, *(old.value.text for old in fact.replaced)])),
    }
