import base64
import json
from collections import Counter

import pytest

from connectors.github.gh_output import database_id
from connectors.github.markup import anchors, visible
from connectors.github.repository import repository_at
from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.config.settings import Settings
from nightwiki.model.record import Record
from tests.connectors.github.nights import night, stored

WEB = "https://github.com/Acme/billing"
FIRST, LAST = "2026-03-02T09:00:00Z", "2026-03-04T10:00:00Z"


def issue(number=212, **more):
    row = {"number": number, "html_url": f"{WEB}/issues/{number}", "title": "Late fees ", "state": "open"}
    return row | {"body": "Café rate", "user": {"login": "ana"}, "created_at": FIRST, "updated_at": LAST} | more


@pytest.fixture
def load(make_home, tmp_path):
    def run(content, **options):
        home, path = make_home(), tmp_path / "export.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        report = import_paths(home, [path], ImportOptions(**options))
        return stored(home), [(group.reason, group.places[0].rpartition("/")[2]) for group in report.skipped]

    return run


def test_an_issue_converts_exactly(load):
    more = {"labels": [{"name": "tax"}, "Bug"], "assignees": [{"login": "sam"}], "milestone": {"title": "Beta"}}
    more |= {"state": "closed", "state_reason": "not_planned", "type": {"name": "Task"}}
    more |= {"body": "<!-- Say why -->\r\n\r\nIt is 2%.", "parent_issue_url": "https://x/repos/Acme/billing/issues/9"}
    fields = {"Status": "Closed", "Type": "Task", "Resolution": "Not planned", "Assignee": "sam"}
    assert list(load(issue(**more))[0].values()) == [
        Record(
            source="github",
            id="acme/billing#212",
            kind="ticket",
            at=LAST,
            created=FIRST,
            author="ana",
            container="Acme/billing",
            url=f"{WEB}/issues/212",
            title="Late fees",
            text="It is 2%.",
            fields=fields | {"Labels": "Bug, tax", "Milestone": "Beta", "Parent": "billing#9"},
            living=False,
            aliases=("billing#212", "Acme/billing#212"),
        )
    ]


@pytest.mark.parametrize(
    ("more", "status"),
    [({"pull_request": {"merged_at": LAST}}, "Merged"), ({"merged_at": LAST}, "Merged"), ({"merged": False}, "Closed")],
)
def test_a_closed_pull_request_is_merged_only_when_it_says_so(load, more, status):
    records, _ = load(issue(html_url=f"{WEB}/pull/212", state="closed", **more))
    assert records["acme/billing#212"].fields == {"Status": status, "Type": "Pull request"}


ONE, TWO = (json.dumps(issue(number), ensure_ascii=False) for number in (1, 2))


@pytest.mark.parametrize(
    "content",
    [
        f"[{ONE}][{TWO}][]".encode(),
        f"[[{ONE}],\r\n[{TWO}]]".encode("utf-16"),
        f"{ONE}\n\n{TWO}\n".encode("cp1252"),
        f"[{ONE},]\n".encode("utf-8-sig") + TWO.encode("utf-8-sig"),
        f'{{"total_count": 2, "items": [{ONE}, {TWO}]}}'.encode(),
        f"```json\n// saved today\n{ONE}\n{TWO}\n```".replace(": 1,", ": 1.0,").encode(),
    ],
    ids=["pages", "slurped", "lines", "joined files", "search", "pasted"],
)
def test_every_way_of_saving_gives_the_same_records(load, content):
    assert load(content) == load([issue(1), issue(2)])


def test_a_bad_item_is_reported_with_its_line_and_the_rest_is_kept(load):
    lines = [ONE, TWO[:50], json.dumps(issue(3, updated_at="soon")), json.dumps(issue(4, labels=7))]
    lines += ['{"message": "API rate limit exceeded", "documentation_url": "x"}', json.dumps(issue(5))]
    records, skipped = load("\n".join(lines).encode())
    assert list(records) == ["acme/billing#1", "acme/billing#5"]
    assert sorted(place for _, place in skipped) == [f"export.json:{line}" for line in (2, 3, 4, 5)]


def test_an_item_longer_than_the_head_is_recognised(load):
    assert len(load([issue(body="word " * 40_000)])[0]) == 1


def test_gh_gives_the_records_that_the_api_gives(load):
    url, times = f"{WEB}/pull/212", {"createdAt": FIRST, "updatedAt": LAST}
    node = "PRR_" + base64.urlsafe_b64encode(b"\x93\x00\x46\xce" + (70_000).to_bytes(4)).decode().rstrip("=")
    item = {"author": {"login": "app/renovate", "is_bot": True}, "body": "Café rate", "number": 212, "url": url}
    item |= times | {"state": "MERGED", "title": "Late fees"}
    item["comments"] = [{"author": None, "body": "Why?", "createdAt": FIRST, "url": f"{url}#issuecomment-5"}]
    item["reviews"] = [{"author": {"login": "sam"}, "body": "Fine", "id": node, "submittedAt": LAST}]
    review = {"user": {"login": "sam"}, "body": "Fine", "id": 70_000, "submitted_at": LAST}
    rest = [
        issue(html_url=url, state="closed", merged_at=LAST, user={"login": "renovate[bot]", "type": "Bot"}),
        {"user": None, "body": "Why?", "id": 5, "created_at": FIRST, "html_url": f"{url}#issuecomment-5"},
        review | {"html_url": f"{url}#pullrequestreview-70000"},
    ]
    assert load([item]) == load(rest)
    assert len(load([item])[0]) == 3


def test_gh_without_the_needed_fields_names_the_remedy(load):
    item = {"number": 3, "title": "Late fees", "state": "OPEN"}
    assert "--site" in load([item])[1][0][0]
    assert "createdAt" in load([item], site=WEB)[1][0][0]
    assert load([item | {"createdAt": FIRST}], site=WEB)[0]["acme/billing#3"].url == f"{WEB}/issues/3"


def test_other_json_and_the_wikis_own_repository_stay_out(load):
    assert load([{"number": 3, "title": "Chapter", "html_url": "https://example.com/3"}])[0] == {}
    assert load(issue(), settings=Settings(wiki={"remote": "git@github.com:acme/billing.git"}))[0] == {}


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("https://user:x@github.com/Acme/wiki.git", ""),
        ("ssh://git@ssh.github.com:443/Acme/wiki", ""),
        ("git@git.example.com:Acme/wiki.git", "git.example.com"),
        ("https://git.example.com:8443/Acme/wiki/", "git.example.com"),
    ],
)
def test_addresses_of_a_repository(address, site):
    assert (repository_at(address).site, repository_at(address).name) == (site, "Acme/wiki")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("a\n\n<!--\n```\nhint\n-->\n\nb <!-- c -->", "a\n\nb"),
        ("```html\n<!-- kept -->\n```\n<!-- not -->", "```html\n<!-- kept -->\n```"),
        ("write `<!-- this -->` here", "write `<!-- this -->` here"),
        ("a <!-- never closed", "a <!-- never closed"),
        ("### Version\n\n_No response_\n\n### Why\n\nTax", "### Why\n\nTax"),
        (None, ""),
    ],
)
def test_template_text_is_stripped_and_code_is_not(body, shown):
    assert visible(body) == shown


def test_headings_link_as_on_github():
    links = anchors("# Fees & `tax`\n```\n# code\n```\n## [Plan](x)\n## Plan", "u")
    assert links == {"Fees & `tax`": "u#fees--tax", "[Plan](x)": "u#plan", "Plan": "u#plan-1"}


def test_the_real_export_has_its_counts_and_adds_nothing_twice(make_home, shared):
    home, folder = make_home(), shared / "samples" / "github-json"
    assert not any(group.fault for group in import_paths(home, [folder], ImportOptions()).skipped)
    records = stored(home)
    kinds = Counter(r.fields.get("Type") or r.id.rpartition("/")[2].rstrip("0123456789") for r in records.values())
    assert kinds == {
        "Issue": 25,
        "Pull request": 25,
        "issuecomment-": 316,
        "discussion_r": 172,
        "pullrequestreview-": 75,
    }
    assert all(record.parent in records for record in records.values() if record.kind == "message")
    assert import_paths(home, [folder], ImportOptions()).sources["github"].new_versions == 0


def test_node_ids_of_real_reviews_give_their_numbers(shared):
    files = (shared / "samples" / "github-json" / "pulls").glob("*.json")
    reviews = [
        event for file in files for event in json.loads(file.read_bytes())["events"] if event["event"] == "reviewed"
    ]
    assert len(reviews) == 101
    assert [database_id(review["node_id"]) for review in reviews] == [review["id"] for review in reviews]


def test_export_and_live_give_the_same_records(world, home, tmp_path):
    pull = world.add("pull")
    for kind in ("comment", "review"):
        world.add(kind, pull)
    world.add("diff", pull, world.add("diff", pull))
    world.add("milestone", due_on="2026-04-17T07:00:00Z")
    world.add("release")
    (tmp_path / "all.json").write_text(json.dumps([world.payload(thing) for thing in world.repo.things]))
    import_paths(home, [tmp_path / "all.json"], ImportOptions())
    counts = night(world, home).counts
    assert (counts.new, counts.edited, counts.unchanged) == (0, 0, 7)
    assert stored(home)["acme/billing/milestone/6"].fields["Due date"] == "2026-04-17"
