"""The CSV that Jira's issue search exports."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime, time

from connectors.files.decoding import BadFileError, decode
from connectors.files.tables import Row, Table, read_table
from connectors.files.timestamps import parse_timestamps
from connectors.importer import ExportFile, Skipped
from connectors.jira.columns import folded, read_header
from connectors.jira.convert import SOURCE, csv_comment_id, is_closed_level
from connectors.jira.fields import BLOCKED_BY, arranged, free_name, joined, minute, plain
from connectors.jira.markup import display_name, wiki_to_markdown
from connectors.jira.site import Site, project_of
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record

RESTRICTED = "a Jira issue with a security level; name the level in [jira] security_levels to take it in"
_KEY = re.compile(r"[^\W\d_]\w{0,99}-\d{1,12}")
_ID = re.compile(r"(\d{1,18})(?:[.,]0+)?")
_DATE = re.compile(r"\d{1,4}([/.-]) ?\w{1,10}\.?\1 ?\d{2,4},?[ T]\d\d?:\d\d.{0,16}|\d\d?[/-][^\W\d]{3,5}\.?[/-]\d{2,4}")
_DONE = re.compile(
    "done|closed|resolved|listo|hecho|finalizada|cerrada|resuelta|fertig|erledigt|geschlossen|termine(?: e)?|ferme"
    "|(?:itens )?concluidos?|fatto|completato|gereed|gesloten|gotowe|готово|выполнено"
)
_UNSET = re.compile(
    "unresolved|unassigned|sin resolver|sin asignar|nicht erledigt|nicht zugewiesen|non resolu|nao resolvido"
)


def is_issue_table(head: str) -> bool:
    table = read_table(head)
    roles = read_header(table.header).roles
    if "key" not in roles or not roles.keys() & {"summary", "id"}:
        return False
    # "Key" and "Summary" could head anybody's table.
    keyed = any(_KEY.fullmatch(row.cells[roles["key"][0]]) for row in table.rows)
    return "id" in roles or (keyed and bool(roles.keys() & {"Status", "Type", "created", "updated", "security"}))


def read_csv(
    file: ExportFile, site: Site | None, settings: Settings, levels: Collection[str]
) -> Iterator[Record | Skipped]:
    table = read_table(decode(file.read(-1)))
    sheet = _Sheet(table, settings, file.modified)
    if table.unclosed:
        yield Skipped(f"{file.origin}:{table.unclosed}", "a quote is never closed; the file may be cut short")
    for row in table.rows:
        where = f"{file.origin}:{row.line}"
        if row.cells == table.header:
            continue  # exports of 1,000 rows each, joined into one file
        if len(row.cells) > len(table.header):
            yield Skipped(where, "the row has more cells than the header")
        elif not _KEY.fullmatch(sheet.first(row, "key")):
            yield Skipped(where, "the row has no Jira issue key")
        elif "id" in sheet.columns.roles and not _number(sheet.first(row, "id")):
            yield Skipped(where, "the Issue id is not a whole number; a spreadsheet may have rounded it")
        elif is_closed_level(sheet.first(row, "security"), levels):
            yield Skipped(where, RESTRICTED, fault=False)
        else:
            try:
                ticket = sheet.ticket(row, site)
            except BadFileError as error:
                yield Skipped(f"{where} ({error.where})", error.reason)
                continue
            yield ticket
            yield from sheet.comments(row, ticket)


class _Sheet:
    def __init__(self, table: Table, settings: Settings, saved: datetime) -> None:
        self.columns, self.zone, self.saved = read_header(table.header), settings.zone, saved
        rows = [row for row in table.rows if len(row.cells) == len(table.header)]
        self.names = {row.cells[a]: row.cells[n] for row in rows for a, n in self.columns.accounts if row.cells[a]}.get
        self.keys = {_number(self.first(row, "id")): self.first(row, "key") for row in rows}
        self.closed = {self.first(row, "key") for row in rows if self._is_closed(row)}
        dates = list(dict.fromkeys(date for row in rows for date in self._dates(row)))
        self.moments = dict(zip(dates, parse_timestamps(dates, settings), strict=True))

    def all(self, row: Row, role: str) -> list[str]:
        return [row.cells[position] for position in self.columns.roles.get(role, ()) if row.cells[position]]

    def first(self, row: Row, role: str) -> str:
        return next(iter(self.all(row, role)), "")

    def ticket(self, row: Row, site: Site | None) -> Record:
        key = self.first(row, "key").upper()
        site = site or Site.unknown(key)
        created = self._moment(row, "created")
        return Record(
            source=SOURCE,
            site=site.name,
            id=_number(self.first(row, "id")) or key,
            kind="ticket",
            at=self._moment(row, "updated") or created or self.saved,
            created=created,
            author=display_name(self.first(row, "reporter") or self.first(row, "creator"), self.names),
            container=project_of(key),
            url=site.link(f"browse/{key}"),
            title=" ".join(self.first(row, "summary").split()) or None,
            text=wiki_to_markdown(self.first(row, "description"), self.names),
            fields=self._fields(row),
            living=not self._is_closed(row),
            aliases=(key,),
        )

    def comments(self, row: Row, ticket: Record) -> Iterator[Record]:
        seen: Counter[str] = Counter()
        for cell in self.all(row, "comment"):
            date, account, body = _comment_parts(cell)
            written = self.moments.get(date)
            if not written:
                account, body = "", cell
            name = csv_comment_id(ticket.id, written or ticket.created or ticket.at, self.zone, account)
            seen[name] += 1
            yield Record(
                source=SOURCE,
                site=ticket.site,
                id=name if seen[name] == 1 else f"{name}-{seen[name]}",
                kind="message",
                at=written or ticket.at,
                created=written,
                author=display_name(account, self.names),
                container=ticket.container,
                parent=ticket.id,
                url=ticket.url,
                text=wiki_to_markdown(body, self.names),
            )

    def _dates(self, row: Row) -> Iterator[str]:
        for role in ("created", "updated", "Due date"):
            yield from self.all(row, role)
        yield from (_comment_parts(cell)[0] for cell in self.all(row, "comment"))
        for name, positions in self.columns.custom.items():
            cells = (row.cells[position] for position in positions)
            yield from (cell for cell in cells if _DATE.fullmatch(cell) or "date" in folded(name).split())

    def _moment(self, row: Row, role: str) -> datetime | None:
        cell = self.first(row, role)
        if cell and not self.moments[cell]:
            raise BadFileError(f"the {role.capitalize()} column holds something that is not a date", repr(cell[:40]))
        return self.moments.get(cell)

    def _is_closed(self, row: Row) -> bool:
        if category := self.first(row, "category"):
            return bool(_DONE.fullmatch(folded(category)))
        resolved = self.first(row, "resolved") or _if_set(self.first(row, "Resolution"))
        return bool(resolved or _DONE.fullmatch(folded(self.first(row, "Status"))))

    def _fields(self, row: Row) -> dict[str, str]:
        values = {role: joined(self.all(row, role)) for role in self.columns.roles if role[0].isupper()}
        parents = [self.keys.get(_number(cell) or cell, cell) for cell in self.all(row, "parent")]
        due = self.moments.get(self.first(row, "Due date"))
        values |= {
            "Resolution": _if_set(self.first(row, "Resolution")),
            "Assignee": display_name(_if_set(self.first(row, "Assignee")), self.names) or "",
            "Due date": due.date().isoformat() if due else self.first(row, "Due date"),
            "Environment": plain(self.first(row, "Environment"), self.names),
            "Parent": next(filter(_KEY.fullmatch, parents), self.first(row, "parent summary")),
            BLOCKED_BY: joined(set(self.all(row, BLOCKED_BY)) - self.closed),
        }
        for name, positions in self.columns.custom.items():
            values[free_name(name, values)] = joined(self._custom(name, row.cells[place]) for place in positions)
        return arranged(values)

    def _custom(self, name: str, cell: str) -> str:
        if moment := self.moments.get(cell):
            return moment.date().isoformat() if moment.time() == time() else minute(moment)
        # Jira writes every number with a fraction; a version's ".0" is part of its name.
        if re.fullmatch(r"\d+[.,]0", cell) and not re.search("version|release", name, re.IGNORECASE):
            return cell[:-2]
        return plain(self.names(cell) or cell, self.names)


def _comment_parts(cell: str) -> tuple[str, str, str]:
    """Date, author and body. The body may hold more semicolons."""
    parts = cell.split(";", 2)
    return (parts[0].strip(), parts[1].strip(), parts[2]) if len(parts) == 3 else ("", "", cell)


def _number(cell: str) -> str | None:
    """An id, which a spreadsheet may have dressed up as a quantity."""
    if (power := re.fullmatch(r"([1-9])[.,](\d+)[eE]\+?(\d\d?)", cell)) and len(power[2]) >= int(power[3]):
        cell = f"{power[1]}{power[2][: int(power[3])]}.0{power[2][int(power[3]) :]}"
    match = _ID.fullmatch(re.sub(r"(?<=\d)[,.'’\s](?=\d{3}(?!\d))", "", cell.lstrip("'")))
    return match[1] if match else None


def _if_set(cell: str) -> str:
    return "" if _UNSET.fullmatch(folded(cell)) else cell
