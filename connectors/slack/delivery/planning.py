"""The posts of one delivery, ready to be stored before any is sent."""

import json
import secrets
from collections.abc import Mapping

from connectors.slack.client import SlackClient
from connectors.slack.convert import DIGEST_BLOCK, DIGEST_EVENT
from connectors.slack.delivery.audience import find_users
from connectors.slack.delivery.messages import Message, threads_of
from nightwiki.digest.lines import Digest
from nightwiki.ledger.deliveries import Post


def plan_posts(client: SlackClient, parts: Mapping[str, Digest], *, mention: bool, hints: bool) -> list[Post]:
    """`parts` are by channel id. The posts do not yet know their delivery's number."""
    spans = (span for part in parts.values() for line in part.top for span in line.text)
    users = find_users(client, {span.text for span in spans if span.mention}) if mention else {}
    posts: list[Post] = []
    for channel, part in parts.items():
        after = newest_in(client, channel)
        for thread in threads_of(part, users, hints=hints):
            keys = [secrets.token_hex(8) for _ in thread]
            for key, message in zip(keys, thread, strict=True):
                parent = None if key == keys[0] else keys[0]
                content = content_of(key, message)
                posts.append(
                    Post(key, 0, len(posts), channel, after, parent, tuple(message.ids), message.sides, content)
                )
    return posts


def newest_in(client: SlackClient, channel: str) -> str | None:
    """This also proves, before anything is posted, that a post could be looked for."""
    newest = client.call("conversations.history", channel=channel, limit=1)["messages"]
    return str(newest[0]["ts"]) if newest else None


def first_block_id(key: str) -> str:
    return _block_id(key, 0)


def _block_id(key: str, place: int) -> str:
    return f"{DIGEST_BLOCK}-{key}-{place}"


def content_of(key: str, message: Message) -> str:
    return json.dumps(
        {
            "text": message.fallback,
            "blocks": [block | {"block_id": _block_id(key, place)} for place, block in enumerate(message.blocks)],
            "metadata": {"event_type": DIGEST_EVENT, "event_payload": {"key": key}},
            "parse": "none",
            "unfurl_links": False,
            "unfurl_media": False,
        }
    )
