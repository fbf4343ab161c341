"""What a pull reads."""

import json
from datetime import UTC, datetime, timedelta

from connectors.drive import export
from connectors.drive.google_docs import from_google_doc
from connectors.drive.item import DOC, FOLDER, SHEET, SLIDES, Item
from nightwiki.model.record import Record
from tests.connectors.drive.world import paragraph
from tests.connectors.files.saved import read_with


def test_a_doc_with_a_thread(world, nights):
    doc = world.doc("We open in June.", world.specs)
    comment = world.comment(doc, "July?", quotedFileContent={"value": "Ana&#39;s\nJune"})
    reply = world.comment(doc, "Yes.", comment)
    world.comment(doc, "", comment, action="resolve")
    url, thread = f"https://docs.example.com/d/{doc}/edit", f"{doc}/{comment['id']}"

    def record(minutes, **more):
        at = datetime(2026, 3, 2, 9, minutes, tzinfo=UTC)
        return Record(source="drive", container="Team/Specs", at=at, created=at, **more)

    said = {"kind": "message", "author": "Bo", "url": f"{url}?disco={comment['id']}"}
    assert list(nights.pull().values()) == [
        record(28, id=doc, kind="page", author="Ana", url=url, title="Plan", text="We open in June."),
        record(35, id=thread, parent=doc, text="> Ana's June\n\nJuly?", **said),
        record(42, id=f"{thread}/{reply['id']}", parent=thread, text="Yes.", **said),
    ]


def test_the_structure_of_a_doc():
    def runs(*elements):
        return {"paragraph": {"elements": list(elements)}}

    def cell(text):
        return {"content": [paragraph(text)]}

    content = [
        {"sectionBreak": {}},
        paragraph("When", paragraphStyle={"namedStyleType": "HEADING_1", "headingId": "h.1"}),
        runs(
            {"textRun": {"content": "May ", "textStyle": {"strikethrough": True}}},
            {"dateElement": {"dateElementProperties": {"displayText": "Jun 9, 2026"}}},
            {"textRun": {"content": " by \ue907"}},
            {"person": {"personProperties": {"name": "Ana", "email": "ana@example.com"}}},
            {"textRun": {"content": ", see "}},
            {"richLink": {"richLinkProperties": {"title": "Map", "uri": "https://example.com/m"}}},
        ),
        paragraph("Dig", bullet={}),
        paragraph("Deep", bullet={"nestingLevel": 1}),
        {
            "table": {
                "tableRows": [{"tableCells": [cell("Bed"), cell("Who")]}, {"tableCells": [cell("1"), cell("a|b")]}]
            }
        },
    ]
    child = {"tabProperties": {"tabId": "t.1", "title": "Later"}, "documentTab": {"body": cell("More.")}}
    tab = {"body": {"content": content}, "footnotes": {"n": cell("If dry.")}}
    payload = {"tabs": [{"tabProperties": {"tabId": "t.0", "title": "Now"}, "documentTab": tab, "childTabs": [child]}]}
    document = from_google_doc(payload, Item(id="d", webViewLink="https://example.com/d"))
    assert document.text == (
        "# Now\n\n## When\n\n~~May~~ Jun 9, 2026 by Ana, see [Map](https://example.com/m)\n\n- Dig\n  - Deep\n\n"
        "| Bed | Who |\n| --- | --- |\n| 1 | a\\|b |\n\nIf dry.\n\n## Later\n\nMore."
    )
    assert document.anchors == {
        "Now": "https://example.com/d?tab=t.0",
        "When": "https://example.com/d?tab=t.0#heading=h.1",
        "Later": "https://example.com/d?tab=t.1",
    }


# https://github.com/piotr-agier/google-drive-mcp/issues/47
def test_every_tab_is_read(world, nights):
    doc = world.add("Plan", DOC, world.drive, {"One": "First.", "Two": "Second."})
    page = nights.pull()[doc]
    assert (page.text, page.container) == ("# One\n\nFirst.\n\n# Two\n\nSecond.", "Company")


# https://github.com/prasmussen/gdrive/issues/346
def test_every_sheet_is_read_and_linked(world, nights, nights_of):
    sheet = world.add("Costs", SHEET, world.team, {"One": "a", "Two": "b"})
    page = nights.pull()[sheet]
    assert page.text == "## One\n\n| a |\n| --- |\n\n## Two\n\n| b |\n| --- |"
    assert page.anchors["Two"] == f"{page.url}#gid=1"
    world.off.add("sheets")
    assert nights_of().pull()[sheet].text == page.text


def test_slides_that_are_too_large_to_export_are_read_as_text(world, nights):
    small = world.add("Small", SLIDES, world.team, {"When": "June"})
    large = world.add("Large", SLIDES, world.team, {"a": "June", "b": "July"}, refuses="exportSizeLimitExceeded")
    pages = nights.pull()
    assert (pages[small].text, pages[large].text) == ("## When\n\nJune", "June\nJuly")


def test_an_upload_reads_as_its_import_does_and_pictures_are_not_fetched(world, nights, tmp_path):
    transcript = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>We open in June."
    upload = world.add("call 3/4.vtt", "application/octet-stream", world.team, transcript)
    world.add("logo.png", "image/png", world.team, "")
    world.add("Survey", "application/vnd.google-apps.form", world.team)
    [(name, live)] = nights.pull().items()
    [imported] = read_with(export, tmp_path, "call.vtt", transcript)
    assert (name, live.title, live.text, live.living) == (upload, "call 3/4", imported.text, False)


# https://github.com/ericwastaken/google-drive-export/issues/3
def test_shortcuts_lead_to_their_targets_once(world, nights):
    outside = world.add("Elsewhere", FOLDER, None)
    inside, far = world.doc("Near.", world.specs), world.doc("Far.", outside)
    keyed = world.add("Old", DOC, None, {"t": "Keyed."}, resourceKey="0-key")
    closed, own = world.add("Closed", DOC, None, {"t": "No."}), world.add("Own", DOC, None, {"t": "No."}, shared=False)
    world.hidden.add(closed)
    for target in (inside, outside, keyed, closed, own):
        world.shortcut(target, world.team)
    world.shortcut(world.team, outside)
    folders = {name: page.container for name, page in nights.pull().items()}
    assert folders == {inside: "Team/Specs", far: "Team/Elsewhere", keyed: "Team"}
    assert nights.report.failures == {}


def test_with_no_folders_all_that_is_shared_is_read(world, nights_of):
    loose = world.add("Loose", DOC, None, {"t": "x"}, sharedWithMe=True)
    expected = {loose: None, world.doc("y", world.specs): "Team/Specs", world.doc("z", world.drive): "Company"}
    world.add("Unshared", DOC, None, {"t": "x"})
    assert {name: page.container for name, page in nights_of([]).pull().items()} == expected


def test_a_folder_of_a_drive_that_we_are_no_member_of(world, nights_of):
    folder = world.add("Open", FOLDER, world.drive)
    doc, world.member = world.doc("x", folder), False
    assert list(nights_of([f"https://drive.google.com/drive/u/0/folders/{folder}?usp=sharing"]).pull()) == [doc]


def test_a_first_run_reads_old_pages_and_a_backfill_their_old_comments(world, nights):
    start, doc = world.now, world.doc("Old.")
    world.comment(doc, "In range.")
    world.tick(days=10)
    world.comment(doc, "Later.")
    assert list(nights.pull(days=200)) == [doc]
    records = nights.pull(backfill=(start, start + timedelta(days=1)))
    assert [record.text for record in records.values()] == ["Old.", "In range."]
    assert nights.pull(days=8) == records


def test_recorded_file_lists(world, nights_of, shared):
    bodies = [
        json.loads(exchange["response"]["body"]["string"])
        for path in sorted((shared / "samples/api/drive-gspread").glob("*.json"))
        for exchange in json.loads(path.read_text())["interactions"]
        if "drive/v3/files?q=" in exchange["request"]["uri"]
    ]
    assert len(bodies) == 7
    for body in bodies:
        # The recordings asked for spreadsheets only, and so did not ask for the type.
        files = [file | {"mimeType": SHEET} for file in body["files"]]
        for file in files:
            world.add("", SHEET, None, {"One": "x"}, id=file["id"])
        world.fault = lambda request, reply=body | {"files": files}: request.path.endswith("/files") and reply
        pages = nights_of([world.team]).pull()
        assert {name: (page.title, page.at) for name, page in pages.items()} == {
            file["id"]: (file["name"], datetime.fromisoformat(file["modifiedTime"])) for file in files
        }
