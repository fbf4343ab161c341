"""Fetching one Drive file as a `Document`, by the route that loses nothing for its type."""

from contextlib import suppress

from connectors.drive.client import ApiOffError, Client, RefusedError
from connectors.drive.document import MAX_BYTES, MAX_CHARACTERS, TOO_LARGE, TOO_LONG, Document, NoTextError
from connectors.drive.formats import HEAD, convert, format_of
from connectors.drive.google_docs import from_google_doc
from connectors.drive.item import DOC, PPTX, SHEET, SLIDES, XLSX, Item
from connectors.files.decoding import BadFileError
from nightwiki.config.settings import Settings

_LONGEST_SHEET_NAME = 31


def fetch_document(client: Client, item: Item, settings: Settings) -> Document:
    try:
        if item.mime_type == DOC:
            return _doc(client, item)
        if item.mime_type == SHEET:
            return _sheet(client, item, settings)
        if item.mime_type == SLIDES:
            return _slides(client, item, settings)
        return _upload(client, item, settings)
    except NoTextError:
        return Document("")


def _doc(client: Client, item: Item) -> Document:
    """Drive's own export may hold only the first tab, and has no links to headings."""
    document = from_google_doc(client.document(item), item)
    if len(document.text) > MAX_CHARACTERS:
        raise BadFileError(TOO_LONG)
    return document


def _sheet(client: Client, item: Item, settings: Settings) -> Document:
    """As a workbook, because the CSV export holds only the first sheet."""
    text = convert(client.export(item, XLSX), "office", settings).text
    anchors = {}
    with suppress(ApiOffError, RefusedError):
        for title, number in client.sheet_ids(item).items():
            if f"## {(heading := title[:_LONGEST_SHEET_NAME])}\n" in text:
                anchors[heading] = f"{item.url}#gid={number}"
    return Document(text, anchors=anchors)


def _slides(client: Client, item: Item, settings: Settings) -> Document:
    try:
        with suppress(BadFileError):
            return convert(client.export(item, PPTX), "office", settings)
    except RefusedError as error:
        if error.reason != "exportSizeLimitExceeded":
            raise
    # Plain text has no pictures, which count towards the size of an export, and nothing that can be damaged.
    return convert(client.export(item, "text/plain"), "text", settings)


def _upload(client: Client, item: Item, settings: Settings) -> Document:
    if item.size > MAX_BYTES:
        raise BadFileError(TOO_LARGE)
    data = client.download(item)
    return convert(data, format_of(item.name, data[:HEAD]) or item.upload_format or "text", settings)
