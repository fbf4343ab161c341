"""The remit in force. The ledger keeps it, so that a lost wiki folder does not lift it."""

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.model.remit import Remit

_MARK = "remit"


def load_remit(connection: sa.Connection) -> Remit:
    return from_body(Remit, get_mark(connection, _MARK) or "{}")


def save_remit(connection: sa.Connection, remit: Remit) -> None:
    set_mark(connection, _MARK, to_body(remit))
