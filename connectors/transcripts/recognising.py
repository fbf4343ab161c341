"""Which files are transcripts, or lie beside them and are as private."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import Literal

from connectors.files.decoding import decode
from connectors.importer import ExportFile
from connectors.transcripts.claude_code import is_event
from connectors.transcripts.json_values import Value, json_values
from connectors.transcripts.message_lists import conversations_in, messages_in
from nightwiki.transcripts import is_message, opens_as_transcript

Form = Literal["json", "marked", "unread"]

HEAD = 1 << 18
LONGEST_PREAMBLE = 400
"""Room for a title and a date. A document that comes to an example dialogue later is still a document."""

_JSON_NAMES = (".json", ".jsonl", ".ndjson")
_TEXT_NAMES = (".md", ".markdown", ".txt", ".text")
_PAGE_NAMES = (".html", ".htm")
_JSON_START = re.compile(r'(?:\s*+(?:#|//)[^\n]*\n){0,5}\s*+(?:\[\s*+){0,3}\{\s*+"|(?:(?!```)[^\n]*\n){1,3}\{"')
_ROLE = re.compile(r'"role"\s*:\s*"(?:user|human|assistant|system|developer|tool)"', re.IGNORECASE)
_LOG = re.compile(r'"(?:parentUuid|leafUuid|sessionId|isSnapshotUpdate)"\s*:')
_OTHER_EXPORTS = re.compile(r"\A\s*[\u2500-\u259f][^\w]{0,200}Claude Code v\d|\bvar jsonData = \[")
"""Claude Code's copy of its screen, and the page in ChatGPT's data export."""
_PROJECT_FOLDER = re.compile(r"-.+|[A-Za-z]--.+")


def form_of(file: ExportFile) -> Form | None:
    suffix = file.path.suffix.lower()
    if suffix not in (*_JSON_NAMES, *_TEXT_NAMES, *_PAGE_NAMES) and not _JSON_START.match(decode(file.read(1024))):
        return None
    head = decode(file.read(HEAD))
    if suffix in _JSON_NAMES or _JSON_START.match(head):
        if _holds_messages(head):
            return "json"
        if suffix not in _JSON_NAMES and _has_speakers(head):
            return "unread"
    if suffix in _TEXT_NAMES and opens_as_transcript(head, LONGEST_PREAMBLE):
        return "marked"
    return "unread" if suffix in (*_TEXT_NAMES, *_PAGE_NAMES) and _OTHER_EXPORTS.search(head) else None


def side_files(files: Sequence[ExportFile], transcripts: Sequence[ExportFile]) -> list[ExportFile]:
    """Claude Code keeps tools' long results, notes and plans as text near its logs."""
    folders: set[PurePosixPath] = set()
    for log in transcripts:
        if log.path.suffix == ".jsonl" and _LOG.search(decode(log.read(HEAD))):
            project = log.path.parent
            folders |= {log.path.with_suffix(""), project / "memory"}
            if project.name == "subagents":
                folders.add(project.parent)
            elif _PROJECT_FOLDER.fullmatch(project.name):
                folders.add(project.parent.parent if project.parent.name == "projects" else project)
    if not folders:
        return []
    # A project whose logs have expired still has its notes.
    folders |= {
        folder
        for file in files
        for folder in file.path.parents
        if folder.name == "memory" and _PROJECT_FOLDER.fullmatch(folder.parent.name)
    }
    return [file for file in files if not folders.isdisjoint(file.path.parents)]


def _has_speakers(head: str) -> bool:
    return bool(_ROLE.search(head)) and '"content"' in head


def _holds_messages(head: str) -> bool:
    if not _ROLE.search(head) and not _LOG.search(head):
        return False
    values = [value for value in islice(json_values(head), 200) if isinstance(value, Value)]
    if not any(isinstance(value.data, dict | list) for value in values):
        # It is longer than the head, or damaged.
        return _has_speakers(head)
    return any(
        is_event(each.data) or is_message(each.data) or any(map(is_message, messages_in(each.data) or ()))
        for value in values
        for each in conversations_in(value)
    )
