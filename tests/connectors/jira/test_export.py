import json
from collections import Counter
from datetime import UTC, datetime

import pytest

from connectors.files.walking import export_files
from connectors.importer import ImportOptions, Skipped
from connectors.jira import export
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record

DANA = "712020:aaaaaaaa-64bc-4809-afd1-cc09a3ffc20e"
HEADER = "Summary,Issue key,Issue id,Status,Reporter,Reporter Id,Created,Updated,Due date,Labels,Labels,Comment,Comment"
ROW = (
    f"Café fees,INV-88,10088,To Do,Dana,{DANA},01/Mar/26 9:12 AM,06/Mar/26 1:00 PM,01/Apr/26 12:00 AM,tax,eu,"
    f'"05/Mar/26 2:03 PM;{DANA};*2%*; not 1%; ok\nthanks","05/Mar/26 2:03 PM;{DANA};again"'
)
CLEAN = f"{HEADER}\n{ROW}\n"
ISSUE = {"id": "1", "key": "INV-1", "fields": {"summary": "Fees", "created": "2026-03-01T09:00:00.000+0100"}}


def read_path(path, **options):
    with export_files(path) as files:
        items = list(export.read(export.recognise(files), ImportOptions(**options)))
    return [item for item in items if isinstance(item, Record)], [item for item in items if isinstance(item, Skipped)]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(tmp_path, **options)

    return read


@pytest.mark.parametrize(
    ("name", "issues", "comments"),
    [
        ("jira-json", 317, 475),
        ("jira-csv/plain-1.csv", 26, 0),
        ("jira-csv/plain-2.csv", 22, 17),
        ("jira-csv/spanish.csv", 63, 0),
        ("jira-csv", 111, 17),
    ],
)
def test_real_exports(shared, name, issues, comments):
    records, skipped = read_path(shared / "samples" / name)
    assert Counter({record.key: record.kind for record in records}.values()) == Counter(ticket=issues, message=comments)
    assert [item for item in skipped if item.fault] == []


def test_other_exports_are_left_to_their_importers(shared, read):
    for name in ("slack-threads", "github-json", "notion-export"):
        assert read_path(shared / "samples" / name) == ([], [])
    assert read("Key,Summary\nA-1,a glossary\n") == ([], [])
    assert read('{"source": "x", "id": "1", "fields": {"key": "A-1"}}\n' * 2) == ([], [])


def test_a_table_with_few_columns_is_not_left_to_be_read_whole_as_a_document(read):
    records, skipped = read("Issue key,Summary,Security Level\nA-1,open,\nA-2,closed,Staff\n")
    assert ([record.title for record in records], len(skipped)) == (["open"], 1)


def test_repeated_columns_and_semicolons_in_a_comment(read):
    # https://github.com/soft-track/soft-track/pull/50
    (ticket, first, second), skipped = read(CLEAN, site="acme.atlassian.net/jira/your-work")
    assert skipped == []
    assert ticket == Record(
        source="jira",
        site="acme.atlassian.net",
        id="10088",
        kind="ticket",
        at=datetime(2026, 3, 6, 13, tzinfo=UTC),
        created=datetime(2026, 3, 1, 9, 12, tzinfo=UTC),
        author="Dana",
        container="INV",
        url="https://acme.atlassian.net/browse/INV-88",
        title="Café fees",
        fields={"Status": "To Do", "Due date": "2026-04-01", "Labels": "eu, tax"},
        living=True,
        aliases=("INV-88",),
    )
    assert (first.text, first.author, first.parent) == ("**2%**; not 1%; ok\nthanks", "Dana", "10088")
    assert (second.id, second.text) == (f"{first.id}-2", "again")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        f"Exported from Jira\n\n{HEADER.upper()}\n,,,\n{ROW}\n{HEADER.upper()}\n",
        CLEAN.replace("01/Mar/26 9:12 AM", "2026-03-01 09:12").replace("01/Apr/26 12:00 AM", "01.04.2026"),
        CLEAN.replace("10088", "1.0088E+04").replace("Comment,Comment", "Comment,Comment.1"),
        "Zusammenfassung,Vorgangsschlüssel,Vorgangs-ID,Status,Autor,Autor-ID,Erstellt,Aktualisiert,Fälligkeitsdatum,"
        f"Stichwörter,Stichwörter,Kommentar,Kommentar\n{ROW.replace('Mar', 'Mär')}",
    ],
    ids=["bom", "utf-16", "windows", "title", "dates", "spreadsheet", "german"],
)
def test_a_file_as_people_save_it(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,,1", "no Jira issue key"),
        ("x,INV-1,1.01E+04", "Issue id"),
        ("x,INV-1,1,,,,soon", "Created column"),
        ("x,INV-1,1" + ",x" * 12, "more cells"),
        ('x,INV-1,1,"cut', "never closed"),
    ],
)
def test_one_bad_row_is_reported_and_the_rest_kept(read, row, cause):
    records, [skipped] = read(CLEAN + row)
    assert len(records) == 3
    assert "export:4" in skipped.where and cause in skipped.reason and skipped.fault


def test_times_follow_the_options(read):
    doubtful = "Summary,Issue key,Issue id,Updated,Due date\nx,INV-1,1,03/04/2026 00:30,05/04/2026\n"
    assert "--date-order" in read(doubtful)[1][0].reason
    [ticket], _ = read(doubtful, settings=Settings(date_order="dmy", timezone="Europe/Berlin"))
    assert (ticket.at, ticket.fields) == (datetime(2026, 4, 2, 22, 30, tzinfo=UTC), {"Due date": "2026-04-05"})


def test_custom_fields_parents_and_security_levels(read):
    text = (
        "Summary,Issue key,Issue id,Resolution,Security Level,Parent,Custom field (Rank),Custom field (Points),"
        "Custom field (Go)\nEpic,INV-1,1,Fixed,,,0|a:,,\nPart,INV-2,2,Unresolved,Staff,1,0|b:,3.0,17/Apr/26 12:00 AM\n"
    )
    [epic], [skipped] = read(text)
    assert not epic.living and not skipped.fault and "security_levels" in skipped.reason
    (_, part), _ = read(text, settings=Settings(jira={"url": "https://j.example.com", "security_levels": ["staff"]}))
    assert (part.site, part.living) == ("j.example.com", True)
    assert part.fields == {"Parent": "INV-1", "Go": "2026-04-17", "Points": "3"}


@pytest.mark.parametrize("payload", [[ISSUE], {"issues": [ISSUE], "isLast": True}, [{"issues": [ISSUE]}]])
def test_every_json_wrapper_gives_the_same(read, payload):
    assert read(payload) == read(ISSUE) != ([], [])


def test_json_names_its_site_and_fields(read, tmp_path):
    fields = ISSUE["fields"] | {"customfield_1": "2%", "customfield_2": "EU"}
    (tmp_path / "f.json").write_text(json.dumps([{"id": "customfield_2", "name": "Region", "clauseNames": []}]))
    own = ISSUE | {"fields": fields, "self": "https://own.example.com/rest/api/2/issue/1"}
    [ticket], _ = read({"issues": [own], "names": {"customfield_1": "Fee"}}, site="https://other.example.com")
    assert (ticket.site, ticket.fields) == ("own.example.com", {"Fee": "2%", "Region": "EU"})


def test_restricted_and_broken_json_stays_out(read):
    said = {"created": "2026-03-02T09:00:00.000+0100", "body": "x"}
    comments = [
        said | {"id": "1"},
        said | {"id": "2", "visibility": {"type": "role", "value": "Admins"}},
        said | {"id": "3", "jsdPublic": False},
        {"id": "4"},
    ]
    changes = [{"comment": {"comments": comments}}, {"security": {"name": "Legal"}}, {"created": "soon"}]
    changes.append({"issuerestriction": {"issuerestrictions": {"projectrole": [{"restrictionValue": "1"}]}}})
    records, skipped = read([*(ISSUE | {"fields": ISSUE["fields"] | change} for change in changes), 7])
    assert [record.id for record in records] == ["1", "1/comment/1"]
    assert [item.fault for item in skipped] == [False, False, True, False, True, False, True]
    assert "not valid JSON" in read(json.dumps(ISSUE)[:-5])[1][0].reason
