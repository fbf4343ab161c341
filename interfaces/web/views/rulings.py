"""Taking a ruling from a form, and listing those that were made."""

import re
from datetime import UTC, datetime
from typing import get_args

from starlette.exceptions import HTTPException
from starlette.responses import Response

from interfaces.web.orders import Action, Order
from interfaces.web.visits import Visit
from nightwiki.errors import UsageError
from nightwiki.masking import mask_secrets
from nightwiki.model.fingerprint import fingerprint
from nightwiki.queries.entry import fact_corrected_by
from nightwiki.queries.recent import latest_corrections

PER_PAGE = 50
_ACTIONS: dict[str, Action] = {action: action for action in get_args(Action)}


def rule(visit: Visit) -> Response:
    form, author, clerk = visit.form, visit.visitor.name, visit.site.clerk
    if not visit.visitor.may_rule:
        raise HTTPException(403, "You may read here, but not rule.")
    action, name, side = _ACTIONS.get(form.get("action", "")), form.get("name", ""), form.get("side", "0")
    if not (action and re.fullmatch(r"[FCR][1-9][0-9]{0,8}", name) and re.fullmatch(r"[0-9]{1,4}", side)):
        raise UsageError("That form names no ruling.")
    words = mask_secrets(" ".join(form.get("words", "").split()))[:1000]
    order_id = fingerprint(author, sorted(form.items()))
    for earlier in clerk.orders:
        if earlier.refusal and (earlier.author, earlier.name) == (author, name):
            clerk.orders.remove(earlier)
    clerk.take(Order(order_id, action, name, author, datetime.now(UTC), words, int(side), form.get("seen", "")[:64]))
    return visit.go(visit.here, ruled=name if action == "undo" else order_id)


def discard(visit: Visit) -> Response:
    """A refused order has been read, or a waiting one is taken back."""
    orders = visit.site.clerk.orders
    for order in orders:
        if (order.id, order.author) == (visit.form.get("order"), visit.visitor.name):
            orders.remove(order)
    # If it was made meanwhile, the page says so.
    return visit.go(visit.here, ruled=visit.form.get("order", ""))


def corrections(visit: Visit) -> Response:
    page = visit.number("page") or 1
    with visit.home.ledger.read() as connection:
        found = latest_corrections(connection, (page - 1) * PER_PAGE, PER_PAGE + 1)
        rows = [(each, fact_corrected_by(connection, each.id)) for each in found[:PER_PAGE]]
    return visit.page("rulings", rows=rows, page=page, more=len(found) > PER_PAGE)
