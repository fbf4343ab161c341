"""What `nightwiki doctor` says about Notion."""

from collections.abc import Iterator

from connectors.notion.client import ItemError, NotionClient
from connectors.notion.convert import page_url
from connectors.notion.tree import Node, Tree
from connectors.source import Finding, SourceError
from nightwiki.config.notion import NotionSettings

_SHARE = "Open the page in Notion, choose ••• > Connections, and add the connection"


def findings(client: NotionClient, settings: NotionSettings) -> Iterator[Finding]:
    try:
        yield from _findings(client, settings)
    except (SourceError, ItemError) as error:
        if isinstance(error, ItemError) and error.status == 403:
            yield Finding(False, "Notion: the connection may not read content", _switch_on("Read content"))
        else:
            remedy = "Put the connection's current secret in NOTION_TOKEN, and check base_url and the network"
            yield Finding(False, f"Notion: {error}", remedy)


def _findings(client: NotionClient, settings: NotionSettings) -> Iterator[Finding]:
    me = client.get("users/me")
    yield Finding(True, f"Notion: the token belongs to {me.get('name') or 'a connection'}")
    tree = Tree(client, settings.roots)
    readable: list[Node] = []
    for root in settings.roots:
        if not (node := tree.root(root)):
            yield Finding(False, f"Notion: {page_url(root)} is not shared with the connection", _SHARE)
        elif node.trashed:
            yield Finding(False, f"Notion: '{node.title}' is in the trash", "Restore it, or take it out of roots")
        else:
            readable.append(node)
            yield Finding(True, f"Notion: '{node.title}' can be read")
    page = next((node.id for node in readable if node.kind == "page"), None)
    page = page or next((found["id"] for found in client.search("page")), None)
    if not page and not settings.roots:
        yield Finding(False, "Notion: no page is shared with the connection", _SHARE)
    if page and settings.comments != "none":
        yield _capability(client, "Read comments", "comments", block_id=page)
    yield _capability(client, "Read user information", "users")


def _capability(client: NotionClient, name: str, path: str, **query: str) -> Finding:
    try:
        next(client.each(path, **query), None)
    except ItemError as error:
        if error.status != 403:
            raise
        return Finding(False, f"Notion: the connection lacks the capability '{name}'", _switch_on(name))
    return Finding(True, f"Notion: the connection has the capability '{name}'")


def _switch_on(name: str) -> str:
    return f"Switch on '{name}' in the connection's settings at https://www.notion.so/profile/integrations"
