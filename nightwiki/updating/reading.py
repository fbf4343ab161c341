"""Reading the units that wait: only passages that no reply is cached for reach the reader."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.claims import claims_of_records, replace_claims
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.remit import load_remit
from nightwiki.ledger.statements import batches, delete_in, insert, insert_missing, select_in
from nightwiki.ledger.work import MOST_FAILURES, Waiting, acknowledge, note_failure, waiting
from nightwiki.model.claim import Claim, Reading, Refused
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.people import Roster
from nightwiki.reading.checking import check_readings, without_ignored
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.excerpt import Excerpt, Surroundings
from nightwiki.reading.reader import Reader, Unanswered
from nightwiki.reading.units import Unit
from nightwiki.reconciling.neighbours import pack
from nightwiki.updating.loading import load_roster, load_titles, load_units
from nightwiki.updating.progress import Outcome, report_progress

UNITS_AT_ONCE = 400


@dataclass
class Cut:
    """A waiting unit in passages."""

    work: Waiting
    members: list[str]
    references: set[str]
    excerpts: list[tuple[str, Excerpt]]
    """Each with the key of its passage's reading."""
    readings: dict[str, Reading | Unanswered] = field(default_factory=dict)

    @property
    def unread(self) -> dict[str, Excerpt]:
        # A session is searchable, but an agent repeating the wiki is not evidence.
        return {k: e for k, e in self.excerpts if k not in self.readings and e.passage.parts[0].kind != "session"}

    @property
    def unanswered(self) -> list[tuple[Excerpt, Unanswered]]:
        return [(e, why) for key, e in self.excerpts if isinstance(why := self.readings.get(key), Unanswered)]


def read_units(ledger: Ledger, settings: Settings, reader: Reader, embedder: Embedder) -> Outcome:
    outcome = Outcome()
    with ledger.read() as connection:
        due = [item for item in waiting(connection, "read") if item.failures < MOST_FAILURES]
        roster = load_roster(connection, settings)
    for number, batch in enumerate(batches(due, UNITS_AT_ONCE)):
        with ledger.read() as connection:
            cuts = cut_units(connection, batch, settings, roster, reader.name)
        unread = [(cut, key, excerpt) for cut in cuts for key, excerpt in cut.unread.items()]
        replies = zip(unread, reader.extract([excerpt.passage for _, _, excerpt in unread]), strict=True)
        for count, some in enumerate(batches(replies, 50)):
            for (cut, key, _), reply in some:
                cut.readings[key] = reply
            rows = [
                {"unit": cut.work.key, "reader": reader.name, "passage": key, "body": to_body(reply)}
                for (cut, key, _), reply in some
                if isinstance(reply, Reading)
            ]
            with ledger.write() as connection:  # at once, because replies cost money
                insert_missing(connection, schema.readings, rows)
            outcome.counts["passages read"] += len(rows)
            report_progress("Reading", number * UNITS_AT_ONCE + len(batch) * count * 50 // len(unread), len(due))
        _store(ledger, cuts, reader.name, embedder, outcome)
        report_progress("Reading", number * UNITS_AT_ONCE + len(batch), len(due))
    return outcome


def cut_units(
    connection: sa.Connection, batch: Sequence[Waiting], settings: Settings, roster: Roster, reader: str
) -> list[Cut]:
    """With the readings that are cached."""
    loaded = load_units(connection, [Unit.parse(item.key) for item in batch], settings.zone)
    references = [each.references for each in loaded]
    titles = load_titles(connection, set().union(*references))
    surroundings = Surroundings(settings, roster, titles, load_remit(connection).keep)
    cuts = {
        item.key: Cut(item, each.members, names, [(fingerprint(to_body(e.passage)), e) for e in each.cut(surroundings)])
        for item, each, names in zip(batch, loaded, references, strict=True)
    }
    table = schema.readings
    query = sa.select(table.c.unit, table.c.passage, table.c.body).where(table.c.reader == reader)
    for unit, key, body in select_in(connection, query, table.c.unit, cuts):
        cuts[unit].readings[key] = from_body(Reading, body)
    return list(cuts.values())


def _store(ledger: Ledger, cuts: Sequence[Cut], reader: str, embedder: Embedder, outcome: Outcome) -> None:
    owners = {key: cut.work for cut in cuts for key in cut.members}
    with ledger.read() as connection:
        stored = [claim for claim, _ in claims_of_records(connection, owners)]
        remit = load_remit(connection)
    claims: dict[str, Claim] = {}
    refused: dict[str, list[Refused]] = {}
    for cut in cuts:
        read = [(e, r) for key, e in cut.excerpts if isinstance(r := cut.readings.get(key), Reading)]
        checked = without_ignored(check_readings(read, set(cut.members)), remit)
        fresh = _with_unread(checked.claims, stored, cut) if cut.unanswered else checked.claims
        claims |= {claim.id: claim for claim in fresh if claim.citation.record in owners}
        refused |= {key: each for key, each in checked.refused.items() if key in owners}
        outcome.counts["claims dropped as unsupported"] += checked.dropped
        outcome.left.update(why for _, why in cut.unanswered)
    new = sorted(claims.keys() - {claim.id for claim in stored})
    gists = dict(zip(new, pack(embedder.embed([claims[name].says.gist for name in new])), strict=True))
    with ledger.write() as connection:
        outcome.counts["new claims"] += replace_claims(connection, owners, list(claims.values()), gists)
        delete_in(connection, schema.rejections.c.record, owners)
        rows = [{"record": key, "body": to_body(each, list[Refused])} for key, each in refused.items()]
        insert(connection, schema.rejections, rows)
        _index(connection, cuts, list(owners))
        for cut in cuts:
            if faults := [why.reason for _, why in cut.unanswered if why.own_fault]:
                note_failure(connection, "read", cut.work.key, faults[0])
            if unused := cut.readings.keys() - {key for key, _ in cut.excerpts}:
                table = schema.readings
                delete_in(connection, table.c.passage, unused, table.c.unit == cut.work.key, table.c.reader == reader)
        acknowledge(connection, "read", [cut.work.key for cut in cuts if not cut.unanswered])


def _with_unread(fresh: list[Claim], stored: list[Claim], cut: Cut) -> list[Claim]:
    """A passage keeps its claims until their replacement is stored."""
    parts = [(part, why) for excerpt, why in cut.unanswered for part in excerpt.passage.parts if not part.background]
    # After an outage a record waits whole, so that half an edit is never taken for a withdrawal. A passage
    # that the model will not read must not hold up the rest of its page.
    held = {part.record for part, why in parts if not why.own_fault}
    members = set(cut.members)
    shown = {part.record for _, excerpt in cut.excerpts for part in excerpt.passage.parts}
    kept = [
        claim
        for claim in stored
        if (record := claim.citation.record) in members
        and all(citation.record in shown for citation in claim.support)
        and (record in held or any(part.record == record and claim.citation.quote in part.text for part, _ in parts))
    ]
    return [claim for claim in fresh if claim.citation.record not in held] + kept


def _index(connection: sa.Connection, cuts: Sequence[Cut], members: list[str]) -> None:
    """What search finds, and what each unit mentions."""
    delete_in(connection, schema.search_entries.c.record, members)
    entries = [
        {"holder": cut.work.key, "record": part.record, "text": part.text}
        | {"context": " > ".join(filter(None, (part.author, passage.container, passage.title, *passage.headings)))}
        for cut in cuts
        for _, excerpt in cut.excerpts
        for passage in [excerpt.passage]
        for part, origin in zip(passage.parts, excerpt.origins, strict=True)
        if origin.until is None and not part.background
    ]
    insert(connection, schema.search_entries, entries)
    delete_in(connection, schema.mentions.c.unit, [cut.work.key for cut in cuts])
    insert(connection, schema.mentions, [{"alias": name, "unit": c.work.key} for c in cuts for name in c.references])
