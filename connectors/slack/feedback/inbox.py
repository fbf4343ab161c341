"""Hearing rulings and answering them, each exactly once.

A ruling is stored with its origin, then its answer is stored, and only then posted. Whichever step a kill
interrupts, doing it again changes nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

from connectors.retrying import RetryPolicy
from connectors.slack.client import RefusedError, open_client
from connectors.slack.delivery.audience import has_outsiders
from connectors.slack.delivery.messages import Message
from connectors.slack.delivery.planning import content_of
from connectors.slack.delivery.posting import NotPostedError, Poster
from connectors.slack.feedback.answers import confirmation, disagreement, refusal
from connectors.slack.feedback.deciding import Decider
from connectors.slack.feedback.listening import Said, Tie, new_reactions, new_replies, without_ties
from connectors.slack.feedback.rulers import Rulers
from connectors.slack.feedback.threads import Thread, by_channel, fetch, recent_threads, replies_state, save_heard
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.deliveries import Post, save_posts
from nightwiki.rulings.enacting import refuse_while_rebuilding

_GONE = ("channel_not_found", "not_in_channel")


class Inbox:
    def __init__(self, home: Home, retry: RetryPolicy | None = None) -> None:
        self._home, self._retry = home, retry or RetryPolicy()
        self._client = open_client(home, self._retry)
        self._rulers = Rulers(self._client, home.settings.digest.rulers)
        self.faults: list[str] = []
        """What went wrong without stopping the rest."""

    def news(self) -> list[Said | Tie]:
        """Replies in the order in which they were written, then reactions. It applies and posts nothing."""
        threads, replies, reactions = self._threads(), list[Said](), list[Said]()
        heard = {thread.root.key: thread.heard for thread in threads}
        for channel, own in by_channel(threads).items():
            try:
                for thread, messages in fetch(self._client, channel, own):
                    new = list(new_replies(thread, messages, self._client.identity.user))
                    replies += new
                    reactions += new_reactions(self._client, self._rulers, thread, messages)
                    if messages and not new:
                        heard[thread.root.key] = replies_state(messages[0])
            except RefusedError as error:
                if error.code not in _GONE:
                    self.faults.append(f"Replies in the channel {channel} cannot be read: {error}.")
        if any(heard[thread.root.key] != thread.heard for thread in threads):
            with self._home.ledger.write() as connection:
                save_heard(connection, heard)
        replies = sorted((said for said in replies if not self._rulers.is_bot(said.user)), key=lambda said: said.ts)
        barred = {said.key: said for said in reactions if self._rulers.objection(said.user)}
        return [*replies, *barred.values(), *without_ties([said for said in reactions if said.key not in barred])]

    def unposted(self) -> list[Post]:
        return [post for thread in self._threads() for post in thread.answers.values() if post.content]

    def hear(self) -> int:
        """Apply what is new, and store each answer. Gives the number of rulings that took effect."""
        with self._home.ledger.lock("feedback"):
            news = self.news()
            return self._apply(news) if news else 0

    def confirm(self) -> int:
        """Post the answers that are stored. Gives their number."""
        poster, posted = Poster(self._home.ledger, self._client, self._retry), 0
        with self._home.ledger.lock("feedback"):
            for post in self.unposted():
                try:
                    self._require_audience(post.channel)
                    poster.send(post, post.thread_ts)
                    posted += 1
                except (NotPostedError, RefusedError) as error:
                    self.faults.append(f"An answer was not posted in the channel {post.channel}: {error}.")
                    self._save(replace(post, content=None))
        return posted

    def _threads(self) -> list[Thread]:
        with self._home.ledger.read() as connection:
            return recent_threads(connection)

    def _apply(self, news: Sequence[Said | Tie]) -> int:
        decider, applied = Decider(self._home, self._rulers, self._client.identity.url), 0
        with self._home.ledger.lease():
            with self._home.ledger.read() as connection:
                refuse_while_rebuilding(connection)  # they wait, rather than be turned down for good
            for place, item in enumerate(news, 1):
                if isinstance(item, Tie):
                    message = disagreement(item, lambda user: self._rulers.person(user).name)
                else:
                    try:
                        ruling = decider.decide(item)
                        message, applied = confirmation(item, ruling), applied + (not ruling.repeated)
                    except UsageError as error:
                        may_rule = not self._rulers.objection(item.user)
                        message = refusal(self._rulers.person(item.user).name, str(error), with_help=may_rule)
                self._store(item, place, message)
        return applied

    def _store(self, item: Said | Tie, place: int, message: Message) -> None:
        root, position = item.thread.root, len(item.thread.answers) + place
        post = Post(item.key, -root.delivery, position, root.channel, parent=root.key, thread_ts=root.ts)
        self._save(replace(post, ids=tuple(message.ids), content=content_of(item.key, message)))

    def _save(self, post: Post) -> None:
        with self._home.ledger.write() as connection:
            save_posts(connection, [post])

    def _require_audience(self, channel: str) -> None:
        """A channel may have been shared since its digest. A direct message cannot be."""
        if not channel.startswith("D"):
            found = self._client.call("conversations.info", channel=channel)["channel"]
            if has_outsiders(found, self._home.settings.digest.shared_channels):
                raise NotPostedError("it is now shared with another organisation")
