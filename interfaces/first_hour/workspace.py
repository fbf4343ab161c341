"""The questions about Slack: the token, the channels to read, and who gets the digest. They change nothing there."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from connectors.retrying import RetryPolicy
from connectors.slack.checks import needed_scopes
from connectors.slack.choosing import choose
from connectors.slack.client import TOKEN, SlackClient
from connectors.slack.delivery.audience import find_users, has_outsiders, list_all_channels
from connectors.slack.names import Payload, is_private, plain_name
from connectors.source import SourceError
from interfaces.cli.terminal import say
from interfaces.first_hour.asking import Secrets, ask, step, warn
from nightwiki.config.slack import SlackSettings
from nightwiki.errors import UsageError
from nightwiki.model.counting import counted

CHANNELS_SHOWN = 30
IMPATIENT = RetryPolicy(timeout=15, attempts=2, ceiling=65)


@dataclass(frozen=True)
class Workspace:
    client: SlackClient
    channels: list[Payload]
    """Those that the app is in come first, then the largest."""

    def joins(self, channel: Payload) -> bool:
        return bool(self.client.identity.bot) and not channel.get("is_member")


def label(channel: Payload) -> str:
    return f"#{channel['name']}"


def ask_workspace(secrets: Secrets, base_url: str | None) -> Workspace | None:
    step("Slack")
    say("Create an app from docs/sources/slack-app-manifest.yaml at https://api.slack.com/apps, install it,")
    say("and copy its Bot User OAuth Token. The token is saved only in the home's .env.")
    return secrets.obtain(TOKEN, partial(_connect, base_url))


def ask_channels(workspace: Workspace) -> list[Payload]:
    step("Channels")
    say("Everyone who can read the wiki or the digest sees what comes from them.")
    shown = workspace.channels[:CHANNELS_SHOWN]
    for number, channel in enumerate(shown, 1):
        say(f"  {number:>2}  {label(channel)}", (_remark(channel), "dim"))
    if more := len(workspace.channels) - len(shown):
        say(f"  and {more:,} more, which you can name")
    invited = [str(n) for n, channel in enumerate(shown, 1) if channel.get("is_member") and not _remark(channel)]
    default = " ".join(invited) if workspace.client.identity.bot else ""
    return ask("Read which? Numbers, names or patterns such as proj-*", partial(_pick, workspace), default)


def ask_days() -> int:
    def read(answer: str) -> int:
        if not (answer.isdecimal() and len(answer) < 6 and 1 <= int(answer) <= 36_500):
            raise UsageError("Give a number of days, such as 30.")
        return int(answer)

    return ask("How many days back", read, str(SlackSettings().history_days))


def ask_audience(workspace: Workspace, chosen: list[Payload]) -> dict[str, Any]:
    """The `[digest]` table."""

    def pilot(answer: str) -> str:
        if answer and answer not in find_users(workspace.client, [answer]):
            raise UsageError(f"{answer} is not exactly one person in Slack. Try their e-mail address or member id.")
        return answer

    def channel(answer: str) -> str:
        if not answer:
            return ""
        found = next((each for each in workspace.channels if plain_name(each["name"]) == plain_name(answer)), None)
        if found is None:
            raise UsageError(f"The app sees no channel {answer}.")
        if has_outsiders(found):
            raise UsageError(f"{label(found)} is shared with another organisation. Name another channel.")
        if not found.get("is_member") and found not in chosen:
            warn(f"Before the first digest, type /invite @nightwiki in {label(found)}.")
        return label(found)

    step("The digest")
    say("In a pilot, one person gets it as a direct message, and no channel does. Nothing is posted now.")
    if person := ask("Pilot's name or e-mail address (Enter for no pilot)", pilot):
        return {"pilot": person}
    name = ask("Channel for the digest (Enter keeps it in the wiki only)", channel)
    return {"channel": name} if name else {}


def _connect(base_url: str | None, token: str) -> Workspace:
    client = SlackClient(token, base_url, IMPATIENT)
    try:
        me = client.identity
        needed = needed_scopes(SlackSettings(), bot=bool(me.bot))
        if missing := [scope for scope in needed if client.scopes and scope not in client.scopes]:
            raise UsageError(f"The token lacks {', '.join(missing)}. Add that to the app, and install it again.")
        channels = [channel for channel in list_all_channels(client) if not channel.get("is_archived")]
    except SourceError as error:
        raise UsageError(f"Slack did not work: {error}.") from None
    if not channels:
        raise UsageError("The token sees no channel.")
    say(f"Connected to {me.name}: {counted(len(channels), 'channel')}.")
    channels.sort(key=lambda each: (not each.get("is_member"), -(each.get("num_members") or 0), each["name"]))
    return Workspace(client, channels)


def _pick(workspace: Workspace, answer: str) -> list[Payload]:
    shown, listed = workspace.channels[:CHANNELS_SHOWN], {channel["id"]: channel for channel in workspace.channels}
    named = {plain_name(channel["name"]): channel for channel in workspace.channels}
    named |= {str(number): channel for number, channel in enumerate(shown, 1)}
    picked: dict[str, Payload] = {}
    for word in answer.replace(",", " ").split():
        exact = named.get(word) or named.get(plain_name(word))
        found = {exact["id"]: exact} if exact else choose(SlackSettings(channels=(word,)), listed, {}).channels
        if not found:
            raise UsageError(f"No channel is called {word}. For a private one, type /invite @nightwiki in it first.")
        picked |= found
    if not picked:
        raise UsageError("Choose at least one channel.")
    return list(picked.values())


def _remark(channel: Payload) -> str:
    return "  private" * is_private(channel) + "  shared with another organisation" * has_outsiders(channel)
