"""Where the digest may be posted. It is looked up each time, since a channel can be shared at any moment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.names import Payload, plain_name, to_person
from nightwiki.config.settings import Settings
from nightwiki.errors import NightwikiError
from nightwiki.model.people import name_key


@dataclass(frozen=True)
class Audience:
    main: str | None = None
    of_project: Mapping[str, str] = field(default_factory=dict)
    """Channel ids, by the project's name."""
    faults: tuple[str, ...] = ()
    """Why a project's channel cannot be used. Its lines go to the main one."""

    @property
    def channels(self) -> set[str]:
        return set(filter(None, (self.main, *self.of_project.values())))


def find_audience(client: SlackClient, settings: Settings) -> Audience:
    digest = settings.digest
    if digest.pilot:
        return Audience(_direct_channel(client, digest.pilot))
    listed = list_all_channels(client)
    main = _channel(listed, digest.channel, digest.shared_channels) if digest.channel else None
    of_project, faults = {}, []
    for project in settings.projects:
        if project.channel and not project.archived:
            try:
                of_project[project.name] = _channel(listed, project.channel, digest.shared_channels)
            except NightwikiError as error:
                if main is None:
                    raise
                faults.append(f"The part for {project.name} goes to {digest.channel} instead: {error}")
    return Audience(main, of_project, tuple(faults))


def find_users(client: SlackClient, names: Collection[str]) -> dict[str, str]:
    """The id for each name, e-mail address or id that means exactly one member of the workspace."""
    meant: dict[str, set[str]] = defaultdict(set)
    for user in client.items("users.list", "members") if names else ():
        person = to_person(user)
        if not (person.bot or user.get("deleted") or user.get("is_stranger")):
            for spelling in filter(None, (user["id"], person.name, person.email, user.get("name"))):
                meant[_handle(spelling)].add(user["id"])
    return {name: min(meant[_handle(name)]) for name in names if _handle(name) and len(meant[_handle(name)]) == 1}


def _handle(name: str) -> str:
    return name.strip().casefold() if "@" in name[1:] else name_key(name)


def _direct_channel(client: SlackClient, pilot: str) -> str:
    user = find_users(client, [pilot]).get(pilot)
    if user is None:
        raise NightwikiError(f"[digest] pilot, {pilot}, is not exactly one person in Slack. Give their member id.")
    return str(client.call("conversations.open", users=user)["channel"]["id"])


def list_all_channels(client: SlackClient) -> list[Payload]:
    try:
        return list(client.items("conversations.list", "channels", types="public_channel,private_channel"))
    except RefusedError as error:
        if error.code != "missing_scope":
            raise
        return list(client.items("conversations.list", "channels", types="public_channel"))


def _channel(listed: Iterable[Payload], name: str, shared: Collection[str]) -> str:
    channel = next((each for each in listed if plain_name(name) in _spellings(each)), None)
    invite = "type /invite @nightwiki in it."
    if channel is None:
        raise NightwikiError(f"the app sees no channel {name}. Correct the name or, if it is private, {invite}")
    if channel.get("is_archived"):
        raise NightwikiError(f"{name} is archived. Name another channel.")
    if has_outsiders(channel, shared):
        raise NightwikiError(
            f"{name} is shared with another organisation. If they may read it, list it under [digest] shared_channels."
        )
    if not channel.get("is_member"):
        raise NightwikiError(f"the app is not in {name}: {invite}")
    return str(channel["id"])


def has_outsiders(channel: Payload, allowed: Collection[str] = ()) -> bool:
    """Whether it is shared with another organisation, or about to be, and is not among those allowed to be."""
    shared = channel.get("is_ext_shared") or channel.get("is_pending_ext_shared")
    return bool(shared) and _spellings(channel).isdisjoint(map(plain_name, allowed))


def _spellings(channel: Payload) -> set[str]:
    return {plain_name(channel["id"]), plain_name(channel["name"])}
