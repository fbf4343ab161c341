"""A Slack message as a record, the same from an export as from the API."""

from dataclasses import dataclass

from connectors.slack.blocks import joined, render_blocks
from connectors.slack.mrkdwn import Mrkdwn, labels_in, link
from connectors.slack.names import Names, Payload, Person, to_person
from connectors.slack.timestamps import exact, to_moment
from nightwiki.model.record import Record

SOURCE = "slack"
DIGEST_EVENT = "nightwiki_digest"
DIGEST_BLOCK = "nightwiki"
MALFORMED = (AttributeError, KeyError, TypeError, ValueError, RecursionError)
"""What converting raises when a payload has the wrong shape."""

_JOINS_AND_LEAVES = {"channel_join", "channel_leave", "group_join", "group_leave"}
_NOTICE_PREFIXES = ("channel_", "group_", "sh_room_", "app_conversation_")
_NOTICES = {
    "pinned_item", "unpinned_item", "bot_add", "bot_remove", "bot_enable", "bot_disable", "ekm_access_denied",
    "reminder_add", "reminder_delete", "huddle_thread", "tabbed_canvas_updated", "joiner_notification",
    "joiner_notification_for_inviter", "retention_threshold", "mpdm_move", "message_replied",
}  # fmt: skip
_PREVIEW_MARKS = ("from_url", "original_url", "is_msg_unfurl", "is_share", "is_app_unfurl", "app_unfurl_url")


@dataclass(frozen=True)
class Channel:
    id: str
    label: str
    """`#name`, or who takes part in a direct conversation."""
    workspace: str | None = None
    """The workspace's address, with no slash at its end."""


def record_id(channel: str, ts: str) -> str:
    """Channel ids are unique across workspaces, so records need no site."""
    return f"{channel}:{ts}"


def thread_of(message: Payload) -> str | None:
    """The `ts` of the message that this one replies to."""
    thread = message.get("thread_ts") and exact(message["thread_ts"])
    return thread if thread and thread != exact(message["ts"]) else None


def notice_kind(message: Payload) -> str | None:
    """What to call a message that Slack wrote itself. Any subtype that is not known to be one is content."""
    subtype = message.get("subtype") or ""
    if subtype in _JOINS_AND_LEAVES:
        return "Slack join and leave notices"
    return "other Slack system notices" if subtype in _NOTICES or subtype.startswith(_NOTICE_PREFIXES) else None


def is_tombstone(message: Payload) -> bool:
    """What stays of a deleted message while it has replies."""
    return message.get("subtype") == "tombstone"


def is_digest(message: Payload) -> bool:
    match message:
        case {"metadata": {"event_type": str(event)}} if event == DIGEST_EVENT:
            return True
        case {"blocks": [*blocks]}:
            return any(isinstance(b, dict) and str(b.get("block_id")).startswith(DIGEST_BLOCK) for b in blocks)
    return False


def permalink(channel: Channel, ts: str, thread: str | None = None) -> str | None:
    if not channel.workspace:
        return None
    url = f"{channel.workspace}/archives/{channel.id}/p{ts.replace('.', '')}"
    return f"{url}?thread_ts={thread}&cid={channel.id}" if thread else url


def to_record(message: Payload, channel: Channel, names: Names) -> Record:
    ts, thread, author = exact(message["ts"]), thread_of(message), _author(message, names)
    created = to_moment(ts)
    return Record(
        source=SOURCE,
        id=record_id(channel.id, ts),
        kind="message",
        # Slack cuts an edit's time to the second, which can put it before the message.
        at=max(created, to_moment((message.get("edited") or {}).get("ts") or ts)),
        created=created,
        author=author and author.name,
        author_email=author and author.email,
        bot=bool(author and author.bot),
        container=channel.label,
        parent=thread and record_id(channel.id, thread),
        url=permalink(channel, ts, thread),
        text=_content(message, names),
        reactions=_reactions(message, names),
    )


def _author(message: Payload, names: Names) -> Person | None:
    user = message.get("user") or (message.get("comment") or {}).get("user")
    known = names.person(user) if user else None
    # An app that posts on a person's behalf adds its `bot_id` to what is still that person's message.
    if known and message.get("subtype") != "bot_message":
        return known
    if message.get("bot_id") or message.get("subtype") == "bot_message":
        return Person(message.get("username") or (message.get("bot_profile") or {}).get("name") or "Bot", bot=True)
    if not user:
        return None
    profile = message.get("user_profile") or {}
    return to_person({"id": user, "name": profile.get("name"), "profile": profile})


def _content(message: Payload, names: Names) -> str:
    text = message.get("text") or ""
    mrkdwn = Mrkdwn(names, labels_in(text))
    # Where there are blocks, Slack shows them and not the text.
    body = render_blocks(message.get("blocks"), mrkdwn) or mrkdwn.render(text)
    attachments = [_attachment(attachment, mrkdwn, body) for attachment in message.get("attachments") or ()]
    return joined([body, *attachments, joined(map(_file, message.get("files") or ()))], "\n\n")


def _attachment(attachment: Payload, mrkdwn: Mrkdwn, body: str) -> str:
    if any(attachment.get(mark) for mark in _PREVIEW_MARKS):
        # Previews and forwards are someone else's words, and may come from a private channel or from the digest.
        forwarded = attachment.get("from_url") if attachment.get("is_share") else None
        return f"Forwarded: {link(forwarded)}" if forwarded and forwarded not in body else ""

    def part(holder: Payload, name: str) -> str:
        return "" if holder.get(name) is None else mrkdwn.render(str(holder[name]))

    title = part(attachment, "title")
    parts = [
        part(attachment, "pretext"),
        link(attachment["title_link"], title) if title and attachment.get("title_link") else title,
        part(attachment, "text"),
        *(joined((part(pair, "title"), part(pair, "value")), ": ") for pair in attachment.get("fields") or ()),
        render_blocks(attachment.get("blocks"), mrkdwn),
    ]
    return joined(parts) or part(attachment, "fallback")


def _file(file: Payload) -> str:
    name = file.get("title") or file.get("name")
    if not name or file.get("mode") in ("tombstone", "hidden_by_limit"):
        return ""
    return f"File: {link(file.get('permalink') or '', name)}"


def _reactions(message: Payload, names: Names) -> dict[str, tuple[str, ...]]:
    people: dict[str, set[str]] = {}
    for reaction in message.get("reactions") or ():
        emoji = reaction["name"].partition("::")[0]  # without the skin tone
        people.setdefault(emoji, set()).update(map(names.of, reaction.get("users") or ()))
    return {emoji: tuple(sorted(people[emoji])) for emoji in sorted(people)}
