"""Channels that were public when they were read, and no longer are."""

from collections.abc import Iterator, Mapping

from connectors.retrying import GaveUpError
from connectors.slack.choosing import Choice
from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.names import Payload, is_private, plain_name
from connectors.slack.state import State
from connectors.source import Failure, Gone, Known
from nightwiki.config.slack import SlackSettings

FEW_CHANNELS = 3


def withdrawals(
    client: SlackClient,
    settings: SlackSettings,
    listed: Mapping[str, Payload],
    choice: Choice,
    state: State,
    known: Known,
) -> Iterator[Gone | Failure]:
    """Erase them, configured or not, and take them out of `state` so that one that opens again is read afresh."""
    public = {name for name, channel in listed.items() if not is_private(channel)}
    named = set(map(plain_name, settings.private_channels))
    shelves = known.shelves()
    private, hidden = [], []
    for shelf in shelves:
        earlier = state.channels.get(shelf)
        if shelf in public or shelf in choice.channels or plain_name(shelf) in named:
            continue
        if earlier and (earlier.private or earlier.named in named or earlier.team != client.identity.team):
            continue
        try:
            if is_private(client.call("conversations.info", channel=shelf)["channel"]):
                private.append(shelf)
        except (RefusedError, GaveUpError) as error:
            # Any member sees every public channel, so one that the same workspace now hides is private or deleted.
            if getattr(error, "code", None) not in ("channel_not_found", "missing_scope"):
                yield Failure(shelf, f"whether the channel {shelf} is still public is not known: {error}")
            elif earlier:
                hidden.append(shelf)
    if hidden and (not public or len(hidden) > max(FEW_CHANNELS, len(shelves) // 4)):
        reason = (
            f"{len(hidden)} channels are no longer visible, which may mean lost access, so nothing was erased. "
            "If they are private now, remove their messages with `nightwiki forget`"
        )
        yield Failure("hidden channels", reason)
        hidden = []
    for shelf in (*private, *hidden):
        yield Gone(frozenset(), private=True, prefix=f"{shelf}:")
        state.channels.pop(shelf, None)
