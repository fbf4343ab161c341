"""People's notes and pages in the wiki, as records."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from urllib.parse import quote

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.records import delete_records, store_records
from nightwiki.ledger.schema import records
from nightwiki.ledger.versions import load_latest
from nightwiki.model.cleaning import clean_record, clean_text
from nightwiki.model.record import Record, record_key
from wiki_repo.edits import BY_HAND, parts_of
from wiki_repo.git.repository import Repository
from wiki_repo.pages.revisions import own_words
from wiki_repo.pages.text import unescape

SOURCE = "wiki"
_SITE = "own"
"""Sets these apart from records that someone imports from another wiki."""
_NEVER = re.compile(r"(?:digests|sessions|skills|policies)/|(?:knowledge|notes)/remembered\.md|(?:.*/)?\.")
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Hand:
    author: str
    at: datetime
    commit: str = ""


def store_own_writing(home: Home, repository: Repository, hands: Mapping[str, Hand], local: str) -> int:
    """`hands` says who last committed the files that changed. Gives the number of records that changed."""
    now = datetime.now(UTC)
    hands = {**hands, **{path: Hand(local, now) for path in repository.uncommitted() if path.endswith(".md")}}
    with home.ledger.read() as connection:
        keys = connection.scalars(sa.select(records.c.key).filter_by(source=SOURCE, site=_SITE)).all()
        stored, bans = {each.id: each for each in load_latest(connection, keys).values()}, load_bans(connection)
    fresh, gone = [], []
    for path in sorted(p for p in {*hands, *stored} if not _NEVER.match(p) and clean_text(p) == p and len(p) < 1000):
        before = stored.get(path)
        record = _record(home, repository, path, hands.get(path) or Hand(local, now), before)
        if record is None:
            gone += [record_key(SOURCE, _SITE, path)] if before else []
        elif (admitted := bans.admit(clean_record(record))) and (not before or before.text != admitted.text):
            fresh.append(record)
    if not (fresh or gone):
        return 0
    with home.ledger.write() as connection:
        counts = store_records(connection, fresh, shelves=dict.fromkeys((record.key for record in fresh), ""))
        return counts.new + counts.edited + delete_records(connection, gone, now)


def _record(home: Home, repository: Repository, path: str, hand: Hand, before: Record | None) -> Record | None:
    parts = parts_of(repository, path)
    if not (text := clean_text(own_words(parts.own))):
        return None
    heading = _TITLE.search(parts.generated or text)
    address = home.settings.wiki.url
    return Record(
        source=SOURCE,
        site=_SITE,
        id=path,
        kind="page",
        # Commits arrive out of order, and what the file holds now is its latest version.
        at=max(hand.at, before.at + timedelta(seconds=1)) if before else hand.at,
        author=None if hand.author == BY_HAND else hand.author,
        container=SOURCE,
        url=f"{address.rstrip('/')}/{quote(path)}" if address else None,
        title=clean_text(unescape(heading[1])) if heading else PurePosixPath(path).stem,
        text=text,
    )
