import json
import os
import subprocess
import sys

import pytest

from connectors.files.offering import offer
from connectors.files.walking import export_files
from connectors.importer import ImportOptions, Skipped
from connectors.importing import import_paths
from nightwiki.errors import UsageError
from nightwiki.ledger.versions import all_latest
from nightwiki.model.record import Record
from tests.connectors.files.saved import folder, zipped

PLAN = "The greenhouse opens to visitors on 9 June and tickets are sold at the gate."
DOCS = {"README.md": "All about the garden.", "plans/plan.md": PLAN, "tools/README.md": "Oil the shears weekly."}


def run(home, *paths, **options):
    return import_paths(home, paths, ImportOptions(), **options)


def texts(home):
    with home.ledger.read() as connection:
        return {record.id: record.text for record in all_latest(connection)}


def line(name, **more):
    return json.dumps({"source": "chat", "id": name, "kind": "message", "at": "2026-05-04T10:00:00Z"} | more) + "\n"


def test_the_report_counts_what_was_stored_and_skipped(home, tmp_path):
    records = line("a") + line("b", parent="a") + line("b", parent="a", text="edit", at="2026-05-05T10:00:00Z")
    root = folder(tmp_path / "in", {"r.jsonl": records + "oops\n" * 7, "logo.png": b"\x89PNG\0\0", "a.md": "Hello"})
    batches = []
    report = run(home, root, progress=batches.append)
    chat = report.sources["chat"]
    assert (chat.kinds, chat.threads, chat.new, chat.edited, sum(batches)) == ({"message": 2}, 1, 2, 1, 4)
    assert report.sources["drive"].kinds == {"page": 1}
    assert [(group.count, len(group.places), group.fault) for group in report.skipped] == [(7, 5, True), (1, 1, False)]
    assert report.faults == 7
    again = run(home, root).sources["chat"]
    assert (again.new_versions, again.unchanged) == (0, 3)


def test_a_missing_path_imports_nothing(home, tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        run(home, folder(tmp_path / "in", DOCS), tmp_path / "nowhere")
    assert texts(home) == {}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.png", b"\x89PNG\0", "not a kind of file"),
        ("a.json", "{\n,", "not valid JSON"),
        ("a.jsonl", "", "empty"),
        ("a.gdoc", "{}", "download the file"),
        ("a.zip", zipped({}), "no files"),
    ],
)
def test_a_file_that_gives_nothing_is_a_fault_with_its_cause(home, tmp_path, name, content, words):
    [group] = run(home, folder(tmp_path, {name: content}) / name).skipped
    assert group.fault and words in group.reason


def test_the_homes_own_wiki_is_not_read(home):
    run(home, folder(home.path, {"wiki/index.md": "Generated.", "mine.md": "Written."}))
    assert texts(home) == {"mine.md": "Written."}


def test_documents_have_the_same_ids_however_they_come(make_home, tmp_path):
    wrapped = {f"Garden/{name}": text for name, text in DOCS.items()}
    parts = {
        f"Garden-20260504T101500Z-1-00{n}.zip": zipped({name: text}) for n, (name, text) in enumerate(wrapped.items())
    }
    folder(tmp_path, wrapped | {"flat.zip": zipped(DOCS), "wrapped.zip": zipped(wrapped)})
    forms = [tmp_path / "Garden", tmp_path / "flat.zip", tmp_path / "wrapped.zip", folder(tmp_path / "parts", parts)]
    os.utime(tmp_path / "Garden/README.md", (4e9, 4e9))
    together = make_home()
    for form in forms:
        alone = make_home()
        run(alone, form)
        assert texts(alone) == DOCS
    counts = run(together, *forms, *(tmp_path / name for name in wrapped)).sources["drive"]
    assert (counts.new, counts.edited) == (3, 0)


def test_a_file_named_singly_is_found_again_in_its_folder(home, tmp_path):
    root = folder(tmp_path / "Garden", DOCS)
    run(home, root / "tools/README.md", root / "plans/plan.md")
    counts = run(home, root).sources["drive"]
    assert (counts.new, counts.edited) == (1, 0)
    assert sorted(texts(home).values()) == sorted(DOCS.values())


def test_two_different_readmes_stay_two_records(home, tmp_path):
    root = folder(
        tmp_path, {"a/docs/README.md": "How to prune roses.", "b/docs/README.md": "Parking is behind the shed."}
    )
    for _ in range(2):
        run(home, root / "a/docs", root / "b/docs/README.md")
        assert texts(home) == {"README.md": "How to prune roses.", "docs/README.md": "Parking is behind the shed."}


@pytest.mark.parametrize(("where", "text"), [("week2", PLAN.replace("9 June", "2 July")), ("week1 (1)", "All new.")])
def test_a_later_download_is_an_edit(home, tmp_path, where, text):
    os.utime(folder(tmp_path / "week1", DOCS) / "plans/plan.md", (1e9, 1e9))
    run(home, tmp_path / "week1")
    run(home, folder(tmp_path / where, DOCS | {"plans/plan.md": text}))
    assert texts(home) == DOCS | {"plans/plan.md": text}


class Brittle:
    def recognise(self, files):
        return [file for file in files if 1 / (file.read(-1) != b"breaks recognise")]

    def read(self, files, options):
        for file in files:
            yield Record(source="s", id=json.loads(file.read(-1)), kind="page", at=file.modified)


def offered(root):
    with export_files(root) as found:
        items = list(offer(found, [Brittle()], ImportOptions()))
    return [item.where.rpartition("/")[2] if isinstance(item, Skipped) else item.id for item in items]


def test_an_importer_that_breaks_on_a_file_keeps_the_others(tmp_path):
    files = {"1": '"one"', "2": "breaks read", "3": "breaks recognise", "4": '"four"'}
    assert offered(folder(tmp_path, files)) == ["3", "one", "2", "four"]


def test_without_its_index_an_export_is_not_read(tmp_path):
    assert offered(folder(tmp_path, {"groups.json": "breaks", "private/day.json": '"x"'})) == [
        "groups.json",
        "day.json",
    ]


def test_importing_loads_no_sdk_or_office_library():
    heavy = "{'slack_sdk', 'github', 'jira', 'notion_client', 'googleapiclient', 'openpyxl', 'pypdf', 'dagster'}"
    script = f"import sys, connectors.importing; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
