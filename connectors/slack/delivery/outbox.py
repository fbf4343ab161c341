"""Slack's share of a delivery."""

from collections.abc import Sequence

from connectors.retrying import RetryPolicy
from connectors.slack.client import RefusedError, open_client
from connectors.slack.delivery.audience import find_audience
from connectors.slack.delivery.planning import plan_posts
from connectors.slack.delivery.posting import NotPostedError, Poster
from connectors.source import SourceError
from nightwiki.digest.lines import Digest
from nightwiki.digest.routing import divide, held_back
from nightwiki.home import Home
from nightwiki.ledger.deliveries import Post


class Outbox:
    def __init__(self, home: Home, retry: RetryPolicy | None = None) -> None:
        retry = retry or RetryPolicy()
        self._settings = home.settings.digest
        self._client = open_client(home, retry)
        self._poster = Poster(home.ledger, self._client, retry)
        self._audience = find_audience(self._client, home.settings)
        self.faults = list(self._audience.faults)
        """What went wrong without stopping the rest."""

    def plan(self, digest: Digest) -> tuple[list[Post], set[str]]:
        """The posts, and the conflicts of the digest that none of them shows."""
        parts = divide(digest, self._audience.main, self._audience.of_project, when_quiet=self._settings.when_quiet)
        posts = plan_posts(self._client, parts, mention=self._settings.mention, hints=self._settings.rulers != ())
        return posts, held_back(digest, parts)

    def settle(self, posts: Sequence[Post]) -> list[Post]:
        """Find out what an interrupted delivery has posted."""
        return [self._settled(post) for post in posts]

    def send(self, posts: Sequence[Post]) -> list[Post]:
        """Post what is left, in order. Gives all that is in Slack now."""
        sent = {post.key: post for post in posts if post.ts}
        for post in posts:
            # The channel may have been shared, or the configuration changed, since the delivery began.
            if post.ts or post.channel not in self._audience.channels or (post.parent and post.parent not in sent):
                continue
            try:
                sent[post.key] = self._poster.send(post, sent[post.parent].ts if post.parent else None)
            except NotPostedError as error:
                self.faults.append(f"Slack refused a message for the channel {post.channel}: {error}.")
        return list(sent.values())

    def remove_copies(self, posts: Sequence[Post]) -> None:
        """Of those that were sent more than once. The digest is out by now, so a failure stops nothing."""
        try:
            for post in posts:
                if post.repeated and post.channel in self._audience.channels:
                    self._poster.remove_copies(post)
        except SourceError as error:
            self.faults.append(f"A message may be in Slack twice, as {error}.")

    def _settled(self, post: Post) -> Post:
        try:
            return self._poster.settle(post)
        except RefusedError:
            # A channel that we have left cannot be searched, and gets no second copy either.
            if post.channel in self._audience.channels:
                raise
            return post
