"""Word, Excel and PowerPoint files: which one it is, and what it says about itself."""

import io
import zipfile
from datetime import datetime

from defusedxml import ElementTree

from connectors.drive.document import Document
from connectors.drive.sheets import workbook_markdown
from connectors.files.decoding import BadFileError
from connectors.files.timestamps import parse_timestamps
from connectors.files.walking import GIB, check_expansion
from nightwiki.config.settings import Settings

_PROPERTIES = "docProps/core.xml"
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"
# Libraries that write these files leave their own name and their template's time in them.
_NOBODY = {"python-docx", "openpyxl", "steve canny", "apache poi", "microsoft office user", "un-named", "unknown"}
_TEMPLATE_TIMES = ("2013-12-23T23:15:00", "2013-01-27T09:1", "2006-09-16T00:00:00")


def from_office(data: bytes, settings: Settings) -> Document:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        check_expansion(package, len(data), GIB)
        folders = {name.partition("/")[0] for name in package.namelist()}
        properties = _properties(package)
    if "word" in folders:
        text = _word_markdown(data, settings)
    elif "xl" in folders:
        text = workbook_markdown(data)
    elif "ppt" in folders:
        from connectors.drive.slides import deck_markdown

        text = deck_markdown(data)
    else:
        raise BadFileError("not a Word, Excel or PowerPoint file")
    people = (properties.get("lastModifiedBy", ""), properties.get("creator", ""))
    author = next((name for name in people if name and name.lower() not in _NOBODY), None)
    modified, created = (_moment(properties.get(name, "")) for name in ("modified", "created"))
    return Document(text, author=author, modified=modified, created=created)


def _word_markdown(data: bytes, settings: Settings) -> str:
    import mammoth  # type: ignore[import-untyped]

    from connectors.drive.web_pages import from_html

    html = mammoth.convert_to_html(
        io.BytesIO(data), style_map=_WORD_STYLES, include_embedded_style_map=False, convert_image=lambda image: []
    )
    return from_html(html.value, settings).text


def _properties(package: zipfile.ZipFile) -> dict[str, str]:
    try:
        root = ElementTree.fromstring(package.read(_PROPERTIES))
    except (KeyError, ElementTree.ParseError):
        return {}
    return {element.tag.rpartition("}")[2]: (element.text or "").strip() for element in root}


def _moment(text: str) -> datetime | None:
    return None if text.startswith(_TEMPLATE_TIMES) else parse_timestamps([text], Settings())[0]
