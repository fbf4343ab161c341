"""The importer for transcripts. It stores sessions itself, and yields only what it skipped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from connectors.files.decoding import BadFileError, decode
from connectors.import_report import ImportReport, SessionCounts
from connectors.importer import ExportFile, ImportOptions, Skipped
from connectors.notion import export as notion
from connectors.slack import export as slack
from connectors.transcripts.claude_code import is_event, read_log
from connectors.transcripts.found import Found
from connectors.transcripts.json_values import Value, json_values
from connectors.transcripts.message_lists import read_lists
from connectors.transcripts.naming import Namer
from connectors.transcripts.recognising import form_of, side_files
from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.memory.episodes import Stored, store_sessions
from nightwiki.model.scope import Scope
from nightwiki.transcripts import turns_in_text

_DATED = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Transcripts:
    home: Home
    report: ImportReport

    def recognise(self, files: Sequence[ExportFile]) -> list[ExportFile]:
        transcripts = [file for file in files if form_of(file)]
        if not transcripts:
            return []
        # What was shared in Slack or Notion is not the importing user's own. But a dated log can pass for Slack's.
        dated = {file for file in transcripts if _DATED.match(file.path.name) and file.path.suffix == ".json"}
        others = [file for file in files if file not in dated]
        theirs = {*slack.recognise(others), *notion.recognise(others)}
        transcripts = [file for file in transcripts if file not in theirs]
        return list(dict.fromkeys((*transcripts, *side_files(files, transcripts))))

    def read(self, files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Skipped]:
        if options.scope is None:
            yield from (Skipped(file.origin, "a transcript; say whose it is with --user NAME") for file in files)
            return
        namer = Namer(self.home.ledger, options.scope)
        beside = set(side_files(files, files))
        for file in files:
            try:
                found = list(_read(file, options.settings, beside=file in beside))
            except BadFileError as error:
                yield error.skipped(file.origin)
                continue
            yield from (item for item in found if isinstance(item, Skipped))
            sessions = [item for item in found if isinstance(item, Found)]
            yield from (Skipped(s.where, "a session in which nothing is said", False) for s in sessions if not s.turns)
            try:
                self._store([session for session in sessions if session.turns], namer, options.scope)
            except UsageError as error:
                # Memory is switched off, which is no reason to give up the rest of the import.
                yield Skipped(file.origin, str(error))

    def _store(self, found: Sequence[Found], namer: Namer, scope: Scope) -> None:
        if not found:
            return
        sessions = [session for each in found if (session := namer.session(each))]
        stored = store_sessions(self.home, scope, sessions) + Stored(unchanged=len(found) - len(sessions))
        counts = self.report.sessions.setdefault(scope, SessionCounts())
        counts.new += stored.new
        counts.grown += stored.grown
        counts.unchanged += stored.unchanged


def _read(file: ExportFile, settings: Settings, *, beside: bool) -> Iterator[Found | Skipped]:
    form = form_of(file)
    if form == "json" and (not beside or file.path.suffix == ".jsonl"):
        entries = list(json_values(decode(file.read(-1))))
        yield from (entry.skipped(file.origin) for entry in entries if isinstance(entry, BadFileError))
        values = [entry for entry in entries if isinstance(entry, Value)]
        events = [item for value in values for item in value.items or [value]]
        if any(is_event(event.data) for event in events):
            yield from read_log(file, events, settings)
        else:
            yield from read_lists(file, values, settings)
    elif beside:
        yield Skipped(file.origin, "a file that Claude Code keeps beside its logs", fault=False)
    elif form == "marked":
        yield Found(file.origin, file.modified, turns_in_text(decode(file.read(-1))))
    else:
        yield Skipped(file.origin, "a transcript in a form that is not read; give its messages as a JSON list")
