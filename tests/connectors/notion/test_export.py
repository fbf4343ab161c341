import io
import re
import zipfile
from datetime import UTC, datetime

import pytest

from connectors.files.walking import export_files
from connectors.importer import ImportOptions, Skipped
from connectors.notion import export
from nightwiki.config.settings import Settings

HOME, TASKS, ONE, TWO, VIEW = (digit * 32 for digit in "abcde")
ALL = (
    "Name,Assign,Due,Status,Project,Notes,Last edited time,Last edited by\n"
    f'Order glaze,Ines Roth,"January 31, 2024",Done,Kiln (../Kiln%20{HOME}.md),"Matte\n\nor gloss",'
    '"February 2, 2024 3:04 PM",Omar Diaz\n'
    'Fire batch,,"March 1, 2024 → March 4, 2024",Open,,1.2.3,,\n'
)
ROW = (
    "# Order glaze\n\nAssign: Ines Roth\nDue: January 31, 2024\nNotes: Matte\n\nor gloss\nStatus: Done\n"
    f"Project: Kiln (../../Kiln%20{HOME}.md)\n\nNote: ten litres.\n"
)


def packed(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2024, 5, 6, 7, 8, 0)), content)
    return data.getvalue()


def read_path(path, **settings):
    with export_files(path) as files:
        found = list(export.read(export.recognise(files), ImportOptions(Settings(**settings))))
    skipped = [item for item in found if isinstance(item, Skipped)]
    return [item for item in found if not isinstance(item, Skipped)], skipped


@pytest.fixture
def read(tmp_path):
    def read_files(files, **settings):
        (tmp_path / "export.zip").write_bytes(packed(files))
        return read_path(tmp_path / "export.zip", **settings)

    return read_files


def test_the_real_export_has_fifty_pages_and_no_link_into_its_folders(shared):
    records, skipped = read_path(shared / "samples/notion-export")
    assert (len({record.id for record in records}), len(records), skipped) == (50, 50, [])
    assert [record.title for record in records if record.fields] == []
    assert sum(record.container is None for record in records) == 1
    targets = [target for record in records for target in re.findall(r"\]\((\S+)", record.text)]
    assert len(targets) > 100
    assert [target for target in targets if not target.startswith(("http", "mailto:"))] == []


@pytest.mark.parametrize("folder", [f"Tasks {TASKS}", "Tasks", "Tasks bbbb-bbbb"])
def test_rows_with_and_without_a_page(read, folder):
    view = "Name,Status\nFire batch,Open\n"
    files = {f"Tasks {TASKS}.csv": view, f"Tasks {TASKS}_all.csv": ALL, f"{folder}/Order gl {ONE}.md": ROW}
    (paged, alone), skipped = read({f"Private & Shared/{name}": text for name, text in files.items()})
    assert skipped == []
    assert paged.model_dump(exclude_defaults=True) == {
        "source": "notion",
        "id": ONE,
        "kind": "ticket",
        "at": datetime(2024, 2, 2, 15, 4, tzinfo=UTC),
        "author": "Omar Diaz",
        "container": "Tasks",
        "url": f"https://www.notion.so/{ONE}",
        "title": "Order glaze",
        "text": "Note: ten litres.",
        "fields": {
            "Assignee": "Ines Roth",
            "Due date": "2024-01-31",
            "Notes": "Matte or gloss",
            "Project": "Kiln",
            "Status": "Done",
        },
        "living": False,
    }
    assert alone.fields == {"Due date": "2024-03-01 → 2024-03-04", "Notes": "1.2.3", "Status": "Open"}
    assert (alone.url, alone.at.date().isoformat()) == (f"https://www.notion.so/{TASKS}", "2024-05-06")


def test_a_row_without_a_page_keeps_its_id_when_the_order_and_its_cells_change(read):
    before, _ = read({f"Tasks {TASKS}.csv": "Name,Size\nCup,1\nJug,2\nJug,3\n"})
    after, _ = read({f"Tasks {TASKS}.csv": "Name,Size\nJug,2\nJug,3\nCup,9\n"})
    assert {(r.id, r.title) for r in before} == {(r.id, r.title) for r in after}
    assert len({record.id for record in after}) == 3


def test_namesakes_get_their_own_cells_and_a_linked_view_adds_nothing(read):
    records, _ = read(
        {
            f"Tasks {TASKS}_all.csv": "Name,Size,Clay\nJug,2,red\nJug,3,white\n",
            f"Tasks/Jug {ONE}.md": "# Jug\n\nSize: 3",
            f"Tasks/Jug {TWO}.md": "# Jug\n\nSize: 2",
            f"View of Tasks {VIEW}.csv": "Name,Size\nJug,2\n",
        }
    )
    assert {record.id: record.fields["Clay"] for record in records} == {ONE: "white", TWO: "red"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_encodings_change_nothing(read, save):
    files = {f"Tasks {TASKS}_all.csv": ALL, f"Tasks/Order glaze {ONE}.md": ROW}
    assert read({name: save(text) for name, text in files.items()}) == read(files)


def test_a_page_and_its_child_in_different_inner_zips(read):
    # https://github.com/AppFlowy-IO/AppFlowy/issues/8789
    records, _ = read(
        {
            f"ExportBlock-{VIEW}-Part-1.zip": packed({f"A long ti {HOME}.md": "# A long title"}),
            f"ExportBlock-{VIEW}-Part-2.zip": packed({f"A long ti/Child {ONE}.md": "# Child\n\nNote: a paragraph"}),
        }
    )
    assert [(r.title, r.container, r.text, r.fields) for r in records] == [
        ("A long title", None, "", {}),
        ("Child", "A long title", "Note: a paragraph", {}),
    ]


def test_links_callouts_and_attachments(read):
    code = f"```\n[x](Y%20{ONE}.md)\n```"
    text = (
        f"# Kiln\n\n[Plan (old)](Kiln%20{HOME}/Plan%20(o%20{ONE}.md), [Tasks](Tasks%20{TASKS}_all.csv), "
        f"[there](https://app.notion.com/p/There-{TWO}?pvs=21#{ONE}), [web](https://example.com/a_(b))\n\n"
        f"![Untitled](Kiln/Untitled.png)\n\n[Manual](Kiln/manual.pdf)\n\n<aside>\n💡 Hot\n\n</aside>\n\n{code}"
    )
    [record], _ = read({f"Kiln {HOME}.md": text})
    assert record.text == (
        f"[Plan (old)](https://www.notion.so/{ONE}), [Tasks](https://www.notion.so/{TASKS}), "
        f"[there](https://www.notion.so/{TWO}#{ONE}), [web](https://example.com/a_(b))\n\nManual\n\n💡 Hot\n\n{code}"
    )


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("March 4, 2024 2:00 PM (GMT+1) → 3:30 PM (GMT+1)", "2024-03-04T14:00+01:00 → 2024-03-04T15:30+01:00"),
        ("2024/03/04", "2024-03-04"),
        ("4 de marzo de 2024", "2024-03-04"),
        ("45000", "45000"),
        ("before March 4, 2024", "before March 4, 2024"),
    ],
)
def test_only_whole_dates_are_respelled(read, written, stored):
    [record], _ = read({f"Tasks {TASKS}.csv": f'Name,When\nCup,"{written}"\n'})
    assert record.fields == {"When": stored}


def test_an_ambiguous_date_names_the_option_and_the_rest_is_kept(read):
    files = {f"Tasks {TASKS}.csv": "Name,When\nCup,03/04/2024\n", f"Kiln {HOME}.md": "# Kiln"}
    records, [skipped] = read(files)
    assert [record.title for record in records] == ["Kiln"]
    assert "--date-order" in skipped.reason
    assert read(files, date_order="dmy")[0][1].fields == {"When": "2024-04-03"}


def test_bad_rows_and_files_are_reported_with_their_place(read):
    records, skipped = read({f"T {TASKS}.csv": "Name,Size\nCup,1\nJug,2\nPot,3\nUrn,4,5\n", f"K {HOME}.md": b"\0" * 99})
    assert [record.title for record in records] == ["Cup", "Jug", "Pot"]
    assert sorted(item.where.rpartition("/")[2] for item in skipped) == [f"K {HOME}.md", f"T {TASKS}.csv:5"]


def test_an_empty_file_does_not_blank_its_page(read):
    records, [skipped] = read({f"Kiln {HOME}.md": ""})
    assert (records, skipped.reason) == ([], "the file is empty")


def test_plain_markdown_and_csv_are_left_for_another_importer(read):
    assert read({"notes.md": "# Notes", "list.csv": "Name\nCup\n", f"{ONE}.csv": "Name\nCup\n"}) == ([], [])
