"""Files, folders and ZIPs for tests to import."""

import io
import zipfile

from connectors.files.walking import export_files
from connectors.importer import ImportOptions


def folder(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read_with(importer, tmp_path, name, content, options=None):
    with export_files(folder(tmp_path, {name: content}) / name) as files:
        return list(importer.read(importer.recognise(files), options or ImportOptions()))
