"""The threads of recent digests, and fetching only those in which something can have happened."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from connectors.slack.client import SlackClient
from connectors.slack.names import Payload
from nightwiki.ledger.deliveries import Post, last_delivery, posted_since, posts_of
from nightwiki.ledger.facts import open_conflicts
from nightwiki.ledger.marks import get_mark, set_mark

LISTENING_DAYS = 14
_MARK = "threads heard"


@dataclass(frozen=True)
class Thread:
    root: Post
    posts: Sequence[Post]
    """The digest's messages in it, the root too."""
    answers: Mapping[str, Post]
    """The bot's, by key. They are stored under the negative of the digest's number."""
    takes_reactions: bool
    heard: str
    """Its `replies_state` when nothing in it was last left to do."""

    @property
    def ts(self) -> str:
        assert self.root.ts
        return self.root.ts

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(name for post in (*self.posts, *self.answers.values()) for name in post.ids))


def recent_threads(connection: sa.Connection) -> list[Thread]:
    last = last_delivery(connection, complete=False) or last_delivery(connection, complete=True)
    posts = posted_since(connection, last.day - timedelta(LISTENING_DAYS)) if last else []
    still_open = {conflict.id for conflict in open_conflicts(connection)} if posts else set()
    heard, threads = json.loads(get_mark(connection, _MARK) or "{}"), []
    for root in (post for post in posts if post.parent is None):
        own = [post for post in posts if root.key in (post.key, post.parent)]
        answers = {post.key: post for post in posts_of(connection, -root.delivery) if post.parent == root.key}
        # After a ruling, someone may still react the other way.
        takes_reactions = any(post.sides and (answers or post.ids[0] in still_open) for post in own)
        unchanged = heard.get(root.key) or _state(len(own) - 1, own[-1].ts)
        threads.append(Thread(root, own, answers, takes_reactions, unchanged))
    return threads


def save_heard(connection: sa.Connection, heard: Mapping[str, str]) -> None:
    set_mark(connection, _MARK, json.dumps(heard))


def by_channel(threads: Sequence[Thread]) -> dict[str, list[Thread]]:
    channels = defaultdict(list)
    for thread in threads:
        channels[thread.root.channel].append(thread)
    return channels


def fetch(client: SlackClient, channel: str, threads: Sequence[Thread]) -> Iterator[tuple[Thread, list[Payload]]]:
    """One listing shows which threads have new replies. A reaction on a reply shows only in its thread."""
    others = sorted(thread.ts for thread in threads if not thread.takes_reactions)
    listed = client.history(channel, others[0], others[-1]) if others else ()
    states = {message.get("ts"): replies_state(message) for message in listed}
    for thread in threads:
        if thread.takes_reactions or states.get(thread.ts, thread.heard) != thread.heard:
            yield thread, client.thread(channel, thread.ts)


def replies_state(root: Payload) -> str:
    return _state(root.get("reply_count") or 0, root.get("latest_reply"))


def _state(count: int, latest: str | None) -> str:
    return f"{count} {latest}" if count else "0"
