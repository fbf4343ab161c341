"""The replies and reactions that the bot has not answered yet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from connectors.slack.client import SlackClient
from connectors.slack.convert import is_digest
from connectors.slack.feedback.hints import DISMISS_EMOJI, SIDE_EMOJI
from connectors.slack.feedback.orders import Order, read_orders
from connectors.slack.feedback.rulers import Rulers
from connectors.slack.feedback.threads import Thread
from connectors.slack.names import Payload
from nightwiki.ledger.deliveries import Post
from nightwiki.model.fingerprint import fingerprint


@dataclass(frozen=True)
class Said:
    """One ruling that someone has asked for."""

    key: str
    """Of its answer, and the same each time that it is seen."""
    thread: Thread
    ts: str
    """Of the reply, or of the message that has the reaction."""
    user: str
    order: Order
    reacted_to: Post | None = None


@dataclass(frozen=True)
class Tie:
    """Reactions that disagree. They stay unanswered, so that taking one back lets the other count."""

    key: str
    thread: Thread
    votes: Sequence[Said]


def new_replies(thread: Thread, messages: Iterable[Payload], bot: str) -> Iterator[Said]:
    for message in messages:
        if message.get("user") and not (message.get("bot_id") or message.get("hidden") or is_digest(message)):
            ts = message["ts"]
            for place, order in enumerate(read_orders(message.get("text") or "", thread.shown, bot)):
                if (key := fingerprint(thread.root.channel, ts, str(place))) not in thread.answers:
                    yield Said(key, thread, ts, message["user"], order)


def new_reactions(client: SlackClient, rulers: Rulers, thread: Thread, messages: Iterable[Payload]) -> Iterator[Said]:
    """One for each emoji from those who may rule, however many chose it, and one for each person who may not."""
    posts = {post.ts: post for post in thread.posts if post.sides}
    for message in messages:
        if (post := posts.get(message.get("ts"))) is None:
            continue
        for emoji, users in _reactors(client, thread, post, message):
            order = Order("dismiss", post.ids[0])
            if emoji in SIDE_EMOJI:
                order = Order("side", post.ids[0], str(SIDE_EMOJI.index(emoji) + 1))
            for user in users:
                refused = fingerprint(post.key, user)
                if refused in thread.answers or rulers.is_bot(user):
                    continue
                allowed = not rulers.objection(user)
                key = fingerprint(post.key, emoji) if allowed else refused
                yield Said(key, thread, message["ts"], user, order, post)
                if allowed:
                    break


def without_ties(votes: Sequence[Said]) -> Iterator[Said | Tie]:
    """A conflict may have several messages, on which its sides have other numbers."""
    by_conflict = defaultdict(list)
    for vote in votes:
        by_conflict[vote.order.name].append(vote)
    for alike in by_conflict.values():
        if len(set(map(_meaning, alike))) == 1:
            yield from alike
        elif (key := fingerprint(*sorted(vote.key for vote in alike))) not in alike[-1].thread.answers:
            yield Tie(key, alike[-1].thread, alike)


def _meaning(vote: Said) -> str:
    sides = vote.reacted_to.sides if vote.reacted_to else ()
    number = int(vote.order.words or 0)
    return sides[number - 1].value if 0 < number <= len(sides) else vote.order.words


def _reactors(client: SlackClient, thread: Thread, post: Post, message: Payload) -> Iterator[tuple[str, list[str]]]:
    def unanswered(holder: Payload) -> list[Payload]:
        ours = (each for each in holder.get("reactions") or () if each["name"] in (*SIDE_EMOJI, DISMISS_EMOJI))
        return [each for each in ours if fingerprint(post.key, each["name"]) not in thread.answers]

    reactions = unanswered(message)
    if any(each.get("count", 0) > len(each.get("users") or ()) for each in reactions):
        whole = client.call("reactions.get", channel=post.channel, timestamp=post.ts, full=True)
        reactions = unanswered(whole["message"])
    return ((each["name"], each.get("users") or []) for each in reactions)
