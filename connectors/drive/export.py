"""The importer for documents: a Drive download, or any folder of files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from connectors.drive.document import MAX_BYTES, SOURCE, TOO_LARGE, Document, NoTextError
from connectors.drive.formats import HEAD, convert, format_of
from connectors.drive.identity import Identities, Place
from connectors.files.decoding import BadFileError
from connectors.importer import ExportFile, ImportOptions, Skipped
from nightwiki.model.cleaning import clean_text
from nightwiki.model.record import Record

_TAKEOUT_INDEX = "archive_browser.html"


@dataclass(frozen=True)
class Earlier:
    """The documents that the ledger already holds."""

    places: Iterable[Place] = ()
    latest: Callable[[str], Record | None] = lambda _: None

    def text_of(self, native_id: str) -> str | None:
        return stored.text if (stored := self.latest(native_id)) else None


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    return [file for file in files if file.path.name != _TAKEOUT_INDEX and format_of(file.path.name, file.read(HEAD))]


def read(
    files: Sequence[ExportFile], options: ImportOptions, earlier: Earlier | None = None
) -> Iterator[Record | Skipped]:
    earlier = earlier or Earlier()
    identities = Identities(files, earlier.places, earlier.text_of)
    for file in files:
        try:
            document = _document(file, options)
        except BadFileError as error:
            yield Skipped(file.origin, error.reason, fault=not isinstance(error, NoTextError))
        else:
            text = clean_text(document.text)
            page = _page(file, document, identities.place(file, text))
            stored = earlier.latest(page.id)
            # A ZIP's times are rounded and have no zone, so a copy can seem older than its original.
            yield page.model_copy(update={"at": max(page.at, stored.at)}) if stored and stored.text == text else page


def _document(file: ExportFile, options: ImportOptions) -> Document:
    if file.size > MAX_BYTES:
        raise BadFileError(TOO_LARGE)
    data = file.read(-1)
    return convert(data, format_of(file.path.name, data[:HEAD]) or "text", options.settings)


def _page(file: ExportFile, document: Document, place: Place) -> Record:
    at = document.modified or document.created or file.modified
    return Record(
        source=SOURCE,
        id=place.id,
        kind="page",
        at=at,
        created=document.created if document.created and document.created < at else None,
        author=document.author,
        container=place.folder,
        url=document.url,
        title=document.title or file.path.stem,
        text=document.text,
        fields=dict(document.fields),
        living=document.living,
    )
