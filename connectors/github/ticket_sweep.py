"""Finding what changes without moving any time: deletions, transfers, renamed labels and edited reviews."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from connectors.github.access import visibility
from connectors.github.client import RefusedError
from connectors.github.convert import DIFF_COMMENT, ISSUE_COMMENT, REVIEW, Payload
from connectors.github.tickets import ABSENT, Tickets
from connectors.github.visit import Visit, guarded
from connectors.source import Event, Gone, Listing, Shelved
from connectors.syncing import FEW_DELETIONS


def read_tickets(visit: Visit) -> Iterator[Event]:
    tickets = Tickets(visit)
    yield from tickets.changed()
    if visit.sweep and visit.held:
        yield from _Sweep(visit, tickets).events()


def _number(native_id: str) -> int:
    return int(native_id.partition("#")[2].partition("/")[0])


class _Sweep:
    def __init__(self, visit: Visit, tickets: Tickets) -> None:
        self.visit, self.tickets = visit, tickets

    def events(self) -> Iterator[Event]:
        visit, tickets = self.visit, self.tickets
        self._find_deleted_diff_comments()
        listed: set[str] = set()
        for issue in visit.client.rows(f"{visit.path}/issues", state="all", sort="created", direction="asc"):
            listed.add(native_id := visit.repository.ticket_id(issue["number"]))
            if self._is_wanted(native_id, issue):
                if native_id in visit.held and issue.get("comments") != len(self._stored(native_id, ISSUE_COMMENT)):
                    tickets.stale.add(issue["number"])
                yield from tickets.read(issue)
        reviewed = {_number(root) for root in visit.roots if root in listed and self._stored(root, REVIEW)}
        for number in sorted(visit.turn(reviewed) - tickets.done):
            yield from guarded(tickets.item(number), self._reviews(number))
        # With issues switched off, they are hidden and not deleted.
        if listed and visit.admitted.details.get("has_issues", True):
            yield from self._removals(listed)

    def _is_wanted(self, native_id: str, issue: Payload) -> bool:
        created, updated = (datetime.fromisoformat(issue[key]) for key in ("created_at", "updated_at"))
        return self.visit.is_wanted(native_id, created, updated, is_open=issue["state"] == "open")

    def _stored(self, root: str, kind: str) -> set[str]:
        return {native_id for native_id in self.visit.under(root) if native_id.startswith(f"{root}/{kind}")}

    def _find_deleted_diff_comments(self) -> None:
        """No list of pull requests counts them."""
        visit = self.visit
        if missing := {native_id for root in visit.roots for native_id in self._stored(root, DIFF_COMMENT)}:
            oldest = min(visit.held[native_id].at for native_id in missing) - timedelta(seconds=1)
            for _, native_id, _ in self.tickets.comments_since(DIFF_COMMENT, oldest):
                missing.discard(native_id)
            self.tickets.stale |= set(map(_number, missing))

    def _reviews(self, number: int) -> Iterator[Event]:
        reviews = self.tickets.comments(number, REVIEW)
        yield from (Shelved(self.visit.shelf, review) for review in reviews)
        stored = self._stored(self.visit.repository.ticket_id(number), REVIEW)
        if reviews and (emptied := stored - {review.id for review in reviews}):
            yield Gone(frozenset(emptied))

    def _removals(self, listed: set[str]) -> Iterator[Event]:
        """A list that shifts while it is read can skip a row, so each missing ticket is asked for."""
        visit = self.visit
        fates = {root: self._fate(_number(root)) for root in visit.roots if root not in listed}
        gone = {root for root, fate in fates.items() if fate != "kept"}
        if not gone:
            return
        visit.client.get(visit.path)  # access that was lost meanwhile makes everything look gone
        hidden = frozenset(root for root in gone if fates[root] == "hidden")
        if 0 < len(hidden) <= FEW_DELETIONS:
            yield Gone(hidden, private=True)
        just_read = map(visit.repository.ticket_id, self.tickets.done)
        yield Listing(visit.shelf, frozenset({*listed, *visit.roots, *just_read} - gone), top_level=True)

    def _fate(self, number: int) -> str:
        client = self.visit.client
        try:
            issue = client.get(f"{self.visit.path}/issues/{number}").data
            if self.tickets.is_here(issue):
                return "kept"
            target = client.get("/repos/" + "/".join(issue["repository_url"].split("/")[-2:])).data
        except RefusedError as error:
            # A deleted issue answers 410. One that answers 404 went where the token cannot follow.
            return "kept" if error.status not in ABSENT else "hidden" if error.status == 404 else "deleted"
        return "deleted" if visibility(target) == "public" else "hidden"
