import json
from datetime import UTC, datetime

import pytest

from connectors import record_files
from connectors.importer import ImportOptions, Skipped
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record
from tests.connectors.files.saved import read_with

LINES = [
    {"source": "chat", "id": f"m{number}", "kind": "message", "at": "2026-05-04T10:00:00Z", "text": "Zoë said “yes”"}
    for number in range(3)
]
RECORDS = [Record(**line) for line in LINES]


def jsonl(lines, **options):
    return "".join(json.dumps(line, ensure_ascii=False, **options) + "\n" for line in lines)


def read(tmp_path, content, name="r.jsonl", **settings):
    return read_with(record_files, tmp_path, name, content, ImportOptions(Settings(**settings)))


@pytest.mark.parametrize(
    "content",
    [
        jsonl(LINES),
        jsonl(LINES).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        jsonl(LINES).encode("utf-16"),
        jsonl(LINES).encode("cp1252"),
        jsonl(LINES, indent=2),
        json.dumps(LINES),
        json.dumps(LINES, indent=2),
        json.dumps([record.model_dump(mode="json") for record in RECORDS]),
    ],
    ids=["plain", "windows", "utf-16", "cp1252", "jq", "array", "indented array", "every key"],
)
def test_every_form_gives_the_same_records_whatever_its_name(tmp_path, content):
    assert read(tmp_path, content, "saved.txt") == RECORDS


def test_a_bad_line_is_named_and_the_rest_is_kept(tmp_path):
    wrong = [LINES[0] | {"kind": "memo"}, LINES[0] | {"at": "soon"}, LINES[0] | {"id": None}, 7]
    items = read(tmp_path, '{"source": "cut\n' + jsonl([LINES[0], *wrong, LINES[1]]))
    assert [item for item in items if isinstance(item, Record)] == RECORDS[:2]
    assert [(item.where.rpartition("/")[2], item.reason[:17]) for item in items if isinstance(item, Skipped)] == [
        ("r.jsonl:1", "not valid JSON"),
        ("r.jsonl:3", "'kind': Input sho"),
        ("r.jsonl:4", "'at' is not a tim"),
        ("r.jsonl:5", "'id' is missing"),
        ("r.jsonl:6", "not a JSON object"),
    ]


def test_a_bad_item_of_an_array_costs_only_itself(tmp_path):
    first, bad, last = read(tmp_path, json.dumps(LINES, indent=1).replace('"m1"', "m1"))
    assert (first, bad.where[-2:], last) == (RECORDS[0], ":9", RECORDS[2])


def test_what_scripts_write_is_taken_as_meant(tmp_path):
    line = {"Source": "crm", "id": 41, "parent": 39.0, "kind": "Ticket", "at": "2026-05-04 12:00", "text": None}
    fields = {"Points": 3, "Labels": ["a", "b"], "Open": True, "Owner": None}
    [record] = read(tmp_path, jsonl([line | {"fields": fields, "other": 1}]), timezone="Europe/Berlin")
    assert record == Record(
        source="crm",
        id="41",
        parent="39",
        kind="ticket",
        at=datetime(2026, 5, 4, 10, tzinfo=UTC),
        fields={"Points": "3", "Labels": "a, b", "Open": "true"},
    )


def test_a_doubtful_date_names_the_option(tmp_path):
    content = jsonl([LINES[0] | {"at": "04/05/2026 10:00"}])
    assert "--date-order" in read(tmp_path, content)[0].reason
    assert read(tmp_path, content, date_order="dmy") == RECORDS[:1]


def test_a_long_first_record_is_recognised_and_other_json_is_not(tmp_path):
    assert len(read(tmp_path, jsonl([LINES[0] | {"text": "word " * 50_000}]))) == 1
    assert read(tmp_path, json.dumps([{"id": 1, "source": {"issue": 2}, "event": "cross-referenced"}])) == []
