import csv
import json
from collections import defaultdict
from datetime import UTC, datetime

import pytest

from connectors.jira.convert import Converter
from connectors.jira.fields import catalogue
from connectors.jira.people import people_in
from connectors.jira.site import Site
from nightwiki.model.record import Record

SITE = Site.at("https://jira.example.com/tracker/browse/INV-1")


def day(number):
    return datetime(2026, 3, number, 8, tzinfo=UTC)


def issue(*histories, total=None, **fields):
    times = {"created": "2026-03-01T00:00:00.000-0800", "updated": day(20).isoformat()}
    base = {"summary": "Late fees", "reporter": {"displayName": "Dana", "emailAddress": "dana@example.com"}}
    log = {"histories": list(histories), "total": total or len(histories)}
    return {"id": "7", "key": "INV-88", "fields": times | base | fields, "changelog": log}


def change(number, field, before, after, **more):
    item = {"field": field, "fromString": before, "toString": after} | more
    return {"id": str(number), "created": day(number).isoformat(), "author": {"displayName": "Sam"}, "items": [item]}


def tickets(payload, names=()):
    custom = catalogue({"id": f"customfield_{number}", "name": name} for number, name in enumerate(names))
    return Converter(SITE, custom, {}.get).tickets(payload)


def test_a_ticket_has_plain_fields_and_no_machine_ones():
    custom = [
        ("Rank", "0|i0:"),
        ("Sprint", ["com.atlassian.greenhopper.service.sprint.Sprint@1f[id=1,name=One, two,startDate=<null>]"]),
        ("Epic Link", "INV-2"),
        ("Points", None),
        ("Points", 3.0),
        ("Region", {"value": "EU", "child": {"value": "Spain"}}),
        ("Status", {"value": "Amber"}),
        ("Approvers", [{"displayName": "Sam", "name": "sw"}, {"displayName": "Lee"}]),
        ("Go-live", "2026-04-17T10:00:00.000+0200"),
    ]
    links = [
        {"type": {"name": "Blocks"}, "inwardIssue": {"key": key, "fields": {"status": {"statusCategory": {"key": k}}}}}
        for key, k in [("OPS-1", "new"), ("OPS-2", "done")]
    ]
    payload = issue(
        status={"name": "Shipped", "statusCategory": {"key": "done"}},
        assignee=None,
        duedate="2026-04-01",
        fixVersions=[{"name": "2.10"}, {"name": "2.9"}],
        votes={"votes": 3},
        issuelinks=links,
        customfield_99="has no name",
        **{f"customfield_{number}": value for number, (_, value) in enumerate(custom)},
    )
    assert tickets(payload, [name for name, _ in custom]) == [
        Record(
            source="jira",
            site="jira.example.com/tracker",
            id="7",
            kind="ticket",
            at=day(1),
            created=day(1),
            author="Dana",
            author_email="dana@example.com",
            container="INV",
            url="https://jira.example.com/tracker/browse/INV-88",
            title="Late fees",
            living=False,
            aliases=("INV-88",),
            fields={
                "Status": "Shipped",
                "Due date": "2026-04-01",
                "Milestone": "2.9, 2.10",
                "Parent": "INV-2",
                "Sprint": "One, two",
                "Blocked by": "OPS-1",
                "Approvers": "Lee, Sam",
                "Go-live": "2026-04-17 08:00 UTC",
                "Points": "3",
                "Region": "EU - Spain",
                "Status (2)": "Amber",
            },
        )
    ]


@pytest.mark.parametrize(
    ("fields", "logged", "before"),
    [
        ({"duedate": "2026-04-17"}, ("duedate", "2026-04-03 00:00:00.0", "x", {}), {"Due date": "2026-04-03"}),
        ({"customfield_0": "2026-04-17"}, ("Start", "3/Apr/26", "x", {"from": "2026-04-03"}), {"Start": "2026-04-03"}),
        ({"fixVersions": [{"name": "1"}, {"name": "2"}]}, ("Fix Version", None, "2", {}), {"Milestone": "1"}),
        ({"components": []}, ("Component", "PDF", None, {}), {"Components": "PDF"}),
        ({"labels": ["a"]}, ("labels", "b a", "a", {}), {"Labels": "a, b"}),
        ({"assignee": {"displayName": "Lee"}}, ("assignee", None, "Lee", {}), {}),
        ({"parent": {"key": "INV-2"}}, ("IssueParentAssociation", "INV-1", "INV-2", {}), {"Parent": "INV-1"}),
        ({}, ("Link", "This issue is blocked by OPS-1", None, {"from": "OPS-1"}), {"Blocked by": "OPS-1"}),
    ],
)
def test_a_change_is_undone(fields, logged, before):
    first, second = tickets(issue(change(5, *logged[:3], **logged[3]), **fields), ["Start"])
    assert (first.fields, first.at, first.author) == (before, day(1), "Dana")
    assert (second.at, second.author, second.author_email) == (day(5), "Sam", None)


def test_entries_are_sorted_and_those_that_change_nothing_make_no_version():
    log = [change(5, "summary", "B", "Late fees"), change(9, "Rank", "", "Higher"), change(3, "summary", "A", "B")]
    assert [(t.at, t.title) for t in tickets(issue(*log))] == [(day(1), "A"), (day(3), "B"), (day(5), "Late fees")]


def test_a_cut_off_changelog_invents_no_first_version():
    assert [t.at for t in tickets(issue(change(5, "summary", "A", "Late fees"), total=50))] == [day(5)]


def test_what_it_said_while_restricted_is_not_rebuilt():
    log = [change(3, "description", "names", "clean"), change(5, "security", "Legal", None)]
    assert [(t.at, t.text) for t in tickets(issue(*log, description="clean"))] == [(day(5), "clean")]


def test_recorded_cloud_payloads(shared):
    def rows(name):
        csv.field_size_limit(1 << 30)
        with (shared / "samples/api/jira-devlake" / f"_raw_jira_api_{name}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    issues = [json.loads(row["data"]) for row in rows("issues")]
    converter = Converter(SITE, {"customfield_10020": "Sprint"}, people_in(issues).get)
    present = {payload["key"]: converter.tickets(payload)[-1] for payload in issues}
    assert len(present) == 33
    assert {"Status": "已完成", "Due date": "2025-03-09", "Labels": "Saas, frontEnd"}.items() <= present[
        "EE-1"
    ].fields.items()

    logs = defaultdict(list)
    for row in rows("issue_changelogs"):
        logs[row["url"].partition("/changelog")[0]].append(json.loads(row["data"]))
    assert sum(map(len, logs.values())) == 279
    for log in logs.values():
        versions = converter.tickets(issue(*log, created="2020-01-01T00:00:00.000+0000"))
        assert [version.at for version in versions] == sorted(version.at for version in versions)
        statuses = {item["fromString"] for entry in log for item in entry["items"] if item["field"] == "status"}
        assert statuses == {version.fields["Status"] for version in versions if "Status" in version.fields}
