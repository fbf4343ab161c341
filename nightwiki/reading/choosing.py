"""Which reader a home uses. Naming it loads nothing heavy."""

from datetime import date
from functools import cache
from pathlib import Path

from nightwiki.config.settings import Settings
from nightwiki.home import Home
from nightwiki.model.fingerprint import fingerprint
from nightwiki.reading.reader import Reader

_HERE = Path(__file__).parent


def reader_name(settings: Settings) -> str:
    """It follows the model and its prompts, or the local reader's code and weights, so neither can drift unread."""
    if settings.model:
        return f"{settings.model.name} {_contents(_HERE / 'remote' / 'prompts')}"
    return f"local {_contents(_HERE / 'local', _HERE.parent / 'values')}"


def open_reader(home: Home, night: date) -> Reader:
    name = reader_name(home.settings)
    if home.settings.model:
        from nightwiki.reading.remote.reader import ModelReader

        return ModelReader.open(name, home, home.settings.model, night)
    from nightwiki.reading.embedding import embedder
    from nightwiki.reading.keeping import KeepingReader

    return KeepingReader(name, embedder(home.embeddings), home.settings.projects, home.ledger)


@cache
def _contents(*folders: Path) -> str:
    files = [path for folder in folders for path in sorted(folder.rglob("*.*")) if "__pycache__" not in path.parts]
    return fingerprint(*(path.read_bytes().replace(b"\r\n", b"\n").hex() for path in files))[:10]
