"""The live Slack source."""

from collections.abc import Iterator
from datetime import timedelta

from connectors.retrying import GaveUpError, RetryPolicy
from connectors.slack.checks import findings
from connectors.slack.choosing import choose, list_channels
from connectors.slack.client import RefusedError, SlackClient, open_client
from connectors.slack.convert import SOURCE, Channel
from connectors.slack.directory import Directory
from connectors.slack.names import Payload, is_private
from connectors.slack.reading import FAILURES_IN_A_ROW, ChannelReading, Workspace
from connectors.slack.state import ChannelState, State
from connectors.slack.timestamps import to_ts
from connectors.slack.withdrawing import withdrawals
from connectors.source import Checkpoint, Event, Failure, Finding, Pull, Source, SourceError
from nightwiki.config.slack import SlackSettings
from nightwiki.home import Home

EVENTS_PER_CHECKPOINT = 200


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    return SlackSource(home.settings.slack or SlackSettings(), open_client(home, retry))


class SlackSource:
    def __init__(self, settings: SlackSettings, client: SlackClient) -> None:
        self.name, self.site = SOURCE, ""
        self.history_days, self.sweep_days = settings.history_days, settings.sweep_days
        self._settings, self._client = settings, client

    def check(self) -> Iterator[Finding]:
        return findings(self._client, self._settings)

    def pull(self, request: Pull) -> Iterator[Event]:
        client, state = self._client, State.model_validate(request.state)
        team = client.identity.team
        listed = list_channels(client, self._settings)
        choice = choose(self._settings, listed, state.channels)
        if not request.backfill:
            yield from withdrawals(client, self._settings, listed, choice, state, request.known)
        for name, channel in choice.channels.items():
            mine = state.channels.setdefault(name, ChannelState(team=team, floor=to_ts(request.since)))
            mine.private, mine.named, mine.deep = (
                is_private(channel),
                choice.named.get(name),
                mine.deep or request.sweep,
            )
        yield _checkpoint(state)

        failures = [Failure(name, f"{fault.what}. {fault.remedy}") for name, fault in choice.faults.items()]
        yield from failures
        workspace = Workspace(client, Directory(client, listed).names, timedelta(days=self._settings.lookback_days))
        some_were_read, in_a_row = False, 0
        for channel in choice.channels.values():
            try:
                yield from self._channel(workspace, channel, state, request)
                some_were_read, in_a_row = True, 0
            except (RefusedError, GaveUpError) as error:
                failures.append(Failure(f"#{channel['name']}", f"#{channel['name']}: {error}"))
                yield failures[-1]
                in_a_row += isinstance(error, GaveUpError)
            yield _checkpoint(state)
            if in_a_row >= FAILURES_IN_A_ROW:
                raise SourceError(failures[-1].reason)
        if failures and not some_were_read:
            raise SourceError(failures[-1].reason)

    def _channel(self, workspace: Workspace, listed: Payload, state: State, request: Pull) -> Iterator[Event]:
        me, mine = self._client.identity, state.channels[listed["id"]]
        if me.bot and not listed.get("is_member"):
            if listed.get("is_archived") and mine.read:
                return  # archiving puts the app out, and nothing more can be said there
            if self._settings.join and not listed.get("is_archived"):
                self._client.call("conversations.join", channel=listed["id"])
        reading = ChannelReading(workspace, Channel(listed["id"], f"#{listed['name']}", me.url), mine, request)
        for count, event in enumerate(reading.events(), 1):
            yield event
            if count % EVENTS_PER_CHECKPOINT == 0:
                yield _checkpoint(state)


def _checkpoint(state: State) -> Checkpoint:
    return Checkpoint(state.model_dump(mode="json", exclude_defaults=True))
