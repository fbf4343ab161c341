"""The model reader."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import sqlalchemy as sa

from nightwiki.config.model import ModelSettings
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.nights import Usage, add_usage, usage_of
from nightwiki.ledger.remit import load_remit
from nightwiki.ledger.statements import insert_missing, select_in
from nightwiki.model.claim import Claim, Reading
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.passage import Passage
from nightwiki.model.topic import Neighbourhood, Verdict
from nightwiki.reading.reader import Unanswered
from nightwiki.reading.remote.asking import Asker
from nightwiki.reading.remote.extracting import extract_task
from nightwiki.reading.remote.grouping import GROUP, Pair, card, differ_in_a_digit, halves, lay_out
from nightwiki.reading.remote.judging import JUDGE, for_topic, make_case
from nightwiki.reading.remote.spending import Budget

EXTRACT_SHARE = 0.6
GROUP_SHARE = 0.85
"""Each step leaves some of the budget to the next, so that what was read tonight also reaches the wiki tonight."""
MOST_SUBJECTS = 60
MOST_HALVINGS = 4


@dataclass
class ModelReader:
    name: str
    home: Home
    asker: Asker
    neighbours: int = 12
    closeness: float = 0.4

    @classmethod
    def open(cls, name: str, home: Home, settings: ModelSettings, night: date) -> Self:
        def record(usage: Usage) -> None:
            with home.ledger.write() as connection:
                add_usage(connection, night, usage)

        with home.ledger.read() as connection:
            budget = Budget(settings, usage_of(connection, night), record)
        return cls(name, home, Asker(settings, home.secrets, budget))

    def extract(self, passages: Sequence[Passage]) -> Iterator[Reading | Unanswered]:
        with self.home.ledger.read() as connection:
            remit = load_remit(connection)
        return self.asker.ask(extract_task(self._subjects(), remit), passages, EXTRACT_SHARE)

    def group(self, neighbourhoods: Sequence[Neighbourhood]) -> Iterator[Mapping[str, float] | Unanswered]:
        asked = [
            {
                other.id: self._pair(each.claim, other)
                for other, _ in each.neighbours
                if not self.apart(each.claim, other)
            }
            for each in neighbourhoods
        ]
        same = self._compare({pair for pairs in asked for pair in pairs.values()})
        for each, pairs in zip(neighbourhoods, asked, strict=True):
            failed = [v for pair in pairs.values() if isinstance(v := same[pair], Unanswered)]
            known = {o.id: cosine for o, cosine in each.neighbours if o.id in pairs and same[pairs[o.id]] is True}
            # A pair that the model will not look at counts as different for now, or it would hold up both claims.
            outage = next((why for why in failed if not why.own_fault), None)
            yield outage or (replace(failed[0], known=known) if failed else known)

    def apart(self, a: Claim, b: Claim) -> bool:
        return differ_in_a_digit(a, b)

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict | Unanswered]:
        cases = [make_case(topic, self.home.settings.zone) for topic in topics]
        keys = [fingerprint(self.asker.settings.name, JUDGE.instructions, case.text) for case in cases]
        table = schema.verdicts
        with self.home.ledger.read() as connection:
            rows = select_in(connection, sa.select(table.c.key, table.c.body), table.c.key, keys)
            verdicts: dict[str, Verdict | Unanswered] = {key: from_body(Verdict, body) for key, body in rows}
        new = {key: case for key, case in zip(keys, cases, strict=True) if key not in verdicts}
        for (key, case), verdict in zip(new.items(), self.asker.ask(JUDGE, list(new.values())), strict=True):
            verdicts[key] = verdict
            if isinstance(verdict, Verdict):
                cited = {c.record for claim in case.shown for c in (claim.citation, *claim.support)}
                row = {"key": key, "records": json.dumps(sorted(cited), ensure_ascii=False), "body": to_body(verdict)}
                with self.home.ledger.write() as connection:
                    insert_missing(connection, table, [row])
        for topic, case, key in zip(topics, cases, keys, strict=True):
            verdict = verdicts[key]
            yield verdict if isinstance(verdict, Unanswered) else for_topic(topic, case, verdict)

    @staticmethod
    def _pair(a: Claim, b: Claim) -> Pair:
        first, second = sorted((card(a), card(b)))
        return first, second

    def _compare(self, pairs: set[Pair]) -> dict[Pair, bool | Unanswered]:
        asking = fingerprint(self.asker.settings.name, GROUP.instructions)
        keys = {pair: fingerprint(asking, pair) for pair in pairs}
        table = schema.pairs
        with self.home.ledger.read() as connection:
            cached = {key: same for key, same in select_in(connection, table.select(), table.c.key, keys.values())}
        same: dict[Pair, bool | Unanswered] = {pair: cached[key] for pair, key in keys.items() if key in cached}
        same |= {(a, b): True for a, b in pairs if a == b}
        sheets = list(lay_out(pairs - same.keys()))
        for _ in range(MOST_HALVINGS + 1):
            spoilt = []
            for sheet, reply in zip(sheets, self.asker.ask(GROUP, sheets, GROUP_SHARE), strict=True):
                if isinstance(reply, Unanswered):
                    same |= dict.fromkeys(sheet.pairs, reply)
                    spoilt += halves(sheet) if reply.own_fault and len(sheet.pairs) > 1 else []
                    continue
                same |= reply
                with self.home.ledger.write() as connection:
                    insert_missing(connection, table, [{"key": keys[p], "same": v} for p, v in reply.items()])
            sheets = spoilt
        return same

    def _subjects(self) -> list[str]:
        """A hint, so that tonight's claims use the names that the wiki has. It is no part of a reply's key."""
        declared = {
            project.name: f"{project.name} (also: {', '.join(project.aliases)})" if project.aliases else project.name
            for project in self.home.settings.projects
        }
        subjects, facts = schema.subjects, schema.facts
        query = (
            sa.select(subjects.c.name)
            .join(facts, facts.c.subject == subjects.c.named)
            .where(subjects.c.kind != "person", facts.c.status != "withdrawn")
            .group_by(subjects.c.name)
            .order_by(sa.func.count().desc(), subjects.c.name)
        )
        with self.home.ledger.read() as connection:
            known = connection.scalars(query.limit(MOST_SUBJECTS)).all()
        return [*declared.values(), *sorted(name for name in known if name not in declared)]
