"""Why no importer took a file."""

from connectors.files.decoding import BadFileError, load_json
from connectors.importer import ExportFile, Skipped

_ADVICE = {
    (".doc", ".xls", ".ppt", ".odt", ".ods", ".odp", ".rtf", ".pages", ".numbers"): (
        "a document format that is not read; save it as docx, xlsx, pptx or PDF"
    ),
    (".gdoc", ".gsheet", ".gslides"): "only a pointer to a Google file; download the file from Drive",
    (".tgz", ".tar", ".gz", ".7z", ".rar"): "an archive that is not a ZIP; unpack it first",
    (".jsonl", ".ndjson"): "not a record file, where each line is a JSON object with source, id, kind and at",
}
_MOST_JSON = 64 << 20


def leftover(file: ExportFile, *, alone: bool) -> Skipped:
    """Pictures and the like are expected in an export, so they are a fault only when there is nothing else."""
    suffix = file.path.suffix.lower()
    if not file.size:
        return Skipped(file.origin, "an empty file", fault=alone)
    if advice := next((text for suffixes, text in _ADVICE.items() if suffix in suffixes), None):
        return Skipped(file.origin, advice)
    if suffix == ".json" and file.size <= _MOST_JSON:
        try:
            load_json(file)
        except BadFileError as error:
            return error.skipped()
        return Skipped(file.origin, "JSON that is not records or a Slack, Jira or GitHub export", fault=alone)
    return Skipped(file.origin, "not a kind of file that is read", fault=alone)
