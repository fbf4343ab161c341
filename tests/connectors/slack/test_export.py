import json
import zipfile
from collections import Counter

import pytest

from connectors.files.walking import export_files
from connectors.importer import ImportOptions, Skipped
from connectors.slack import export
from nightwiki.errors import UsageError

DAY = "2026-03-02.json"
LISTS = {
    "channels.json": [{"id": "C1", "name": "plans"}],
    "users.json": [{"id": "U1", "real_name": "Ana Silva"}, {"id": "UB", "name": "morning", "is_bot": True}],
}


def ts(number):
    return f"17724420{number:02d}.000100"


def said(number, text, **more):
    return {"type": "message", "user": "U1", "ts": ts(number), "text": text, **more}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
    return folder


def read(path, **options):
    with export_files(path) as files:
        found = list(export.read(export.recognise(files), ImportOptions(**options)))
    return [r for r in found if not isinstance(r, Skipped)], [s for s in found if isinstance(s, Skipped)]


def texts(path, **options):
    return [record.text for record in read(path, **options)[0]]


@pytest.mark.parametrize(
    ("sample", "messages", "threads", "replies", "notices"),
    [("slack-export", 1031, 0, 0, [323, 28]), ("slack-threads", 686, 97, 526, [25])],
)
def test_real_exports(shared, sample, messages, threads, replies, notices):
    records, skipped = read(shared / "samples" / sample)
    parents = [record.parent for record in records if record.parent]
    assert (len({record.id for record in records}), len(set(parents)), len(parents)) == (messages, threads, replies)
    assert [count for _, count in Counter(item.reason for item in skipped).most_common()] == notices
    assert not any(item.fault for item in skipped)
    assert all(record.text and record.author and "<@U" not in record.text for record in records)


def test_private_conversations_stay_out_unless_named(tmp_path):
    lists = {
        "channels.json": [{"id": "C1", "name": "plans"}, {"id": "C2", "name": "flagged", "is_private": True}],
        "groups.json": [{"id": "G1", "name": "board"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
        "mpims.json": [{"id": "G2", "name": "mpdm-a--b-1", "members": ["U1"]}],
    }
    days = {f"{name}/{DAY}": [said(1, name)] for name in ("plans", "flagged", "board", "D1", "mpdm-a--b-1", "stray")}
    write(tmp_path, LISTS | lists | days)
    records, skipped = read(tmp_path)
    assert [record.text for record in records] == ["plans"]
    assert [item.where for item in skipped if item.fault] == [str(tmp_path / "stray")]
    named = read(tmp_path, private=("#Board", "D1"))[0]
    assert [record.container for record in named] == ["DM: Ana Silva, User U2", "#board", "#plans"]


def test_it_takes_attachments_from_other_importers_and_leaves_what_is_not_slack(tmp_path):
    ours = LISTS | {"groups.json": [{"id": "G1", "name": "board"}], "board/attachments/pay.txt": b"secret"}
    ours |= {"__uploads/F1/a.txt": b"x", "FC:F0123:Notes/a.json": [], "canvases.json": [], f"plans/{DAY}": []}
    others = {"notes/plan.md": b"# Plan", f"weather/{DAY}": [{"rain": 1}], "app/users.json": [{"id": 1}]}
    with export_files(write(tmp_path, ours | others)) as files:
        assert {str(file.path) for file in export.recognise(files)} == set(ours)


@pytest.mark.parametrize("site", ["acme", "ACME.slack.com", "https://acme.slack.com/archives/C9/"])
def test_permalinks_need_the_site(tmp_path, site):
    write(tmp_path, LISTS | {f"plans/{DAY}": [said(1, "hello")]})
    assert read(tmp_path, site=site)[0][0].url == "https://acme.slack.com/archives/C1/p1772442001000100"
    assert read(tmp_path)[0][0].url is None
    with pytest.raises(UsageError, match="not a Slack workspace"):
        read(tmp_path, site="my team")


def test_digests_and_their_threads_are_never_records(tmp_path):
    first = [
        said(2, "reply that comes first", thread_ts=ts(1)),
        said(1, "digest", user="UB", metadata={"event_type": "nightwiki_digest"}),
        said(3, "digest under a person's name", blocks=[{"type": "divider", "block_id": "nightwiki:2026-03-02"}]),
        said(4, "kept"),
    ]
    second = [
        said(5, "next day", thread_ts=ts(3), subtype="thread_broadcast"),
        said(6, "its digest is older than the export", thread_ts=ts(0), parent_user_id="UB"),
        said(7, "kept too", thread_ts=ts(4), parent_user_id="U1"),
    ]
    write(tmp_path, LISTS | {f"plans/{DAY}": first, "plans/2026-03-03.json": second})
    assert texts(tmp_path) == ["kept", "kept too"]


def test_rows_that_note_edits_and_deletions(tmp_path):
    day = [
        said(1, "This message was deleted.", subtype="tombstone", thread_ts=ts(1)),
        said(2, "old", thread_ts=ts(1)),
        said(3, "new", subtype="message_changed", original_ts=ts(2)),
        {"subtype": "message_changed", "ts": ts(4), "message": said(2, "newer")},
        {"subtype": "message_deleted", "ts": ts(5), "deleted_ts": ts(2)},
        said(6, "fixed", edited={"ts": "1772442007.000000"}),
        said(7, "fixed", subtype="message_changed", original=said(6, "fxied")),
    ]
    records, _ = read(write(tmp_path, LISTS | {f"plans/{DAY}": day}))
    one, two, six = (f"C1:{ts(number)}" for number in (1, 2, 6))
    assert [(record.id, record.parent, record.text, record.deleted) for record in records] == [
        (one, None, "", True),
        *((two, one, text, False) for text in ("old", "new", "newer")),
        (two, None, "", True),
        (six, None, "fixed", False),
    ]
    assert [record.at.second for record in records[1:5]] == [2, 3, 4, 5]


# https://github.com/pR0Ps/slack-to-discord/issues/28
def test_a_bad_row_is_reported_with_its_line_and_the_rest_is_kept(tmp_path):
    day = [said(1, "a"), {"text": "no time"}, said(2, ["not text"]), 7, said(3, "half \ud83d"), said(4, "cut")]
    lines = "[\n" + ",\n".join(map(json.dumps, day))[:-9]
    canvas = {"plans/canvas_in_the_conversation.json": [{"id": "F1"}]}
    records, skipped = read(write(tmp_path, LISTS | canvas | {f"plans/{DAY}": lines.encode()}))
    assert [record.text for record in records] == ["a", "half \ufffd"]
    assert [item.where.rpartition("/")[2] for item in skipped if item.fault] == [f"{DAY}:{n}" for n in (3, 4, 5, 7)]


# https://github.com/hfaran/slack-export-viewer/issues/224
def test_an_organisation_export_in_utf_16(tmp_path):
    files = {"org_users.json": LISTS["users.json"], "teams/eu/channels.json": LISTS["channels.json"]}
    files[f"teams/eu/plans/{DAY}"] = [said(1, "Grüße")]
    write(tmp_path, {name: json.dumps(rows, ensure_ascii=False).encode("utf-16") for name, rows in files.items()})
    assert [(record.author, record.text) for record in read(tmp_path)[0]] == [("Ana Silva", "Grüße")]


# https://github.com/zulip/zulip/issues/22533
def test_channel_names_that_the_zip_does_not_flag_as_utf_8(tmp_path):
    lists = LISTS | {"channels.json": [{"id": "C1", "name": "büro"}]}
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        for name, rows in (lists | {f"bXXro/{DAY}": [said(1, "hello")]}).items():
            archive.writestr(f"wrapper/{name}", json.dumps(rows))
    path.write_bytes(path.read_bytes().replace(b"bXXro", "büro".encode()))
    unpacked = write(tmp_path / "unpacked", lists | {f"{'büro'.encode().decode('cp437')}/{DAY}": [said(1, "hello")]})
    assert texts(path) == texts(unpacked) == ["hello"]


def test_a_day_file_alone_asks_for_the_whole_export(tmp_path):
    records, skipped = read(write(tmp_path, {DAY: [said(1, "hello")]}) / DAY)
    assert records == []
    assert [(item.fault, "import the whole export" in item.reason) for item in skipped] == [(True, True)]
