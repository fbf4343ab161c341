"""A file's bytes to a `Document`. The importer and the live connector both come through here."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal

from connectors.drive.document import MAX_CHARACTERS, TOO_LONG, Document, NoTextError
from connectors.drive.markup import from_markdown
from connectors.drive.sheets import from_csv
from connectors.drive.transcripts import from_transcript, is_transcript
from connectors.files.decoding import BadFileError, decode, is_binary
from nightwiki.config.settings import Settings

Format = Literal["markdown", "text", "html", "csv", "office", "pdf", "transcript"]

HEAD = 2048
BY_SUFFIX: dict[str, Format] = {
    ".md": "markdown", ".markdown": "markdown", ".mdx": "markdown", ".txt": "text", ".text": "text", ".rst": "text",
    ".html": "html", ".htm": "html", ".csv": "csv", ".tsv": "csv", ".vtt": "transcript", ".srt": "transcript",
    ".docx": "office", ".xlsx": "office", ".xlsm": "office", ".pptx": "office", ".pdf": "pdf",
}  # fmt: skip
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def format_of(name: str, head: bytes) -> Format | None:
    """Content decides where it can. Only the name tells Markdown from CSV, or either from source code."""
    suffix = PurePosixPath(name).suffix.lower()
    named = BY_SUFFIX.get(suffix)
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "office" if named or b"[Content_Types].xml" in head or b"word/" in head or b"xl/" in head else None
    if named in ("office", "pdf") or is_binary(head):
        return named
    text = decode(head)
    if is_transcript(text):
        return "transcript"
    if text.lstrip().lower().startswith(("<!doctype html", "<html")) and named != "markdown":
        return "html"
    return named or ("text" if name.lower() == "readme" else None)


def convert(data: bytes, kind: Format, settings: Settings) -> Document:
    """Raises `BadFileError` for whatever cannot be read."""
    if not data:
        raise NoTextError("an empty document")
    if data.startswith(_OLD_OFFICE):
        raise BadFileError("protected by a password, or in an old Office format; save it again without either")
    try:
        document = _converted(data, kind, settings)
    except BadFileError:
        raise
    except Exception as error:
        # The libraries raise nearly every kind of exception for a damaged file.
        raise BadFileError(f"a damaged or unusual {kind} file ({type(error).__name__})") from error
    if len(document.text) > MAX_CHARACTERS:
        raise BadFileError(TOO_LONG)
    if not document.text.strip() and not document.fields:
        raise NoTextError("an empty document")
    # A PDF's fonts can map glyphs to NULs and half characters, which no database stores.
    return replace(document, text=document.text.replace("\0", "").encode("utf-8", "replace").decode())


def _converted(data: bytes, kind: Format, settings: Settings) -> Document:
    # The libraries are imported late: together they take over a second to load.
    if kind == "pdf":
        from connectors.drive.pdf import from_pdf

        return from_pdf(data, settings)
    if kind == "office":
        from connectors.drive.office import from_office

        return from_office(data, settings)
    if is_binary(data[:HEAD]):
        raise BadFileError("named as text, but holds something else")
    text = decode(data).rstrip("\x1a")
    match kind:
        case "html":
            from connectors.drive.web_pages import from_html

            return from_html(text, settings)
        case "markdown":
            return from_markdown(text, settings)
        case "csv":
            return from_csv(text)
        case "transcript":
            return from_transcript(text)
        case "text":
            return Document("\n".join(line.rstrip() for line in text.split("\n")).strip("\n"))
