"""The digest that is due."""

from datetime import date

from nightwiki.digest.composing import compose
from nightwiki.digest.gathering import gather
from nightwiki.digest.lines import Digest
from nightwiki.digest.morning import Muted
from nightwiki.home import Home
from nightwiki.rulings import silenced


def due_digest(home: Home, today: date | None = None, muted: Muted | None = None) -> Digest:
    """All since the last one that was delivered. It changes nothing.

    The schedule gives `today`, so that a night which did not run is noticed. Without it, today is the last night.
    """
    with home.ledger.read() as connection:
        return compose(gather(connection, home.settings, today, {**silenced(connection), **(muted or {})}))
