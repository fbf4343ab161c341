"""Noticing what the team has written in its policy on what to keep and ignore."""

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.remit import load_remit, save_remit
from nightwiki.memory.folders import read_file
from nightwiki.model.cleaning import clean_text
from nightwiki.model.remit import REMIT_FILE, Remit, parse_remit


def notice_remit(connection: sa.Connection, home: Home) -> Remit:
    text, before = read_file(home.wiki, REMIT_FILE), load_remit(connection)
    if text is None and not (home.wiki / "index.md").exists():
        return before
    if (remit := parse_remit(clean_text(text or ""))) != before:
        save_remit(connection, remit)
    return remit
