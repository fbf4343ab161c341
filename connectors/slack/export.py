"""The importer for Slack workspace exports."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from connectors.files.decoding import BadFileError, decode
from connectors.importer import ExportFile, ImportOptions, Skipped
from connectors.slack.convert import MALFORMED, Channel
from connectors.slack.export_channel import ChannelExport
from connectors.slack.export_rows import rows
from connectors.slack.names import Names, Payload, Person, is_private, plain_name, to_person
from nightwiki.errors import UsageError
from nightwiki.model.record import Record

_PUBLIC = "channels.json"
_CONVERSATIONS = (_PUBLIC, "groups.json", "mpims.json", "dms.json")
_USERS = ("org_users.json", "users.json")
_EXTRAS = (
    "integration_logs.json", "canvases.json", "lists.json", "file_conversations.json", "huddle_transcripts.json",
    "content_flags.json",
)  # fmt: skip
_FILE_FOLDERS = re.compile(r"__uploads|__avatars|FC[:_]F\w+.*|F[0-9][A-Z0-9]{7,}|canvases|lists")
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?: ?\(\d+\)| - copy| copy)?\.json", re.IGNORECASE)
_SLACK_ID = re.compile(r'"id"\s*:\s*"[CGDUW][A-Z0-9]+"')
_MESSAGE = re.compile(r'"type"\s*:\s*"message"|"ts"\s*:\s*"\d{9,10}\.\d{6}"')


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    """All that lies in a conversation's folder is taken, so that no other importer reads a private attachment."""
    folders: set[PurePosixPath] = set()
    for file in files:
        if file.path.parent not in folders and _DAY.fullmatch(file.path.name) and _begins_with(file, _MESSAGE):
            folders.add(file.path.parent)
    lists = [file for file in files if _name(file) in _CONVERSATIONS + _USERS]
    roots = {folder.parent for folder in folders} | {
        file.path.parent for file in lists if _begins_with(file, _SLACK_ID)
    }
    for file in lists:
        if file.path.parent in roots and _name(file) in _CONVERSATIONS:
            entries = (row[1] for row in rows(file) if not isinstance(row, Skipped))
            folders |= {file.path.parent / str(entry.get("name") or entry.get("id")) for entry in entries}

    def is_ours(file: ExportFile) -> bool:
        if file.path.parent in roots and _name(file) in _CONVERSATIONS + _USERS + _EXTRAS:
            return True
        return (file.path.parent in folders and bool(_DAY.fullmatch(file.path.name))) or any(
            folder.name and (folder in folders or (folder.parent in roots and _FILE_FOLDERS.fullmatch(folder.name)))
            for folder in file.path.parents
        )

    return list(filter(is_ours, files))


def read(files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
    export = _Export(options)
    days: dict[PurePosixPath, list[ExportFile]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.path):
        if _DAY.fullmatch(file.path.name):
            days[file.path.parent].append(file)
        elif _name(file) in _CONVERSATIONS + _USERS:
            yield from export.learn(file)
        elif _name(file) not in _EXTRAS:
            yield Skipped(file.origin, "Slack canvases, lists and attached files", fault=False)
    for folder, its_days in days.items():
        yield from export.conversation(folder, its_days)


def workspace_url(site: str | None) -> str | None:
    """`acme`, `acme.slack.com` or any link into the workspace, as `https://acme.slack.com`."""
    if not site:
        return None
    with suppress(ValueError):
        host = urlsplit(site.strip() if "://" in site else f"//{site.strip()}").hostname or ""
        if re.fullmatch(r"[a-z0-9.-]+", host):
            return f"https://{host}" if "." in host else f"https://{host}.slack.com"
    raise UsageError(f"--site {site} is not a Slack workspace's address, such as https://acme.slack.com")


class _Export:
    """An organisation's export has a root for each workspace, and one list of people above them."""

    def __init__(self, options: ImportOptions) -> None:
        self.workspace = workspace_url(options.site)
        self.named = {plain_name(name) for name in options.private}
        self.people: dict[str, Person] = {}
        self.public: dict[str, str] = {}
        self.conversations: dict[tuple[PurePosixPath, str], Payload] = {}
        self.names = Names(self.people.get, self.public.get)

    def learn(self, file: ExportFile) -> Iterator[Skipped]:
        for row in rows(file):
            if isinstance(row, Skipped):
                yield row
                continue
            try:
                if _name(file) in _USERS:
                    self.people[row[1]["id"]] = to_person(row[1])
                else:
                    self._add(file.path.parent, row[1], private=_name(file) != _PUBLIC or is_private(row[1]))
            except MALFORMED:
                yield Skipped(row[0], "a Slack user or channel with a missing or malformed id or name")

    def _add(self, root: PurePosixPath, entry: Payload, *, private: bool) -> None:
        if not re.fullmatch(r"\w+", entry["id"]):
            raise ValueError(entry["id"])
        for spelling in filter(None, (entry["id"], entry.get("name"))):
            place = (root, _folded(spelling))
            # Where a private and a public channel share a name, they share a folder too.
            if private or place not in self.conversations:
                self.conversations[place] = {**entry, "is_private": private}
        if not private and entry.get("name"):
            self.public[entry["id"]] = entry["name"]

    def conversation(self, folder: PurePosixPath, days: list[ExportFile]) -> Iterator[Record | Skipped]:
        where = days[0].origin[: -len(days[0].path.name)].rstrip("/\\") or days[0].origin
        places = ((folder.parent, _folded(spelling)) for spelling in _spellings(folder.name))
        entry = next((self.conversations[place] for place in places if place in self.conversations), None)
        if entry is None:
            reason = "Slack messages that no channels.json lists, so they may be private; import the whole export"
            yield Skipped(where, reason)
        elif entry["is_private"] and self.named.isdisjoint(map(plain_name, (entry["id"], entry.get("name") or "?"))):
            yield Skipped(where, "private Slack conversations; name one with --private to import it", fault=False)
        else:
            our_bots = {user for user, person in self.people.items() if person.bot and person.name == "nightwiki"}
            channel = Channel(entry["id"], self._label(entry), self.workspace)
            yield from ChannelExport(channel, self.names, our_bots).read(days)

    def _label(self, entry: Payload) -> str:
        name = entry.get("name") or ""
        if name and not name.startswith("mpdm-"):
            return f"#{name}"
        members = sorted(self.names.of(str(member)) for member in entry.get("members") or ())
        return f"DM: {', '.join(members) or entry['id']}"


def _name(file: ExportFile) -> str:
    return file.path.name.lower()


def _begins_with(file: ExportFile, pattern: re.Pattern[str]) -> bool:
    try:
        return bool(pattern.search(decode(file.read(1 << 16))))
    except BadFileError:
        return False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _spellings(folder: str) -> Iterator[str]:
    """Slack does not flag its ZIP's names as UTF-8, so some programs unpack them as a DOS or Windows code page."""
    yield folder
    for code_page in ("cp437", "cp850", "cp1252"):
        with suppress(UnicodeError):
            yield folder.encode(code_page).decode()
