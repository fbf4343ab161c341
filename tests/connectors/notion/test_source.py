import pytest
from pydantic import ValidationError

from connectors.importer import ImportOptions
from connectors.importing import import_paths
from connectors.notion import pulling
from connectors.notion.source import open_source
from connectors.source import SourceError
from connectors.syncing import sync
from nightwiki.config.notion import NotionSettings
from nightwiki.ledger import schema
from nightwiki.ledger.sources import load_source, save_source
from nightwiki.ledger.versions import all_latest
from tests.connectors.notion.world import INES, OMAR, TOKEN, World, dashed, error, spans
from tests.connectors.standin import NO_WAITING, Reply


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def home(world, make_home):
    return world.home(make_home)


def night(world, home, **later):
    return sync(home, open_source(home, NO_WAITING), now=world.tick(**(later or {"days": 1})))


def sweep(world, home):
    return night(world, home, days=8)


def stored(home):
    with home.ledger.read() as connection:
        return {record.id: record for record in all_latest(connection) if not record.deleted}


def is_in_history(home, text):
    with home.ledger.read() as connection:
        return any(text in row.content for row in connection.execute(schema.versions.select()))


def test_nested_blocks_tables_and_anchors(world, home):
    page = world.page(world.root, "Kiln")
    heading = world.block(page, "Firing", "heading_2")
    step = world.block(page, "Load", "numbered_list_item")
    world.block(step, "Check cones", "to_do", checked=True)
    world.block(page, "Heat", "numbered_list_item")
    column = world.block(world.block(page, kind="column_list"), kind="column")
    world.block(column, rich_text=[*spans("Ho", bold=True), *spans("t ", bold=True), *spans("here", f"/{page}")])
    table = world.block(page, kind="table")
    for cells in (("Cone", "Heat"), ("6|7", "1220\nC")):
        world.block(table, kind="table_row", cells=[spans(cell) for cell in cells])
    world.block(page, kind="image", caption=spans("The door"), file={"url": "https://files.example.com/a?sign=1"})
    inner = world.page(column, "Shelves")
    night(world, home)
    records = stored(home)
    assert records[page].text == (
        "## Firing\n\n1. Load\n    - [x] Check cones\n2. Heat\n\n"
        f"**Hot** [here](https://www.notion.so/{page})\n\n[Shelves](https://www.notion.so/{inner})\n\n"
        "| Cone | Heat |\n| --- | --- |\n| 6\\|7 | 1220 C |\n\nThe door"
    )
    assert records[page].anchors == {"Firing": f"https://www.notion.so/{page}#{heading}"}
    assert (records[page].author, records[page].author_email) == ("Ines Roth", "ines@example.com")
    assert records[inner].container == "Kiln"


def test_synced_blocks_follow_their_original_and_a_cycle_ends(world, home):
    original = world.block(world.root, kind="synced_block", synced_from=None)
    words = world.block(original, "Closed on Monday")
    copy = world.page(world.root, "Copy")
    for holder in (copy, original):
        world.block(holder, kind="synced_block", synced_from={"block_id": dashed(original)})
    night(world, home)
    assert stored(home)[copy].text == "Closed on Monday"
    edited = world.tick(days=1)
    world.rewrite(words, "Open on Monday")
    sweep(world, home)
    assert (stored(home)[copy].text, stored(home)[copy].at) == ("Open on Monday", edited)


def test_a_rows_properties(world, home):
    related = [{"id": dashed(world.root)}] * 26
    row = world.page(
        world.tasks,
        "Order glaze",
        Status=("status", {"name": "Done"}),
        Assign=("people", [{"id": dashed(INES)}, {"id": dashed(OMAR)}]),
        Due=("date", {"start": "2026-04-01", "end": "2026-04-02T10:00:00.000+02:00"}),
        Tags=("multi_select", [{"name": "a"}, {"name": "b"}]),
        Cost=("formula", {"type": "number", "number": 1250000.5}),
        Stock=("rollup", {"type": "array", "array": [{"type": "number", "number": 0}]}),
        Paid=("checkbox", False),
        Key=("unique_id", {"prefix": "POT", "number": 7}),
        Part=("relation", related),
        Empty=("select", None),
        Touched=("last_edited_time", "2026-03-02T09:00:00.000Z"),
    )
    night(world, home)
    record = stored(home)[row]
    assert (record.kind, record.living, record.container, record.aliases) == ("ticket", False, "Tasks", ("POT-7",))
    assert record.fields == {
        "Assignee": "Ines Roth, Omar Diaz",
        "Cost": "1250000.5",
        "Due date": "2026-04-01 → 2026-04-02T10:00+02:00",
        "Key": "POT-7",
        "Paid": "No",
        "Part": ", ".join(["Handbook"] * 26),
        "Status": "Done",
        "Stock": "0",
        "Tags": "a, b",
    }


def test_an_export_and_the_api_give_the_same_record(world, home, tmp_path):
    row = world.page(world.tasks, "Order glaze", Due=("date", {"start": "2026-01-31"}), Paid=("checkbox", True))
    world.block(row, "Ten litres")
    (tmp_path / "export/Tasks").mkdir(parents=True)
    (tmp_path / f"export/Tasks {world.database}.csv").write_text("Name,Paid\nOrder glaze,Yes\n")
    text = "# Order glaze\n\nPaid: Yes\nDue: January 31, 2026\n\nTen litres"
    (tmp_path / f"export/Tasks/Order glaze {row}.md").write_text(text)
    import_paths(home, [tmp_path / "export"], ImportOptions())
    imported = stored(home)[row]
    night(world, home)
    live = stored(home)[row]
    assert live.author == "Ines Roth"
    not_exported = {"author", "author_email", "at", "created"}
    assert live.model_dump(exclude=not_exported) == imported.model_dump(exclude=not_exported)


def test_an_edit_in_the_minute_of_the_last_read(world, home):
    # https://github.com/activepieces/activepieces/issues/4671 and https://github.com/agency-kit/notion-cms/issues/116
    block = world.block(world.root, "First")
    night(world, home, seconds=10)
    world.rewrite(block, "Second")
    night(world, home)
    assert "Second" in stored(home)[world.root].text


@pytest.mark.parametrize("kind", ["ai_block", "external_object_instance_page"])
def test_a_block_that_notion_refuses_leaves_a_noted_gap(world, home, kind):
    # https://github.com/onyx-dot-app/onyx/issues/1053 and https://github.com/elastic/connectors/issues/2306
    page = world.page(world.root, "Kiln")
    world.refused.add(world.block(page, kind=kind))
    world.block(page, "After")
    assert night(world, home).failures == {}
    assert stored(home)[page].text == "<!-- not readable through Notion's API -->\n\nAfter"


def test_every_data_source_is_read_past_the_query_limit_and_a_linked_view_is_passed_over(world, home):
    # https://github.com/dvanoni/notero/issues/736 and https://github.com/elastic/connectors/issues/2307
    world.hidden.add(world.add_database(world.root, "View")[0])
    _, sources = world.add_database(world.root, "Cups", "Jugs")
    rows = {world.tick() and world.page(source, "Row") for source in sources for _ in range(6)}
    world.unindexed, world.query_limit = set(world.things), 4
    assert night(world, home).failures == {}
    assert set(stored(home)) == {world.root, *rows}


def test_a_changed_url_is_no_new_version(world, home):
    # https://github.com/dvanoni/notero/issues/823
    night(world, home)
    world.things[world.root]["url"] = f"https://app.notion.com/p/Handbook-{world.root}"
    counts = sweep(world, home).counts
    assert (counts.new, counts.edited, counts.unchanged) == (0, 0, 1)


def test_comments_on_a_block_resolved_and_deleted(world, home):
    block = world.block(world.root, "Fire on Friday")
    first = world.comment(block, "Why not Monday?")
    reply, mistake = world.comment(block, "Agreed", first), world.comment(world.root, "Wrong page")
    night(world, home)
    records = stored(home)
    assert (records[first].parent, records[reply].parent, records[reply].author) == (world.root, first, "Omar Diaz")
    assert records[reply].url == f"https://www.notion.so/{world.root}?d=d{first[1:]}#{block}"
    assert records[first].created < records[reply].created
    late = world.comment(block, "Monday it is", first)
    night(world, home)
    assert late in stored(home)
    world.resolved = {first, reply, late}
    del world.comments[mistake]
    sweep(world, home)
    assert set(stored(home)) == {world.root, first, reply, late}


def test_trash_is_deleted_and_can_be_restored(world, home):
    page = world.page(world.root, "Kiln")
    inside = {page, world.page(page, "Shelves"), world.comment(page, "Hm")}
    night(world, home)
    world.things[page]["in_trash"] = True
    night(world, home)
    assert page not in stored(home)
    sweep(world, home)
    assert set(stored(home)) == {world.root}
    assert is_in_history(home, "Shelves")
    world.things[page]["in_trash"] = False
    sweep(world, home)
    assert set(stored(home)) == {world.root, *inside}


def test_a_restricted_page_is_erased_with_all_below_it(world, home):
    page = world.page(world.root, "Plans")
    world.block(world.page(page, "Inner"), "Hush")
    world.comment(page, "Hush too")
    night(world, home)
    world.hidden.add(page)
    assert sweep(world, home).erased == 3
    assert not is_in_history(home, "Hush")


def test_mass_restriction_stops_and_asks_then_erases(world, home):
    page = world.page(world.root, "Plans")
    for _ in range(21):
        world.page(page, "Hush")
    night(world, home)
    world.hidden.add(page)
    with pytest.raises(SourceError, match="--allow-deletions"):
        sweep(world, home)
    assert len(stored(home)) == 23
    with home.ledger.write() as connection:
        save_source(connection, load_source(connection, "notion").model_copy(update={"deletions_allowed": True}))
    assert (night(world, home).deleted, night(world, home).erased) == (22, 22)
    assert not is_in_history(home, "Hush")


@pytest.mark.parametrize("with_roots", [True, False])
def test_lost_access_and_an_empty_search_delete_nothing(world, make_home, with_roots):
    other = world.page(None, "Studio")
    world.page(other, "Wheels")
    home = world.home(make_home, [world.root, other] if with_roots else [])
    night(world, home)
    before = stored(home)
    world.hidden, world.unindexed = {other}, set(world.things)
    [reason] = sweep(world, home).failures.values()
    assert other in reason
    assert stored(home) == before


def test_a_page_that_notion_refuses_is_reported_and_not_erased(world, home):
    page = world.page(world.root, "Kiln")
    night(world, home)
    world.fault = lambda request: request.path == f"/v1/pages/{page}" and error(400, "validation_error")
    assert list(sweep(world, home).failures) == [f"page:{page}"]
    assert page in stored(home)


def test_roots_bound_what_is_read_and_a_new_root_gets_a_first_read(world, home):
    other = world.page(None, "Studio")
    page = world.page(world.root, "Kiln")
    night(world, home, days=30)
    assert set(stored(home)) == {world.root, page}
    world.move(page, other)
    night(world, home)
    assert set(stored(home)) == {world.root}
    (home.path / "nightwiki.toml").write_text(f'[notion]\nbase_url = "{world.url}"\nroots = ["{other}"]')
    night(world, type(home).open(home.path))
    assert set(stored(home)) == {world.root, other, page}


def test_a_failing_page_is_tried_again_and_the_rest_is_read(world, home):
    bad, good = world.page(world.root, "Bad"), world.page(world.root, "Good")
    world.fault = lambda request: request.path == f"/v1/blocks/{bad}/children" and Reply(b"busy", 529)
    assert list(night(world, home).failures) == [f"page:{bad}"]
    assert set(stored(home)) == {world.root, good}
    world.fault = lambda request: None
    assert night(world, home).failures == {}
    assert bad in stored(home)


def test_sweeps_are_bounded_and_take_turns(world, home, monkeypatch):
    pages = {world.root, *(world.page(world.root, "Page") for _ in range(2))}
    night(world, home)
    monkeypatch.setattr(pulling, "SWEEP_REQUESTS", 1)
    world.requests.clear()
    assert [sweep(world, home).counts.unchanged for _ in pages] == [1, 1, 1]
    assert {request.path.split("/")[3] for request in world.requests if "children" in request.path} == pages


def test_missing_capabilities_are_named_and_pages_are_still_read(world, make_home):
    world.denied = {"comments", "users"}
    home = world.home(make_home, [world.root, "f" * 32])
    assert [finding.what for finding in open_source(home, NO_WAITING).check() if not finding.ok] == [
        f"Notion: https://www.notion.so/{'f' * 32} is not shared with the connection",
        "Notion: the connection lacks the capability 'Read comments'",
        "Notion: the connection lacks the capability 'Read user information'",
    ]
    assert "Read comments" in night(world, home).failures["comments"]
    assert stored(home)[world.root].author is None


def test_the_token_follows_no_redirect_and_reaches_no_log(world, home, caplog, capsys):
    caplog.set_level("DEBUG")
    with World() as elsewhere:
        world.fault = lambda request: Reply({}, 307, {"Location": elsewhere.url + request.path})
        with pytest.raises(SourceError, match="307"):
            night(world, home)
    assert elsewhere.requests == []
    assert TOKEN not in caplog.text
    assert capsys.readouterr().out == ""


def test_roots_take_links_in_any_form():
    page, view = "a" * 32, "b" * 32
    links = [
        dashed(page),
        f"https://www.notion.so/acme/Cafe-{page}?v={view}#{view}",
        f"https://app.notion.com/p/{page}",
        f"https://acme.notion.site/{view}?p={page}",
    ]
    assert NotionSettings(roots=links).roots == (page,)
    with pytest.raises(ValidationError, match="not a Notion link"):
        NotionSettings(roots=["Handbook"])
