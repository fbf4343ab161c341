"""Applying what someone said, through the same rulings as the command line."""

from dataclasses import dataclass, replace

from connectors.slack.convert import Channel, permalink
from connectors.slack.feedback.checking import is_only_a_value, require_unchanged, same_sides, snoozed_until
from connectors.slack.feedback.listening import Said
from connectors.slack.feedback.rulers import Rulers
from connectors.slack.mrkdwn import Mrkdwn
from connectors.slack.names import Names
from connectors.slack.timestamps import to_moment
from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.corrections import correction_from, in_force, load_correction
from nightwiki.ledger.registry import follow
from nightwiki.model.fact import Fact
from nightwiki.rulings import By, Ruling
from nightwiki.rulings.finding import find_case
from nightwiki.updating.loading import load_roster
from nightwiki.values import Clock

PLACE = "Slack"


@dataclass(frozen=True)
class Decider:
    """For use under the lease, so that nothing moves between a check and its ruling."""

    home: Home
    rulers: Rulers
    workspace: str | None

    def decide(self, said: Said) -> Ruling:
        """What cannot be done raises `UsageError`."""
        order, by = said.order, self._by(said)
        with self.home.ledger.read() as connection:
            if earlier := correction_from(connection, by.origin or ""):
                return Ruling(earlier, repeated=True)  # we were killed before its answer was stored
            is_ticket = follow(connection, order.name) is None
        if objection := self.rulers.objection(said.user):
            raise UsageError(f"{objection}.")
        if order.verb == "unclear":
            raise UsageError(order.words)
        if order.verb == "undo":
            return self._undo(order.name, by)
        if order.name not in said.thread.shown:
            raise UsageError(f"{order.name} is not in this digest. Reply under the one that shows it.")
        # A ticket's line only repeats the tracker, so there is no fact to withdraw.
        if order.verb == "mute" or (order.verb == "wrong" and is_ticket):
            return rulings.mute(self.home, order.name, by)
        if order.verb == "snooze":
            return rulings.snooze(self.home, order.name, snoozed_until(order.words, self._clock(by)), by)
        if is_ticket:
            raise UsageError(f"{order.name} is a ticket. Change it in its tracker, and I will follow.")
        return self._answer(said, by) if order.verb in ("answer", "maybe") else self._judge(said, by)

    def _by(self, said: Said) -> By:
        url = permalink(Channel(said.thread.root.channel, "", self.workspace), said.ts, said.thread.ts)
        by = By(self.rulers.person(said.user).name, PLACE, url=url, origin=f"{_origins(said)}{said.key}")
        return by if said.reacted_to else replace(by, at=to_moment(said.ts))  # a reaction has no time

    def _clock(self, by: By) -> Clock:
        return Clock(by.at.astimezone(self.home.settings.zone), self.home.settings.date_order)

    def _undo(self, name: str, by: By) -> Ruling:
        with self.home.ledger.read() as connection:
            correction = load_correction(connection, name)
        if correction and correction.place != PLACE:
            raise UsageError(f"{name} was not given in Slack. It is undone with: nightwiki undo {name}")
        return rulings.undo(self.home, name, by)

    def _answer(self, said: Said, by: By) -> Ruling:
        name, words = said.order.name, Mrkdwn(Names(self.rulers.person)).render(said.order.words)
        with self.home.ledger.read() as connection:
            fact, roster = find_case(connection, name).fact, load_roster(connection, self.home.settings)
        if said.order.verb == "maybe" and not is_only_a_value(fact, words, self._clock(by), roster):
            raise UsageError(f"I could not tell whether “{words}” is the answer to {name}.")
        return rulings.answer(self.home, name, words, by)

    def _judge(self, said: Said, by: By) -> Ruling:
        """Picking, dismissing and calling wrong all refer to what the digest showed."""
        name, verb = said.order.name, said.order.verb
        own = (post for post in said.thread.posts if post.sides and name in post.ids)
        post = said.reacted_to or next(own, None)
        with self.home.ledger.read() as connection:
            case = find_case(connection, name)
            standing = [c for c in in_force(connection, "topic") if (c.origin or "").startswith(_origins(said))]
        if verb == "wrong" and post is None and case.conflict is None:
            self._require_unchanged(said, case.fact)
            return rulings.retract(self.home, name, by)
        if said.reacted_to and standing:
            last = standing[-1]
            raise UsageError(f"{last.author} has already ruled on {name} in {last.id}, which stands: {last.words}.")
        conflict = case.open_conflict
        if post is None:
            raise UsageError(f"This digest does not show the sides of {conflict.id}, which is open.")
        numbers = same_sides(conflict, post.sides)
        self._require_unchanged(said, case.fact)  # the same two sides, but a source has since decided between them
        if verb != "side":
            return rulings.dismiss(self.home, name, by)
        if not 1 <= int(said.order.words) <= len(numbers):
            raise UsageError(f"{name} has only {len(numbers)} sides.")
        return rulings.pick(self.home, name, numbers[int(said.order.words) - 1], by)

    def _require_unchanged(self, said: Said, fact: Fact) -> None:
        with self.home.ledger.read() as connection:
            require_unchanged(connection, fact, said.thread.root.delivery)


def _origins(said: Said) -> str:
    """What the origins of all rulings from Slack on this id begin with."""
    return f"slack {said.order.name[:80]} "
