"""What `nightwiki doctor` finds about Drive."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from connectors.drive.client import ApiOffError, Client, RefusedError
from connectors.drive.item import Item
from connectors.drive.transport import KEY_VARIABLE, SCOPE
from connectors.drive.tree import NOT_SHARED, find_root
from connectors.source import Finding, SourceError

_ENABLE = "Enable it under APIs & Services in the Google Cloud console."
_NO_FILE = Item(id="nightwiki-doctor")


def findings(client: Client, addresses: Sequence[str]) -> Iterator[Finding]:
    share = f"Share it with {client.account} as a commenter."
    try:
        drives = client.drives()
        yield Finding(True, f"Drive accepts the key of {client.account}")
        yield _api("Docs", client.document, "Google Docs cannot be read")
        yield _api("Sheets", client.sheet_ids, "citations do not link to the sheet")
        for address in addresses:
            try:
                yield _root(find_root(client, address), share)
            except RefusedError as error:
                yield Finding(False, f"Drive folder {address}: {NOT_SHARED if error.status == 404 else error}", share)
        if not addresses:
            count = len(drives) + len(client.shared_with_me())
            what = f"Drives, folders and files shared with the service account: {count}"
            yield Finding(count > 0, what, "" if count else f"Share a folder with {client.account} as a commenter.")
    except ApiOffError as error:
        yield Finding(False, f"Drive: {error}", _ENABLE)
    except (SourceError, RefusedError) as error:
        remedy = f"Check the network, the key that {KEY_VARIABLE} names and, with `user`, the delegation of {SCOPE}."
        yield Finding(False, f"Drive: {error}", remedy)


def _api(name: str, call: Callable[[Item], object], loss: str) -> Finding:
    """An API that is off says so before it looks for the file, so no real file is needed."""
    try:
        with suppress(RefusedError):
            call(_NO_FILE)
    except ApiOffError as error:
        return Finding(False, f"Drive: {error}, so {loss}", _ENABLE)
    return Finding(True, f"The Google {name} API is enabled")


def _root(item: Item, share: str) -> Finding:
    if item.trashed:
        return Finding(False, f"Drive: {item.name} is in the trash", "Restore it, or take it out of `folders`.")
    if not item.capabilities.can_comment:
        return Finding(False, f"Drive: {item.name} can only be viewed, which may hide its comments", share)
    return Finding(True, f"Drive: {item.name} can be read")
