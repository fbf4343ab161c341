"""Discussions, which only the GraphQL API has."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from connectors.github import convert
from connectors.github.client import Client, RefusedError
from connectors.github.convert import Payload
from connectors.github.visit import Visit, guarded
from connectors.source import Event, Listing, Record, Shelved

_POST = "id url body createdAt updatedAt author { __typename login }"
_COMMENT = f"{_POST} isAnswer isMinimized deletedAt"
_MORE = "pageInfo { hasNextPage endCursor }"
LIST = f"""query Discussions($owner: String!, $name: String!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    discussions(first: 100, after: $after, orderBy: {{field: UPDATED_AT, direction: DESC}}) {{
      {_MORE} nodes {{ number createdAt updatedAt }}
    }}
  }}
}}"""
THREAD = f"""query Thread($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    discussion(number: $number) {{
      number title {_POST}
      comments(first: 50, after: $after) {{
        {_MORE} nodes {{ {_COMMENT} replies(first: 30) {{ {_MORE} nodes {{ {_COMMENT} }} }} }}
      }}
    }}
  }}
}}"""
REPLIES = f"""query Replies($id: ID!, $after: String) {{
  node(id: $id) {{
    ... on DiscussionComment {{ replies(first: 100, after: $after) {{ {_MORE} nodes {{ {_COMMENT} }} }} }}
  }}
}}"""
_MARKER = "/discussions/"


def list_discussions(client: Client, name: str) -> Iterator[Payload]:
    """The most recently updated first."""

    def page(after: str | None) -> Any:
        return _in_repository(client, name, LIST, after=after)["discussions"]

    return _nodes(page(None), page)


def read_discussions(visit: Visit) -> Iterator[Event]:
    if not visit.admitted.details.get("has_discussions"):
        return
    due = visit.retried(_MARKER)
    listed: set[int] = set()
    held = {int(root.rpartition("/")[2]): root for root in visit.roots}
    for node in list_discussions(visit.client, visit.repository.name):
        created, updated = (datetime.fromisoformat(node[key]) for key in ("createdAt", "updatedAt"))
        if updated < visit.since and not (visit.sweep and held):
            break
        listed.add(node["number"])
        native_id = visit.repository.id_of("discussion", node["number"])
        if visit.is_wanted(native_id, created, updated) and not visit.is_current(native_id, updated):
            due.add(node["number"])
    if visit.sweep and listed:
        # Replies, edits and deletions need not move a discussion's time, and a shifting list can skip a row.
        due |= visit.turn(held) | (held.keys() - listed)
    absent: set[int] = set()
    present = set(visit.held)
    for number in sorted(due):
        for event in guarded(f"{visit.admitted.name}{_MARKER}{number}", _thread(visit, number, absent)):
            if isinstance(event, Shelved):
                present.add(event.record.id)
            yield event
    if visit.sweep and listed and (gone := {held[number] for number in (absent - listed) & held.keys()}):
        visit.client.get(visit.path)  # access that was lost meanwhile makes everything look gone
        # The replies to a deleted message do not go with it by themselves.
        present -= gone.union(*map(visit.under, gone))
        present |= {visit.repository.id_of("discussion", number) for number in listed}
        yield Listing(visit.shelf, frozenset(present))


def _thread(visit: Visit, number: int, absent: set[int]) -> Iterator[Event]:
    def page(after: str | None) -> Any:
        return _in_repository(visit.client, visit.repository.name, THREAD, number=number, after=after)["discussion"]

    try:
        first = page(None)
    except RefusedError as error:
        if error.status != 404:
            raise
        absent.add(number)
        return
    root = convert.discussion(visit.repository, first)
    nodes = _nodes(first["comments"], lambda after: page(after)["comments"])
    yield from visit.thread(root, [record for node in nodes for record in _with_replies(visit, root.id, node)])


def _with_replies(visit: Visit, root: str, node: Payload) -> Iterator[Record]:
    def page(after: str) -> Any:
        return visit.client.graphql(REPLIES, id=node["id"], after=after)["node"]["replies"]

    comment = convert.discussion_comment(visit.repository, root, root, node)
    if comment:
        yield comment
    for reply in _nodes(node["replies"], page):
        if record := convert.discussion_comment(visit.repository, root, comment.id if comment else root, reply):
            yield record


def _in_repository(client: Client, full_name: str, query: str, **variables: object) -> Any:
    owner, _, name = full_name.partition("/")
    return client.graphql(query, owner=owner, name=name, **variables)["repository"]


def _nodes(connection: Payload, following: Callable[[str], Payload]) -> Iterator[Payload]:
    while True:
        yield from filter(None, connection["nodes"])
        if not connection["pageInfo"]["hasNextPage"]:
            return
        connection = following(connection["pageInfo"]["endCursor"])
