"""A Jira site. It is Cloud unless told otherwise, pages by two, and cuts embedded lists off at two."""

import itertools
import operator
import re
from base64 import b64encode
from datetime import datetime, timedelta, timezone

from tests.connectors.standin import Reply, StandIn

TOKEN = "jira-token-for-the-stand-in"
EMAIL = "reader@example.com"
SITE = "https://acme.atlassian.net"
PAGE = 2
WEST = timezone(timedelta(hours=-8))
PEOPLE = {"dana": "Dana Okoye", "sam": "Sam Whitlock", "lee": "Lee Varga"}
FIELDS = [
    {"id": "summary", "name": "Summary"},
    {"id": "customfield_1", "name": "Rank", "schema": {"custom": "com.pyxis.greenhopper.jira:gh-lexo-rank"}},
    {"id": "customfield_2", "name": "Fee", "schema": {"custom": "customfieldtypes:textfield"}},
]
NOT_FOUND = Reply({"errorMessages": ["It does not exist or you do not have permission to see it."]}, 404)


def status(name):
    return {"name": name, "statusCategory": {"key": "done" if name == "Done" else "new"}}


class World(StandIn):
    QUIET_REQUESTS = 9

    def __init__(self, cloud=True):
        super().__init__()
        self.cloud, self.expired = cloud, False
        self.projects = {
            key: {"id": str(number), "key": key, "name": name, "projectTypeKey": "software"}
            for number, (key, name) in enumerate([("INV", "Invoicing"), ("OPS", "Operations"), ("HR", "People")], 1)
        }
        self.issues, self.comments, self.histories = {}, {}, {}
        self.versions = {key: [] for key in self.projects}
        self.hidden = set()
        """Project keys and issue ids that the account may not see."""
        self.unindexed = set()
        self._numbers = itertools.count(10001)

    def home(self, make_home, projects=("INV", "OPS"), more=""):
        config = f'[jira]\nurl = "{SITE}"\nbase_url = "{self.url}"\nprojects = {list(projects)}\n{more}'
        return make_home(config, JIRA_API_TOKEN=TOKEN, **({"JIRA_EMAIL": EMAIL} if self.cloud else {}))

    def stamp(self):
        return self.tick().astimezone(WEST).strftime("%Y-%m-%dT%H:%M:%S.000%z")

    def user(self, name):
        return {"accountId" if self.cloud else "name": name, "displayName": PEOPLE[name]}

    def words(self):
        return f"words {next(self._numbers)}."

    def add(self, project="INV", **fields):
        name, now = str(next(self._numbers)), self.stamp()
        base = {"summary": f"Task {name}", "description": self.words(), "status": status("To Do"), "assignee": None}
        base |= {"project": self.projects[project], "reporter": self.user("dana"), "created": now, "updated": now}
        base |= {"customfield_1": "0|i0:", "customfield_2": None}
        self.issues[name] = {"id": name, "key": f"{project}-{name}", "fields": base | fields}
        self.comments[name], self.histories[name] = [], []
        return name

    def change(self, name, by="sam", **fields):
        raw, items = self.issues[name]["fields"], []
        for field, value in fields.items():
            label = next((known["name"] for known in FIELDS[1:] if known["id"] == field), field)
            item = {"field": label, "fromString": _shown(raw.get(field)), "toString": _shown(value)}
            items.append(item | ({"fieldId": field} if self.cloud else {}))
        raw |= fields
        self._log(name, by, items)

    def move(self, name, project):
        issue, key = self.issues[name], f"{project}-{next(self._numbers)}"
        self._log(name, "sam", [{"field": "Key", "fromString": issue["key"], "toString": key}])
        issue["key"], issue["fields"]["project"] = key, self.projects[project]

    def comment(self, name, body=None, **more):
        now = self._touch(name)
        comment = {"id": str(next(self._numbers)), "author": self.user("sam"), "body": body or self.words()}
        self.comments[name].append(comment | {"created": now, "updated": now} | more)
        return self.comments[name][-1]

    def revise(self, name, comment, **changes):
        comment |= changes | {"updated": self._touch(name)}

    def create(self, rng):
        if self.issues and rng.random() < 0.55:
            self.comment(rng.choice(list(self.issues)))
        else:
            self.add(rng.choice(["INV", "OPS"]), status=status(rng.choice(["To Do", "To Do", "Done"])))

    def edit(self, rng):
        if not self.issues:
            return
        name = rng.choice(list(self.issues))
        if self.comments[name] and rng.random() < 0.5:
            self.revise(name, rng.choice(self.comments[name]), body=self.words())
            return
        self.change(name, description=self.words())
        if rng.random() < 0.3 and self._has_sibling(name):
            self.move(name, "OPS" if self.issues[name]["key"].startswith("INV") else "INV")

    def delete(self, rng):
        if not self.issues:
            return
        name = rng.choice(list(self.issues))
        if self.comments[name] and rng.random() < 0.6:
            self.comments[name].remove(rng.choice(self.comments[name]))
            self._touch(name)
        elif self._has_sibling(name):
            del self.issues[name]

    def texts(self):
        bodies = [comment["body"] for name in self.issues for comment in self.comments[name]]
        return bodies + [issue["fields"]["description"] for issue in self.issues.values()]

    def expire_token(self):
        self.expired = True

    def answer(self, request):
        path, query = request.path.removeprefix("/rest/api/2/"), request.data
        basic = "Basic " + b64encode(f"{EMAIL}:{TOKEN}".encode()).decode()
        if path == "serverInfo":
            return {"versionNumbers": [9, 12, 0], "deploymentType": "Cloud" if self.cloud else "Server"}
        if self.expired or request.headers["Authorization"] != (basic if self.cloud else f"Bearer {TOKEN}"):
            code = 200 if path.startswith("search") else 401 if path == "myself" else 404
            return Reply({"issues": [], "total": 0}, code, {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"})
        projects = [project for key, project in self.projects.items() if key not in self.hidden]
        match path.split("/"):
            case ["myself"]:
                return self.user("lee")
            case ["field"]:
                return FIELDS
            case ["user"] if (name := query.get("accountId" if self.cloud else "username")) in PEOPLE:
                return self.user(name)
            case ["project"] if not self.cloud:
                return projects
            case ["project", "search"] if self.cloud:
                return _page(projects, "values", query)
            case ["project", name, *rest] if found := [p for p in projects if name in (p["id"], p["key"])]:
                return self.versions[found[0]["key"]] if rest == ["versions"] else found[0]
            case ["search", "jql"] if self.cloud:
                found, start = self._search(query), int(query.get("nextPageToken", "at0")[2:])
                last = start + PAGE >= len(found)
                token = {} if last else {"nextPageToken": f"at{start + PAGE}"}
                return {"issues": found[start : start + PAGE], "isLast": last} | token
            case ["search"]:
                return Reply({}, 410) if self.cloud else _page(self._search(query), "issues", query)
            case ["issue", name] if self._is_visible(name):
                return self.payload(name)
            case ["issue", name, "comment"] if self._is_visible(name):
                return _page(self._comments(name, query.get("expand") == "properties"), "comments", query)
            case ["issue", name, "changelog"] if self.cloud and self._is_visible(name):
                return _page(self.histories[name], "values", query)
        return NOT_FOUND

    def payload(self, name):
        issue, comments, histories = self.issues[name], self._comments(name, False), self.histories[name]
        cut = slice(-PAGE if self.cloud else 0, None)
        return issue | {
            "self": f"{SITE}/rest/api/2/issue/{name}",
            "fields": issue["fields"] | {"comment": {"comments": comments[cut], "total": len(comments)}},
            "changelog": {"histories": histories[cut][::-1], "total": len(histories)},
        }

    def _comments(self, name, properties):
        return [{k: v for k, v in c.items() if properties or k != "properties"} for c in self.comments[name]]

    def _search(self, query):
        names = [name for name in self.issues if self._is_visible(name) and name not in self.unindexed]
        clauses = query["jql"].partition(" ORDER BY ")[0].split(" AND ")
        found = [
            name
            for name in names
            if all(any(self._holds(name, term) for term in clause.strip("()").split(" OR ")) for clause in clauses)
        ]
        return [self.payload(name) if query.get("fields") == "*all" else {"id": name} for name in found]

    def _holds(self, name, term):
        raw = self.issues[name]["fields"]
        if term == "statusCategory != Done":
            return raw["status"]["statusCategory"]["key"] != "done"
        if term.startswith("project = "):
            return term == f'project = "{raw["project"]["key"]}"'
        field, sign, number = re.fullmatch(r"(updated|created) (>=|<=) (\d+)", term).groups()
        compare = operator.ge if sign == ">=" else operator.le
        return compare(datetime.fromisoformat(raw[field]).timestamp() * 1000, int(number))

    def _is_visible(self, name):
        return name in self.issues and not {name, self.issues[name]["fields"]["project"]["key"]} & self.hidden

    def _has_sibling(self, name):
        project = self.issues[name]["fields"]["project"]
        return sum(issue["fields"]["project"] == project for issue in self.issues.values()) > 1

    def _touch(self, name):
        self.issues[name]["fields"]["updated"] = now = self.stamp()
        return now

    def _log(self, name, by, items):
        history = {"id": str(next(self._numbers)), "author": self.user(by), "created": self._touch(name)}
        self.histories[name].append(history | {"items": items})


def _shown(value):
    return value.get("displayName") or value.get("name") if isinstance(value, dict) else value


def _page(items, name, query):
    start = int(query.get("startAt", 0))
    return {name: items[start : start + PAGE], "startAt": start, "maxResults": PAGE, "total": len(items)}
