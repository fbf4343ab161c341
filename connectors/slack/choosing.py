"""Which channels the configuration means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from connectors.slack.client import SlackClient
from connectors.slack.names import Payload, is_private, plain_name
from connectors.slack.state import ChannelState
from connectors.source import Finding
from nightwiki.config.slack import SlackSettings, is_pattern

_KEPT = (
    "id", "name", "previous_names", "is_private", "is_group", "is_im", "is_mpim", "is_member", "is_archived",
    "is_ext_shared", "is_pending_ext_shared",
)  # fmt: skip


@dataclass
class Choice:
    channels: dict[str, Payload] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)
    """By id, the configured name that a channel answers to."""
    faults: dict[str, Finding] = field(default_factory=dict)
    """By the configured name or pattern that means no channel."""


def list_channels(client: SlackClient, settings: SlackSettings) -> dict[str, Payload]:
    types = "public_channel,private_channel" if settings.private_channels else "public_channel"
    found = client.items("conversations.list", "channels", types=types)
    return {channel["id"]: {key: channel[key] for key in _KEPT if key in channel} for channel in found}


def choose(settings: SlackSettings, listed: Mapping[str, Payload], earlier: Mapping[str, ChannelState]) -> Choice:
    choice = Choice()
    public = [channel for channel in listed.values() if not is_private(channel)]
    if not settings.channels and not settings.private_channels:
        choice.channels = {channel["id"]: channel for channel in public if channel.get("is_member")}
        if not choice.channels:
            remedy = "List channels under [slack] channels, or type /invite @nightwiki in each."
            choice.faults["channels"] = Finding(False, "the app is in no channel", remedy)
    for pattern in filter(is_pattern, settings.channels):
        matches = [c for c in public if fnmatchcase(plain_name(c["name"]), plain_name(pattern))]
        choice.channels |= {c["id"]: c for c in matches if c["id"] in earlier or _suits_a_pattern(c)}
        if not matches:
            remedy = "Correct or remove it under [slack] channels."
            choice.faults[pattern] = Finding(False, f"no public channel matches {pattern}", remedy)
    for name in settings.channels:
        if not is_pattern(name) and not _take(choice, name, public, earlier):
            remedy = "Correct it under [slack] channels. A private one goes under private_channels."
            choice.faults[name] = Finding(False, f"there is no public channel {name}", remedy)
    for name in settings.private_channels:
        if not _take(choice, name, listed.values(), earlier):
            remedy = "Type /invite @nightwiki in it, or correct it under [slack] private_channels."
            choice.faults[name] = Finding(False, f"the app is in no private channel {name}", remedy)
    return choice


def _suits_a_pattern(channel: Payload) -> bool:
    """The app cannot join an archived channel, and must not walk in on another organisation unasked."""
    closed = ("is_archived", "is_ext_shared", "is_pending_ext_shared")
    return bool(channel.get("is_member")) or not any(channel.get(flag) for flag in closed)


def _take(choice: Choice, name: str, among: Iterable[Payload], earlier: Mapping[str, ChannelState]) -> bool:
    wanted, channels = plain_name(name), list(among)
    now = [c for c in channels if wanted in (plain_name(c["name"]), plain_name(c["id"]))]
    renamed = [c for c in channels if c["id"] in earlier and earlier[c["id"]].named == wanted]
    # A private channel is read only under a name that it has, or had when it was chosen.
    formerly = [c for c in channels if not is_private(c) and wanted in map(plain_name, c.get("previous_names") or ())]
    found = (now or renamed or formerly)[:1]
    for channel in found:
        choice.channels[channel["id"]], choice.named[channel["id"]] = channel, wanted
    return bool(found)
