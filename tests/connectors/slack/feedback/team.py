"""A team whose digest is in Slack: C-something on Kiln's launch is stale, and one on its fee is disputed."""

from datetime import UTC, datetime

from assets.delivering import deliver
from assets.hearing import hear_rulings
from nightwiki.ledger.corrections import all_corrections
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import begin, night, said, ticket
from tests.scripted import conflicts_of, facts_of

NEWS = ("Kiln / launch is now 17 April 2026", "Kiln / fee is 3%", "Loom / thread is now silk")


class Team:
    def __init__(self, world, home):
        self.world, self.home = world, begin(home)
        night(home, 4, *(said(f"m{n}", text, 3, n) for n, text in enumerate(NEWS)), ticket("KLN-1", 3, due=5))
        world.now = datetime(2026, 3, 4, 9, tzinfo=UTC)
        deliver(home, retry=NO_WAITING)
        self.thread = world.posts()[0]["ts"]
        self.launch, self.fee = (self.conflict(question).id for question in ("launch", "fee"))
        self.seen = len(world.posts())

    def conflict(self, question):
        return next((each for each in conflicts_of(self.home) if each.question == question), None)

    def fact(self, question):
        return next((each for each in facts_of(self.home) if each.question == question), None)

    def corrections(self):
        with self.home.ledger.read() as connection:
            return all_corrections(connection)

    def message_of(self, conflict):
        return [post for post in self.world.posts() if post["text"].startswith(f"{conflict}:")][-1]

    def reply(self, text, user="UANA", **more):
        return self.world.say(text, "C3", self.thread, user, **more)

    def react(self, conflict, **users):
        """Sets all the reactions on the conflict's latest message."""
        reactions = [{"name": name, "users": who.split(), "count": len(who.split())} for name, who in users.items()]
        self.message_of(conflict)["reactions"] = reactions

    def poll(self):
        """What the bot has said since the last time."""
        assert hear_rulings(self.home, NO_WAITING).faults == ()
        posts, before = self.world.posts(), self.seen
        self.seen = len(posts)
        return [text_of(post) for post in posts[before:]]

    def ask(self, text, user="UANA"):
        self.reply(text, user)
        (answer,) = self.poll()
        return answer
