"""Posting each message exactly once. Slack has no idempotency key, so: note the attempt, post, and in doubt look."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from connectors.retrying import RetryPolicy
from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.delivery.planning import first_block_id
from connectors.slack.names import Payload
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.deliveries import Post, save_posts

PAUSE_SECONDS = 1
"""Slack takes about one message a second in a channel."""
END_OF_TIME = "9999999999.999999"


class NotPostedError(Exception):
    """Slack refused a message, so it is certain that it was not posted."""


@dataclass(frozen=True)
class Poster:
    """Only one may be at work in a home."""

    ledger: Ledger
    client: SlackClient
    retry: RetryPolicy

    def send(self, post: Post, thread_ts: str | None) -> Post:
        post = replace(post, thread_ts=thread_ts)
        if post.position:
            self.retry.sleep(PAUSE_SECONDS)

        def attempt() -> Post:
            nonlocal post
            if (found := self.settle(post)).ts:
                return found
            post = self._save(replace(post, tried=True, repeated=post.tried))
            content = json.loads(post.content or "{}") | ({"thread_ts": thread_ts} if thread_ts else {})
            try:
                reply = self.client.write_once("chat.postMessage", channel=post.channel, **content)
            except RefusedError as error:
                raise NotPostedError(str(error)) from None
            return self._save(replace(post, ts=reply["ts"], content=None))

        return self.retry.call(attempt)

    def settle(self, post: Post) -> Post:
        """The post with its `ts`, if an attempt whose answer was lost has reached Slack."""
        if post.ts or not post.tried:
            return post
        found = next(self._copies(post), None)
        return self._save(replace(post, ts=found["ts"], content=None)) if found else post

    def remove_copies(self, post: Post) -> None:
        """Slack may store an attempt after we have looked for it. A copy that someone has responded to stays."""
        for copy in list(self._copies(post)):
            if copy["ts"] != post.ts and not (copy.get("reply_count") or copy.get("reactions")):
                try:
                    self.client.call("chat.delete", channel=post.channel, ts=copy["ts"])
                except RefusedError as error:
                    if error.code != "message_not_found":
                        raise

    def _copies(self, post: Post) -> Iterator[Payload]:
        if post.thread_ts:
            messages = iter(self.client.thread(post.channel, post.thread_ts))
        else:
            messages = self.client.history(post.channel, post.after, END_OF_TIME)
        return (message for message in messages if self._is(message, post))

    def _is(self, message: Payload, post: Post) -> bool:
        # Slack drops metadata that it dislikes, so the key is in a block too.
        payload = (message.get("metadata") or {}).get("event_payload") or {}
        blocks = {block.get("block_id") for block in message.get("blocks") or ()}
        if payload.get("key") != post.key and first_block_id(post.key) not in blocks:
            return False
        me = self.client.identity
        return me.wrote(message) or message.get("user") == me.user

    def _save(self, post: Post) -> Post:
        with self.ledger.write() as connection:
            save_posts(connection, [post])
        return post
