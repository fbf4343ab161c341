"""What `nightwiki doctor` says about Slack. It changes nothing in the workspace."""

from collections.abc import Iterable, Iterator

from connectors.slack.choosing import choose, list_channels
from connectors.slack.client import TOKEN, RefusedError, SlackClient, TokenError
from connectors.slack.names import Payload
from connectors.source import Finding, SourceError
from nightwiki.config.slack import SlackSettings

THROTTLED_PAGE = 15
_SAMPLE = 50
_REINSTALL = "Add it under OAuth & Permissions in the app's settings, then reinstall the app."


def needed_scopes(settings: SlackSettings, *, bot: bool) -> list[str]:
    return [
        *("channels:read", "channels:history", "users:read"),
        *(("groups:read", "groups:history") if settings.private_channels else ()),
        *(("channels:join",) if bot and settings.join and settings.channels else ()),
    ]


def lacking(client: SlackClient, scopes: Iterable[str]) -> list[Finding]:
    """Slack lists the token's scopes with its replies, so make a call first."""
    missing = [scope for scope in scopes if client.scopes and scope not in client.scopes]
    return [Finding(False, f"its token lacks the scope {scope}", _REINSTALL) for scope in missing]


def findings(client: SlackClient, settings: SlackSettings) -> Iterator[Finding]:
    try:
        me = client.identity
        yield Finding(True, f"the token is a {'bot' if me.bot else 'user'} token for {me.name}")
        if missing := lacking(client, needed_scopes(settings, bot=bool(me.bot))):
            yield from missing
            return
        client.call("users.list", limit=1)
        choice = choose(settings, list_channels(client, settings), {})
    except SourceError as error:
        yield Finding(False, str(error), _remedy(error))
        return
    yield from choice.faults.values()
    probe = _Probe(client, settings)
    for channel in choice.channels.values():
        try:
            yield from probe.channel(channel)
        except SourceError as error:
            yield Finding(False, f"#{channel['name']}: {error}", _remedy(error))
            if not isinstance(error, RefusedError):
                return


class _Probe:
    def __init__(self, client: SlackClient, settings: SlackSettings) -> None:
        self.client, self.settings = client, settings
        self.tried_thread = self.told_of_throttling = False

    def channel(self, channel: Payload) -> Iterator[Finding]:
        name = f"#{channel['name']}"
        if self.client.identity.bot and not channel.get("is_member"):
            if channel.get("is_archived"):
                remedy = "Remove it from [slack] channels. To read its messages, import an export."
                yield Finding(False, f"{name} is archived, and the app is not in it", remedy)
                return
            if self.settings.join:
                yield Finding(True, f"the app will join {name} on the next run")
                return
        page = self.client.call("conversations.history", channel=channel["id"], limit=_SAMPLE)
        parents = [message["ts"] for message in page["messages"] if message.get("reply_count")]
        if parents and not self.tried_thread:
            self.tried_thread = True
            yield from self._thread(channel["id"], parents[0])
        yield Finding(True, f"{name} can be read")
        if page.get("has_more") and len(page["messages"]) == THROTTLED_PAGE and not self.told_of_throttling:
            self.told_of_throttling = True
            what = f"Slack sends {THROTTLED_PAGE} messages a page, as it does to apps that it holds to a call a minute"
            yield Finding(
                False, what, "Create the app in your own workspace from the manifest, and do not distribute it."
            )

    def _thread(self, channel: str, ts: str) -> Iterator[Finding]:
        try:
            self.client.call("conversations.replies", channel=channel, ts=ts, limit=1)
            yield Finding(True, "threads can be read")
        except (RefusedError, TokenError) as error:
            remedy = f"Put a user token with the same scopes in {TOKEN}: Slack may keep threads from bot tokens."
            yield Finding(False, f"threads cannot be read: {error}", remedy)


def _remedy(error: SourceError) -> str:
    if isinstance(error, TokenError):
        return f"Copy the Bot User OAuth Token from OAuth & Permissions in the app's settings into {TOKEN}."
    if not isinstance(error, RefusedError):
        return "Check the network, any proxy and [slack] base_url, then try again."
    if error.code in ("not_in_channel", "channel_not_found"):
        return "Type /invite @nightwiki in the channel."
    return _REINSTALL if error.code == "missing_scope" else "Check [slack] base_url and the app's settings."
