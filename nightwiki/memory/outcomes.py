"""Learning from use: what was given is logged, what helped ranks higher, and what misled is flagged."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.retrievals import Retrieval, load_retrieval, load_usefulness, save_retrieval, save_usefulness
from nightwiki.memory.access import Access
from nightwiki.memory.items import Item, one_line
from nightwiki.model.cleaning import clean_text
from nightwiki.model.entry import Usefulness

MOST_LOGGED = 1000
_RATED = ("reminder", "rule", "fact", "episode")


def merit(use: Usefulness) -> float:
    """Added to a relevance of 0 to 1. It is bounded, so that a favourite cannot answer every question."""
    return 0.2 * math.tanh((use.helped - 2 * use.misled) / 3)


def new_retrieval_id() -> str:
    return f"U{secrets.token_hex(6)}"


def log_retrieval(access: Access, name: str, request: str, trigger: str, items: Sequence[Item]) -> None:
    rated = tuple(item.id for item in items if item.kind in _RATED)
    with access.home.ledger.write() as connection:
        asked = (_loggable(access, connection, request), rated, _loggable(access, connection, trigger))
        save_retrieval(connection, Retrieval(name, access.own, access.now, *asked))
        note_use(connection, [item.id for item in items if item.kind == "episode"], access.now)


def note_use(connection: sa.Connection, episodes: Sequence[str], now: datetime) -> None:
    """An episode that is used is not archived."""
    save_usefulness(connection, {k: replace(use, used=now) for k, use in load_usefulness(connection, episodes).items()})


def report_outcome(
    access: Access, name: str, success: bool, helped: Sequence[str] | None, misled: Sequence[str], note: str
) -> Retrieval:
    # Policies, skills and passages are given too, but are named by a path or a source, and have no rating.
    misled = [item for item in misled if item.isalnum()]
    helped = helped and [item for item in helped if item.isalnum()]
    with access.home.ledger.write() as connection:
        if not access.leaves_traces(connection):
            raise UsageError("Nothing is logged while incognito or with memory switched off.")
        retrieval = load_retrieval(connection, access.own, name.strip())
        if retrieval is None:
            raise UsageError(f"There is no retrieval {name[:100]!r}. Its id ends what `context` or `search` gave.")
        if strays := sorted({*(helped or ()), *misled} - set(retrieval.items)):
            given = ", ".join(retrieval.items) or "nothing"
            raise UsageError(f"{', '.join(strays)[:200]} cannot be rated here. {retrieval.id} gave {given}.")
        if helped is None:
            helped = retrieval.items if success else ()
        reported = replace(
            retrieval,
            success=success,
            helped=tuple(sorted(set(helped) - set(misled))),
            misled=tuple(sorted(set(misled))),
            note=_loggable(access, connection, note),
        )
        uses = load_usefulness(connection, {*reported.helped, *reported.misled, *retrieval.helped, *retrieval.misled})
        save_usefulness(connection, {item: _rated(item, use, retrieval, reported) for item, use in uses.items()})
        save_retrieval(connection, reported)
    return reported


def clear_flag(connection: sa.Connection, item: str, used: datetime | None = None) -> None:
    use = load_usefulness(connection, [item])[item]
    if use.flagged or used:
        save_usefulness(connection, {item: replace(use, flagged=False, misled=0, used=used or use.used)})


def _rated(item: str, use: Usefulness, before: Retrieval, after: Retrieval) -> Usefulness:
    """A second report on one retrieval takes the place of the first."""
    helped, misled = (
        (item in new) - (item in old) for old, new in ((before.helped, after.helped), (before.misled, after.misled))
    )
    times = max(0, use.misled + misled)
    return replace(use, helped=max(0, use.helped + helped), misled=times, flagged=times > 0)


def _loggable(access: Access, connection: sa.Connection, text: str) -> str:
    return str(load_bans(connection).redact(one_line(clean_text(text))[:MOST_LOGGED], access.now))
