"""The importer of Notion's "Markdown & CSV" export."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from connectors.files.decoding import BadFileError, decode, is_binary
from connectors.files.tables import read_table
from connectors.importer import ExportFile, ImportOptions, Skipped
from connectors.notion.convert import UNTITLED, page_record, page_url
from connectors.notion.export_layout import Entry, Layout, entry_of
from connectors.notion.export_markdown import portable, split_properties, split_title
from connectors.notion.export_properties import read_properties, without_links
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record


@dataclass
class _Item:
    """A page, or a row of a CSV file."""

    entry: Entry
    id: str
    title: str
    holder: tuple[str, str] | None
    text: str = ""
    """Below the title, with the properties still in it."""
    cells: dict[str, str] = field(default_factory=dict)


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    # A name that is only an id could be any program's hash.
    return [
        file for file in files if (entry := entry_of(file)) and (entry.name or decode(file.read(64)).startswith("# "))
    ]


def read(files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
    entries = [entry for file in files if (entry := entry_of(file))]
    layout = Layout(entries)
    complete = {(entry.folders, entry.id) for entry in entries if entry.has_all_rows}
    pages: list[_Item] = []
    rows: list[_Item] = []
    for entry in sorted(entries, key=lambda entry: not entry.has_all_rows):
        try:
            if not entry.is_database:
                title, text = split_title(_text(entry))
                pages.append(_Item(entry, entry.id, title or entry.name or UNTITLED, layout.holder(entry), text))
            elif entry.has_all_rows or (entry.folders, entry.id) not in complete:
                yield from _add_rows(entry, rows)
        except BadFileError as error:
            yield error.skipped(entry.file.origin)
    titles = {page.id: page.title for page in pages}
    families: dict[tuple[str, str] | None, list[_Item]] = defaultdict(list)
    for item in [*pages, *_join(rows, pages)]:
        families[item.holder].append(item)
    for holder, items in families.items():
        container = titles.get(holder[0], holder[1]) if holder else None
        # Pages that nothing holds have no date format in common.
        for family in [items] if holder else [[item] for item in items]:
            try:
                yield from _records(family, container, options.settings)
            except BadFileError as error:
                yield from (error.skipped(origin) for origin in dict.fromkeys(i.entry.file.origin for i in family))


def _text(entry: Entry) -> str:
    data = entry.file.read(-1)
    if is_binary(data[:4096]):
        raise BadFileError("named like a Notion page or database, but not text")
    # Even a blank page has its title, so this is a failed download, and must not replace the stored text.
    if not (text := decode(data)).strip():
        raise BadFileError("the file is empty")
    return text


def _add_rows(entry: Entry, rows: list[_Item]) -> Iterator[Skipped]:
    table = read_table(_text(entry))
    if table.unclosed is not None:
        yield Skipped(f"{entry.file.origin}:{table.unclosed}", "a quote is never closed")
    if not table.rows:
        yield Skipped(entry.file.origin, "a Notion database with no rows", fault=False)
    columns = [index for index, name in enumerate(table.header) if name]
    # The title comes first, unless a spreadsheet has moved it.
    first = min(table.columns("Name", "Title", "Task name", "Project name") or columns, default=0)
    namesakes: Counter[str] = Counter()
    for row in table.rows:
        if len(row.cells) > len(table.header):
            yield Skipped(f"{entry.file.origin}:{row.line}", "the row has more cells than the header")
            continue
        title = " ".join(row.cells[first].split()) or UNTITLED
        namesakes[title] += 1
        # A CSV row has no id, and its position changes with the view's order.
        made = hashlib.blake2b(f"{title}\n{namesakes[title]}".encode(), digest_size=8).hexdigest()
        cells = {table.header[index]: row.cells[index] for index in columns if index != first}
        rows.append(_Item(entry, f"{entry.id}/{made}", title, (entry.id, entry.name), cells=cells))


def _join(rows: list[_Item], pages: list[_Item]) -> list[_Item]:
    """Give each row's cells to its page. Returns the rows that have none."""
    namesakes: dict[str, list[tuple[_Item, set[tuple[str, str]]]]] = defaultdict(list)
    for page in pages:
        columns = dict.fromkeys((line.partition(": ")[0] for line in page.text.split("\n", 1)[:1]), "")
        namesakes[" ".join(page.title.split())].append((page, _values(split_properties(page.text, columns)[0])))
    joined: set[int] = set()
    alone = []
    for row in rows:
        values, candidates = _values(row.cells), namesakes[row.title]
        own = [(page, has) for page, has in candidates if page.holder == row.holder and id(page) not in joined]
        if own:
            page, _ = max(own, key=lambda candidate: len(candidate[1] & values))
            page.cells = row.cells
            joined.add(id(page))
        # A linked view repeats rows of a database that is elsewhere in the export.
        elif not any(page.holder != row.holder and values and values <= has for page, has in candidates):
            alone.append(row)
    return alone


def _values(properties: dict[str, str]) -> set[tuple[str, str]]:
    return {(name.casefold(), without_links(value)) for name, value in properties.items() if value}


def _records(items: list[_Item], container: str | None, settings: Settings) -> Iterator[Record]:
    written, bodies = [], []
    for item in items:
        properties, body = split_properties(item.text, item.cells)
        named = {name.casefold() for name in properties}
        written.append({name: cell for name, cell in item.cells.items() if name.casefold() not in named} | properties)
        bodies.append(body)
    for item, body, found in zip(items, bodies, read_properties(written, settings), strict=True):
        record = page_record(
            item.id,
            title=item.title,
            text=portable(body),
            fields=found.fields,
            at=found.edited or item.entry.file.modified,
            created=found.created,
            container=container,
            author=found.editor,
        )
        yield record.model_copy(update={"url": page_url(item.entry.id)})
