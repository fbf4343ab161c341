"""What `nightwiki doctor` says about Figma."""

from collections.abc import Callable, Iterator
from functools import partial

from connectors.figma.client import FigmaClient, ItemError, NoAccessError, ScopeError
from connectors.figma.convert import file_url
from connectors.source import Finding, SourceError
from nightwiki.config.figma import FigmaSettings

_NEW_TOKEN = "Make a new token in Figma under Settings > Security, and put it in FIGMA_TOKEN"


def findings(client: FigmaClient, settings: FigmaSettings) -> Iterator[Finding]:
    if not settings.files and not settings.folders:
        yield Finding(False, "Figma: no file is configured", "Add links to `files` or `folders` under [figma]")
    try:
        yield from _findings(client, settings)
    except SourceError as error:
        yield Finding(False, f"Figma: {error}", f"{_NEW_TOKEN}; check base_url and the network too")


def _findings(client: FigmaClient, settings: FigmaSettings) -> Iterator[Finding]:
    readable: list[str] = []

    def open_file(key: str) -> None:
        client.file(key)
        readable.append(key)

    def open_folder(folder: str) -> None:
        readable.extend(file.key for file in client.files_under(folder))

    for key in settings.files:
        yield _finding(file_url(key), partial(open_file, key))
    for folder in settings.folders:
        yield _finding(f"folder {folder}", partial(open_folder, folder))
    # Scopes belong to the token, so one file shows them all.
    for key in [*readable, *settings.files][:1]:
        yield _finding("comments", partial(client.comments, key))
        yield _finding("versions", partial(next, client.versions(key), None))


def _finding(what: str, call: Callable[[], object]) -> Finding:
    try:
        call()
    except ScopeError as error:
        return Finding(False, f"Figma: {what}: {error}", f"{_NEW_TOKEN}, with that scope")
    except NoAccessError as error:
        return Finding(False, f"Figma: {what}: {error}", "Check the link, and invite the token's owner as a viewer")
    except ItemError as error:
        return Finding(False, f"Figma: {what}: {error}", "Check base_url and the network, or try again later")
    return Finding(True, f"Figma: {what} can be read")
