"""Telling Slack, once, that a night went wrong."""

from collections.abc import Sequence
from datetime import date

from connectors.retrying import RetryPolicy
from connectors.slack.client import open_client
from connectors.slack.delivery.audience import find_audience
from connectors.slack.delivery.markup import inert
from connectors.slack.delivery.messages import Message
from connectors.slack.delivery.planning import content_of, newest_in
from connectors.slack.delivery.posting import NotPostedError, Poster
from nightwiki.config.settings import Settings
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.deliveries import Post, posts_of

NO_DELIVERY = 0
"""Digests count from 1."""
MOST_LINES = 10


def can_alert(settings: Settings) -> bool:
    return bool(settings.alerts.channel or settings.digest.channel or settings.digest.pilot)


def send_alert(home: Home, night: date, troubles: Sequence[str], retry: RetryPolicy | None = None) -> bool:
    """False if this night's alert had been posted before. After an error, call it again."""
    key, retry = f"alert-{night}", retry or RetryPolicy()
    with home.ledger.lock("alert"):
        with home.ledger.read() as connection:
            post = next((post for post in posts_of(connection, NO_DELIVERY) if post.key == key), None)
        if post and post.ts:
            return False
        client = open_client(home, retry)
        channel = find_audience(client, addressed_to_alerts(home.settings)).main
        assert channel
        if post is None or post.channel != channel:
            content = content_of(key, _message(night, troubles))
            post = Post(key, NO_DELIVERY, 0, channel, newest_in(client, channel), content=content)
        try:
            Poster(home.ledger, client, retry).send(post, None)
        except NotPostedError as error:
            raise NightwikiError(f"Slack refused the alert: {error}.") from None
    return True


def addressed_to_alerts(settings: Settings) -> Settings:
    """As if the digest went where alerts go, so that the same checks on the channel apply."""
    own = {"channel": settings.alerts.channel, "pilot": None} if settings.alerts.channel else {}
    return settings.model_copy(update={"digest": settings.digest.model_copy(update=own), "projects": ()})


def _message(night: date, troubles: Sequence[str]) -> Message:
    headline = f"nightwiki: the night of {night} went wrong"
    lines = [f"*{headline}*", *map(inert, troubles[-MOST_LINES:]), "`nightwiki status` has more."]
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": line, "verbatim": True}} for line in lines]
    return Message(headline, blocks)
