"""The day files of one conversation in an export."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from connectors.importer import ExportFile, Skipped
from connectors.slack import convert
from connectors.slack.export_rows import rows
from connectors.slack.names import Names, Payload
from connectors.slack.timestamps import exact, to_moment
from nightwiki.model.record import Record


class ChannelExport:
    def __init__(self, channel: convert.Channel, names: Names, our_bots: set[str]) -> None:
        self.channel, self.names = channel, names
        self.our_bots = set(our_bots)
        self.digests: set[str] = set()
        self.seen: dict[str, tuple[str | None, datetime]] = {}
        """Each message's thread and last edit. The rows that note an edit may lack the first and repeat the second."""

    def read(self, days: Sequence[ExportFile]) -> Iterator[Record | Skipped]:
        # First, because a reply can come before its digest in a file, or answer one from before the export.
        for row in (row for day in days for row in rows(day) if not isinstance(row, Skipped)):
            with suppress(*convert.MALFORMED):
                self._note_digest(row[1])
        for day in days:
            for entry in rows(day):
                yield entry if isinstance(entry, Skipped) else self._row(*entry, day.modified)

    def _note_digest(self, message: Payload) -> None:
        if convert.is_digest(message):
            self.digests.add(exact(message["ts"]))
            author = self.names.person(message.get("user") or "")
            if author and author.bot:
                self.our_bots.add(message["user"])

    def _row(self, where: str, row: Payload, exported: datetime) -> Record | Skipped:
        if not row.get("ts"):
            return Skipped(where, "a Slack message with no time (ts)")
        try:
            if notice := convert.notice_kind(row):
                return Skipped(where, notice, fault=False)
            if convert.is_tombstone(row):
                return self._deletion(row["ts"], exported)
            if row.get("subtype") == "message_deleted":
                return self._deletion(row.get("deleted_ts") or _original_ts(row), to_moment(row["ts"]))
            return self._message(where, row)
        except convert.MALFORMED:
            return Skipped(where, "a Slack message with a malformed time or field")

    def _message(self, where: str, row: Payload) -> Record | Skipped:
        is_edit = row.get("subtype") == "message_changed"
        message = _edited(row) if is_edit else row
        ts = exact(message["ts"])
        thread, last_edit = self.seen.get(ts, (None, None))
        thread = convert.thread_of(message) or thread
        if self._is_ours(message) or not self.digests.isdisjoint((ts, thread)):
            return Skipped(where, "nightwiki's own digests and the replies to them", fault=False)
        record = convert.to_record({**message, "thread_ts": thread}, self.channel, self.names)
        if is_edit and last_edit and record.at.replace(microsecond=0) == last_edit.replace(microsecond=0):
            return Skipped(where, "Slack edit notices that repeat their message", fault=False)
        self.seen[ts] = (thread, max(record.at, last_edit or record.at))
        return record

    def _is_ours(self, message: Payload) -> bool:
        speakers = (message.get("user"), message.get("parent_user_id"))
        return any(map(convert.is_digest, (message, message.get("root") or {}))) or bool(self.our_bots & {*speakers})

    def _deletion(self, ts: str, at: datetime) -> Record:
        created = to_moment(ts)
        name = convert.record_id(self.channel.id, exact(ts))
        return Record(
            source=convert.SOURCE, id=name, kind="message", at=max(at, created), created=created, deleted=True
        )


def _original_ts(row: Payload) -> str:
    return exact(row.get("original_ts") or (row.get("original") or row.get("previous_message") or row)["ts"])


def _edited(row: Payload) -> Payload:
    """The message as a `message_changed` row leaves it. The row's own `ts` is the time of the edit."""
    if "message" in row:
        return {"edited": {"ts": row["ts"]}, **row["message"]}
    original = row.get("original") or {}
    kept = {name: original[name] for name in ("user", "thread_ts", "reactions") if name in original}
    return {**row, **kept, "ts": _original_ts(row), "edited": {"ts": row["ts"]}}
