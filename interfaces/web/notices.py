"""What a page tells its visitor about their own rulings: made, waiting or refused."""

from dataclasses import dataclass

import sqlalchemy as sa

from interfaces.web.clerk import Clerk
from interfaces.web.orders import Order, origin_of
from nightwiki.ledger.corrections import correction_from, load_correction
from nightwiki.model.correction import Correction
from nightwiki.queries.entry import Entry, fact_corrected_by, load_entry


@dataclass(frozen=True, slots=True)
class Notices:
    orders: list[Order]
    made: Correction | None
    entry: Entry | None
    """What that correction is about, as it now stands."""


def notices_for(connection: sa.Connection, clerk: Clerk, author: str, ruled: str | None) -> Notices:
    """`ruled` is the id of the order that led here, or of the correction that it undid."""
    orders = [order for order in clerk.orders if order.author == author]
    made = None
    if ruled and ruled.isalnum() and not any(ruled in (order.id, order.name) for order in orders):
        made = load_correction(connection, ruled) or correction_from(connection, origin_of(ruled))
    fact = fact_corrected_by(connection, made.id) if made else None
    return Notices(orders, made, load_entry(connection, fact) if fact else None)
