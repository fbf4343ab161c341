import io
import os
import stat
import zipfile

import pytest

from connectors.files import walking
from connectors.files.decoding import BadFileError
from connectors.files.walking import export_files
from connectors.importer import Skipped
from tests.connectors.files.saved import folder, zipped

FILES = {"a.md": b"one", "sub/b.md": b"two"}
CLUTTER = {"__MACOSX/._a.md": b"x", ".git/config": b"x", "sub/.DS_Store": b"x", "~$a.docx": b"x"}


def walk(path):
    with export_files(path) as found:
        files = {str(item.path): item.read(-1) for item in found if not isinstance(item, Skipped)}
        return files, [item.reason for item in found if isinstance(item, Skipped)]


def walk_zip(tmp_path, data, name="export.zip"):
    return walk(folder(tmp_path, {name: data}) / name)


def test_a_folder_and_its_zip_give_the_same_files_without_clutter(tmp_path):
    assert walk(folder(tmp_path / "f", FILES | CLUTTER)) == (FILES, [])
    assert walk_zip(tmp_path, zipped(FILES | CLUTTER)) == (FILES, [])
    assert walk_zip(tmp_path, zipped(FILES), "download") == (FILES, [])


def test_an_office_file_is_not_an_archive(tmp_path):
    data = zipped({"[Content_Types].xml": "", "word/document.xml": ""})
    assert walk_zip(tmp_path, data, "plan.docx") == ({"plan.docx": data}, [])


def test_nested_zips_are_folders_up_to_the_limit(tmp_path):
    data = zipped({"a.md": "deep"})
    for _ in range(walking.MAX_DEPTH - 1):
        data = zipped({"in.zip": data})
    assert walk_zip(tmp_path, data) == ({"in.zip/in.zip/in.zip/a.md": b"deep"}, [])
    assert walk_zip(tmp_path, zipped({"in.zip": data})) == (
        {},
        ["ZIPs are nested more than 4 deep, which is the limit"],
    )


def test_no_path_leaves_the_archive(tmp_path):
    files, skipped = walk_zip(
        tmp_path, zipped({"../up.md": "x", "a\\..\\..\\b.md": "x", "/abs.md": "1", "w\\c.md": "2"})
    )
    assert files == {"abs.md": b"1", "w/c.md": b"2"}
    assert skipped == ["its path leaves the archive"] * 2


def test_links_and_pipes_are_not_followed(tmp_path):
    root = folder(tmp_path / "f", {"a.md": "one"})
    (root / "out.md").symlink_to(folder(tmp_path, {"outside.md": "no"}) / "outside.md")
    (root / "loop").symlink_to(root)
    os.mkfifo(root / "pipe.md")
    files, skipped = walk(root)
    assert (files, len(skipped)) == ({"a.md": b"one"}, 3)

    link = zipfile.ZipInfo("link.md")
    link.external_attr = stat.S_IFLNK << 16
    assert walk_zip(tmp_path, zipped({link: "outside.md"}))[0] == {}


def test_names_in_utf8_without_the_flag_are_read_and_composed(tmp_path):
    data = zipped({"cafeXX.md": "x"}).replace(b"cafeXX", "cafe\u0301".encode())
    assert walk_zip(tmp_path, data)[0] == {"café.md": b"x"}


def test_limits_refuse_by_declared_size(tmp_path, monkeypatch):
    monkeypatch.setattr(walking, "RATIO_APPLIES_FROM", 1000)
    assert walk_zip(tmp_path, zipped({"a.md": "0" * 10**6})) == (
        {},
        ["expands to over 200 times its size, which is the limit"],
    )
    with (tmp_path / "huge.md").open("wb") as sparse:
        sparse.truncate(walking.MAX_FILE + 1)
    assert walk(tmp_path / "huge.md") == ({}, ["larger than the limit of 2 GiB for one file"])


def test_a_cut_off_zip_and_a_damaged_member_are_named(tmp_path):
    assert walk_zip(tmp_path, zipped(FILES)[:-30]) == ({}, ["a damaged or incomplete ZIP; download it again"])
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.md", "sound")
    with pytest.raises(BadFileError, match=r"export\.zip/a\.md: damaged"):
        walk_zip(tmp_path, data.getvalue().replace(b"sound", b"wrong"))
