"""The importer for Jira's CSV export and for saved REST JSON."""

import re
from collections.abc import Iterator, Sequence

from connectors.files.decoding import BadFileError, decode, is_binary
from connectors.importer import ExportFile, ImportOptions, Skipped
from connectors.jira.csv_export import is_issue_table, read_csv
from connectors.jira.json_export import field_names, is_jira_json, read_json
from connectors.jira.site import Site
from nightwiki.model.record import Record

# A header alone can run to thousands of columns.
_HEAD = 1 << 18
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{\]])')
_DOCUMENTS = (".md", ".markdown", ".html", ".htm")


def recognise(files: Sequence[ExportFile]) -> list[ExportFile]:
    return [file for file in files if _is_jira(file)]


def read(files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
    configured = options.settings.jira
    address = options.site or (configured.url if configured else None)
    site = Site.at(address) if address else None
    levels = configured.security_levels if configured else ()
    as_json = {file.origin: file for file in files if _JSON.match(decode(file.read(4096)))}
    custom = {field: name for file in as_json.values() for field, name in field_names(file).items()}
    for file in files:
        try:
            if file.origin in as_json:
                yield from read_json(file, site, custom, levels)
            else:
                yield from read_csv(file, site, options.settings, levels)
        except BadFileError as error:
            yield error.skipped(file.origin)


def _is_jira(file: ExportFile) -> bool:
    if file.path.suffix.lower() in _DOCUMENTS or is_binary(file.read(4096)):
        return False
    head = decode(file.read(_HEAD))
    return is_jira_json(file, head) if _JSON.match(head) else is_issue_table(head)
