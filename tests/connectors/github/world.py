"""A stand-in for GitHub Enterprise Server, with pages of two items."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import unquote, urlencode

from tests.connectors.standin import Reply, StandIn

TOKEN = "stand-in-credential"
PAGE = 2
MARKS = {"comment": "issuecomment-", "review": "pullrequestreview-", "diff": "discussion_r"}
PERMISSIONS = {"issues": "issues", "milestones": "issues", "pulls": "pull_requests"}


@dataclass(eq=False)
class Thing:
    kind: str
    number: int
    body: str
    created: str
    updated: str
    on: "Thing | None" = None
    reply_to: "Thing | None" = None
    extra: dict = field(default_factory=dict)


@dataclass(eq=False)
class Repo:
    id: int
    name: str
    visibility: str = "public"
    owner: int = 1
    readable: bool = True
    extra: dict = field(default_factory=dict)
    things: list = field(default_factory=list)
    absent: dict = field(default_factory=dict)
    """An issue's number to the reply that it now gives."""

    def all(self, *kinds, on=None):
        return [thing for thing in self.things if thing.kind in kinds and on in (None, thing.on)]


def refusal(status, message, **headers):
    return Reply({"message": message, "status": str(status)}, status, headers)


class World(StandIn):
    # The repository, issues, two lists of comments, milestones, releases, discussions and the tree.
    QUIET_REQUESTS = 8

    def __init__(self):
        super().__init__()
        self.repo = Repo(70, "acme/billing")
        self.repos = [self.repo]
        self.former_names = {}
        self.token = TOKEN
        self.denied = set()
        self.since_is_inclusive = True
        self.most_tree_entries = 1000
        self._numbers, self._words = count(1), count(1)

    def home(self, make_home, more="", repos=("acme/billing",), paths=("docs",)):
        config = f'[github]\nbase_url = "{self.url}/api/v3"\nrepos = {list(repos)}\npaths = {list(paths)}\n{more}'
        return make_home(config, GITHUB_TOKEN=TOKEN)

    # Changes

    def add(self, kind, on=None, reply_to=None, body=None, repo=None, **extra):
        now, number = self._stamp(), next(self._numbers)
        if kind == "file":
            extra.setdefault("path", f"docs/page-{number}.md")
        thing = Thing(kind, number, self._text() if body is None else body, now, now, on, reply_to, extra)
        (repo or self.repo).things.append(thing)
        if on and not (kind == "post" and reply_to):
            on.updated = now
        return thing

    def change(self, thing, body=None):
        thing.body, now = body or self._text(), self._stamp()
        if thing.kind not in ("review", "release"):
            thing.updated = now

    def remove(self, thing, reply=None):
        self.tick()
        self.repo.things = [other for other in self.repo.things if thing not in (other, other.on)]
        self.repo.absent[thing.number] = reply or refusal(410, "This issue was deleted")
        for other in self.repo.things:
            if other.reply_to is thing:
                other.reply_to = None

    def create(self, rng):
        hosts = self.repo.all("issue", "pull", "discussion")
        if not hosts or rng.random() < 0.45:
            kinds = ["issue", "pull", "pull", "discussion", "milestone", "release", "file"]
            return self.add(rng.choice([kind for kind in kinds if len(self.repo.all(kind)) < 2] or kinds[:4]))
        host = rng.choice(hosts)
        kind = rng.choice({"issue": ["comment"], "pull": list(MARKS), "discussion": ["post"]}[host.kind])
        firsts = [thing for thing in self.repo.all(kind, on=host) if not thing.reply_to and kind in ("diff", "post")]
        return self.add(kind, host, rng.choice([None, *firsts]))

    def edit(self, rng):
        if self.repo.things:
            self.change(rng.choice(self.repo.things))

    def delete(self, rng):
        things = [t for t in self.repo.things if t.kind != "review" and (t.on or len(self.repo.all(t.kind)) > 1)]
        if things:
            self.remove(rng.choice(things))

    def texts(self):
        return [thing.body for thing in self.repo.things]

    def expire_token(self):
        self.token = None

    def throttled(self):
        return refusal(403, "You have exceeded a secondary rate limit", **{"Retry-After": "1"})

    def _stamp(self):
        return self.tick().strftime("%Y-%m-%dT%H:%M:%SZ")

    def _text(self):
        return f"Remark {next(self._words)} ends here."

    # Payloads

    def payload(self, thing, repo=None):
        repo = repo or self.repo
        web, api = f"{self.url}/{repo.name}", f"{self.url}/api/v3/repos/{repo.name}"
        person, number = {"login": "ana", "type": "User"}, thing.number
        row = {"id": number, "body": thing.body, "created_at": thing.created}
        if thing.kind in ("issue", "pull"):
            row |= {"number": number, "title": f"Ticket {number}", "state": "open", "user": person, "labels": []}
            row |= {"updated_at": thing.updated, "comments": len(repo.all("comment", on=thing)), "repository_url": api}
            row |= {"html_url": f"{web}/{'pull' if thing.kind == 'pull' else 'issues'}/{number}"}
            row |= {"pull_request": {"merged_at": None}} if thing.kind == "pull" else {}
        elif thing.kind in MARKS:
            row |= {
                "user": person,
                "html_url": f"{self.payload(thing.on, repo)['html_url']}#{MARKS[thing.kind]}{number}",
            }
            link = ("issue_url", "issues") if thing.kind == "comment" else ("pull_request_url", "pulls")
            row[link[0]] = f"{api}/{link[1]}/{thing.on.number}"
            if thing.kind == "review":
                row |= {"submitted_at": row.pop("created_at"), "state": "COMMENTED"}
            else:
                row["updated_at"] = thing.updated
            row |= {"in_reply_to_id": thing.reply_to.number} if thing.reply_to else {}
        elif thing.kind == "milestone":
            row |= {"number": number, "title": f"Milestone {number}", "state": "open", "description": row.pop("body")}
            row |= {"creator": person, "updated_at": thing.updated, "html_url": f"{web}/milestone/{number}"}
        elif thing.kind == "release":
            row |= {"tag_name": f"v{number}", "name": None, "draft": False, "published_at": thing.created}
            row |= {"author": person, "html_url": f"{web}/releases/tag/v{number}"}
        else:
            row = {"id": f"D_{number}", "body": thing.body, "createdAt": thing.created, "updatedAt": thing.updated}
            place = f"{thing.on.number}#discussioncomment-{number}" if thing.on else number
            row |= {"url": f"{web}/discussions/{place}", "author": {"__typename": "User", "login": "ana"}}
            row |= {} if thing.on else {"number": number, "title": f"Discussion {number}"}
        return row | thing.extra

    # Serving

    def answer(self, request):
        if request.headers.get("Authorization") != f"token {self.token}":
            return refusal(401, "Bad credentials")
        if request.path == "/api/graphql":
            return self._graphql(request.data["query"], request.data["variables"])
        match = re.fullmatch(r"/api/v3/(?:repos/([^/]+/[^/]+)|repositories/(\d+))/?(.*)", request.path)
        name, identity, rest = match.groups() if match else ("", "", "")
        repo = next((r for r in self.repos if r.name.lower() == (name or "").lower() or str(r.id) == identity), None)
        if repo is None and name in self.former_names:
            return self.moved(self.former_names[name], rest)
        if repo is None or not repo.readable:
            return refusal(404, "Not Found")
        if rest and (needed := PERMISSIONS.get(rest.split("/")[0], "contents")) in self.denied:
            headers = {"X-Accepted-GitHub-Permissions": f"{needed}=read"}
            return refusal(403, "Resource not accessible by personal access token", **headers)
        return self._rest(repo, rest, request.data)

    def moved(self, repo, rest):
        return refusal(301, "Moved Permanently", Location=f"{self.url}/api/v3/repositories/{repo.id}/{rest}")

    def _rest(self, repo, rest, query):
        parts = rest.split("/")
        if not rest:
            details = {"id": repo.id, "full_name": repo.name, "owner": {"id": repo.owner}, "default_branch": "main"}
            details |= {"visibility": repo.visibility, "private": repo.visibility != "public", "has_issues": True}
            return details | {"has_discussions": True, "html_url": f"{self.url}/{repo.name}"} | repo.extra
        if parts[0] in ("git", "commits"):
            return self._git(repo, parts, query)
        if len(parts) > 1 and parts[1].isdigit():
            host = next((thing for thing in repo.all("issue", "pull") if thing.number == int(parts[1])), None)
            if host is None:
                return (len(parts) == 2 and repo.absent.get(int(parts[1]))) or refusal(404, "Not Found")
            if len(parts) == 2:
                return self.payload(host, repo)
            kind = "comment" if parts[0] == "issues" else {"comments": "diff", "reviews": "review"}[parts[2]]
            return self._page(repo, rest, query, [self.payload(thing, repo) for thing in repo.all(kind, on=host)])
        kinds = {"issues": ("issue", "pull"), "issues/comments": ("comment",), "pulls/comments": ("diff",)}
        rows = [self.payload(thing, repo) for thing in repo.all(*kinds.get(rest, (rest[:-1],)))]
        rows = [row for row in rows if query.get("state", "open") in ("all", row.get("state", "open"))]
        if since := query.get("since"):
            rows = [
                r for r in rows if r["updated_at"] > since or (self.since_is_inclusive and r["updated_at"] == since)
            ]
        rows.sort(key=lambda row: row[f"{query.get('sort', 'created')}_at"], reverse=query.get("direction") != "asc")
        return self._page(repo, rest, query, rows)

    def _page(self, repo, rest, query, rows):
        if "page" in query:
            return refusal(422, "Pagination with the page parameter is not supported for large datasets")
        start = int(query.get("after", 0))
        following = f"{self.url}/api/v3/repositories/{repo.id}/{rest}?{urlencode(query | {'after': start + PAGE})}"
        links = {"Link": f'<{following}>; rel="next"'} if rows[start + PAGE :] else {}
        return Reply(rows[start : start + PAGE], headers=links)

    def _git(self, repo, parts, query):
        files = {thing.extra["path"]: thing for thing in repo.all("file")}
        shas = {path: hashlib.sha256(thing.body.encode()).hexdigest() for path, thing in files.items()}
        if parts[0] == "commits":
            signature = {"name": "Ana Ruiz", "date": files[query["path"]].updated}
            return [{"author": {"login": "ana"}, "commit": {"author": signature, "committer": signature}}]
        if parts[1] == "blobs":
            body = next(files[path].body for path, sha in shas.items() if sha == parts[2])
            return {"content": base64.encodebytes(body.encode()).decode(), "encoding": "base64"}
        folder = "" if parts[2] == "main" else bytes.fromhex(unquote(parts[2])).decode() + "/"
        entries = {"setup.py": {"type": "blob", "mode": "100644", "sha": "0", "size": 1}}
        for path, thing in files.items():
            entries[path] = {"type": "blob", "mode": "100644", "sha": shas[path], "size": len(thing.body)}
            while path := path.rpartition("/")[0]:
                entries[path] = {"type": "tree", "mode": "040000", "sha": path.encode().hex()}
        rows = [entry | {"path": path[len(folder) :]} for path, entry in entries.items() if path.startswith(folder)]
        if "recursive" not in query:
            return {"tree": [row for row in rows if "/" not in row["path"]], "truncated": False}
        return {"tree": rows[: self.most_tree_entries], "truncated": len(rows) > self.most_tree_entries}

    def _graphql(self, query, variables):
        def connection(things, after, shape=None):
            start = int(after or 0)
            nodes = [(shape or self.payload)(thing) for thing in things[start : start + PAGE]]
            return {
                "nodes": nodes,
                "pageInfo": {"hasNextPage": bool(things[start + PAGE :]), "endCursor": str(start + PAGE)},
            }

        def replies(post, after=None):
            return {"replies": connection([thing for thing in self.repo.things if thing.reply_to is post], after)}

        def failure(kind, message):
            return {"data": None, "errors": [{"type": kind, "message": message}]}

        if "discussions" in self.denied:
            return failure("FORBIDDEN", "Resource not accessible by personal access token")
        if query.startswith("query Replies"):
            post = next(thing for thing in self.repo.all("post") if f"D_{thing.number}" == variables["id"])
            return {"data": {"node": replies(post, variables["after"])}}
        repo = next(repo for repo in self.repos if repo.name == "{owner}/{name}".format(**variables))
        if query.startswith("query Discussions"):
            newest = sorted(repo.all("discussion"), key=lambda thing: thing.updated, reverse=True)
            return {"data": {"repository": {"discussions": connection(newest, variables["after"])}}}
        root = next((thing for thing in repo.all("discussion") if thing.number == variables["number"]), None)
        if root is None:
            return failure("NOT_FOUND", "Could not resolve to a Discussion")
        posts = [thing for thing in repo.all("post", on=root) if not thing.reply_to]
        comments = connection(posts, variables["after"], lambda post: self.payload(post) | replies(post))
        return {"data": {"repository": {"discussion": self.payload(root) | {"comments": comments}}}}
