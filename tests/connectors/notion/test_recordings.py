"""Recorded replies of the real service, served again over HTTP."""

import json
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from connectors.notion.blocks import anchors, render
from connectors.notion.client import NotionClient
from connectors.notion.comments import comment_record
from connectors.notion.pages import fetch_blocks, live_record
from connectors.notion.tree import Tree
from nightwiki.model.record import Record
from tests.connectors.notion.world import error
from tests.connectors.standin import NO_WAITING, StandIn


def exchanges(path):
    for exchange in yaml.safe_load(path.read_text(encoding="utf-8"))["interactions"]:
        response = exchange["response"]
        yield exchange["request"], json.loads(response.get("content") or response["body"]["string"])


def subject(path, query):
    return path.replace("-", ""), query.get("start_cursor"), query.get("block_id")


class Replay(StandIn):
    def __init__(self, path):
        super().__init__()
        self.replies = {}
        for request, reply in exchanges(path):
            address = urlsplit(request["uri"])
            if request["method"] == "GET" or address.path.endswith("search"):
                self.replies.setdefault(repr(subject(address.path, parse_qs(address.query))), reply)

    def answer(self, request):
        return self.replies.get(repr(subject(request.path, request.query)), error(404, "object_not_found"))


@pytest.fixture
def replay(shared):
    @contextmanager
    def client(name):
        with (
            Replay(shared / f"samples/api/{name}.yaml") as service,
            closing(NotionClient("token", service.url, NO_WAITING)) as opened,
        ):
            yield opened

    return client


def test_a_page_with_every_kind_of_block(replay):
    page = "00000000000040008000000000000004"
    with replay("notion-ultimate/test_page/test_page_to_markdown") as client:
        blocks = fetch_blocks(client, page)
    text = render(blocks)
    headings = [line.lstrip("# ") for line in text.splitlines() if line.startswith(("# ", "## ", "### "))]
    assert headings and set(anchors(page, blocks)) <= set(headings)
    assert all(mark in text for mark in ("\n| --- |", "\n- [x] ", "\n2. ", "\n```", "\n> ", "\n$$"))
    assert "not readable" not in text
    assert "X-Amz" not in text


def test_blocks_in_three_pages(replay):
    with replay("notion-sdk-py/test_iterate_paginated_api") as client:
        assert len(fetch_blocks(client, "393abc1eedcd814baee5cf69471e5a43")) == 5


def test_every_page_that_a_search_found_converts(replay):
    with replay("notion-ultimate/test_session/test_search_page") as client:
        tree, pages = Tree(client, ()), list(client.search("page"))
        records = [live_record(client, tree, tree.note(page), page, []) for page in pages]
    assert [record.id for record in records] == [page["id"].replace("-", "") for page in pages]
    assert any(record.fields and record.container for record in records)


@pytest.mark.parametrize(
    "name", ["notion-sdk-py/test_comments_list", "notion-ultimate/test_comment/test_list_comments"]
)
def test_comments(shared, name):
    [listing] = [
        reply for request, reply in exchanges(shared / f"samples/api/{name}.yaml") if "?block_id" in request["uri"]
    ]
    page, thread = Record(source="notion", id="p", kind="page", at=datetime(2026, 1, 1, tzinfo=UTC)), listing["results"]
    records = [comment_record(comment, thread, page, {}) for comment in thread]
    assert [record.text for record in records] == [comment["rich_text"][0]["plain_text"] for comment in thread]
    assert all(record.author for record in records)
