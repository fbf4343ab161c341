"""Figma files with comments and versions, two versions to a page."""

from dataclasses import dataclass, field

from tests.connectors.standin import Reply, StandIn

TOKEN = "stand-in-figma-token"
INES = {"id": "1", "handle": "Ines Roth"}
SCOPES = {"meta": "file_metadata:read", "comments": "file_comments:read", "versions": "file_versions:read"}


@dataclass
class Design:
    name: str
    folder: str | None = None
    comments: list = field(default_factory=list)
    versions: list = field(default_factory=list)


class World(StandIn):
    # Two for each of two folders, comments and versions of two files, and the name of the file outside them.
    QUIET_REQUESTS = 9

    def __init__(self):
        super().__init__()
        self.files = {"Loose": Design("Checkout"), "Filed": Design("Onboarding", "8")}
        self.folders = {"7": ["8"], "8": []}
        self.token, self.lacking, self.count, self.link_host = TOKEN, set(), 0, None
        for key in self.files:
            self.comment(key, self.fresh_text())

    def home(self, make_home, files=("Loose",), folders=("7",)):
        config = f'[figma]\nbase_url = "{self.url}"\nfiles = {list(files)}\nfolders = {list(folders)}'
        return make_home(config, FIGMA_TOKEN=TOKEN)

    def new(self, **content):
        self.count += 1
        return {"id": str(self.count), "created_at": self.tick().strftime("%Y-%m-%dT%H:%M:%SZ"), "user": INES} | content

    def comment(self, key, text, first=None):
        pin = None if first else {"node_id": "12:34", "node_offset": {"x": 0, "y": 0}}
        comment = self.new(message=text, parent_id=first["id"] if first else "", client_meta=pin, resolved_at=None)
        self.files[key].comments.insert(0, comment)
        return comment

    def version(self, key, label=None, description=None):
        self.files[key].versions.insert(0, version := self.new(label=label, description=description))
        return version

    def fresh_text(self):
        self.count += 1
        return f"Remark {self.count}."

    def written(self):
        comments = [(file, one, "message") for file in self.files.values() for one in file.comments]
        return comments + [
            (file, one, "label") for file in self.files.values() for one in file.versions if one["label"]
        ]

    def create(self, rng):
        key, choice = rng.choice(list(self.files)), rng.random()
        if choice < 0.3:
            self.version(key, self.fresh_text())
            self.version(key)
        else:
            firsts = [comment for comment in self.files[key].comments if not comment["parent_id"]]
            self.comment(key, self.fresh_text(), rng.choice(firsts) if choice < 0.65 else None)

    def edit(self, rng):
        _, item, name = rng.choice(self.written())
        item[name] = self.fresh_text()

    def delete(self, rng):
        file, item, name = rng.choice(self.written())
        if name == "label":
            item["label"] = None
        else:
            file.comments = [
                one for one in file.comments if item["id"] not in (one["id"], one["parent_id"])
            ] or file.comments

    def texts(self):
        return [item[name] for _, item, name in self.written()]

    def expire_token(self):
        self.token = "another"

    def answer(self, request):
        if request.headers["X-Figma-Token"] != self.token:
            return Reply({"status": 403, "err": "Token expired"}, 403)
        version, area, key, *rest = request.path.split("/")[1:]
        if (version, area) not in {("v1", "files"), ("v2", "folders")} or not rest:
            return Reply({"status": 429, "err": "Rate limit exceeded"}, 429, {"Retry-After": "400000"})
        if (scope := SCOPES.get(rest[0], "folders:read")) in self.lacking:
            return Reply({"error": True, "status": 403, "message": f"Invalid scope(s). This needs {scope}"}, 403)
        if key not in (self.files if area == "files" else self.folders):
            return Reply({"status": 404, "err": "Not found"}, 404)
        match rest[0]:
            case "folders":
                return {"folders": [{"id": inner} for inner in self.folders[key]]}
            case "files":
                return {
                    "files": [{"key": k, "name": file.name} for k, file in self.files.items() if file.folder == key]
                }
            case "meta":
                return {"file": {"name": self.files[key].name}}
            case "comments":
                return {"comments": self.files[key].comments}
        older = [one for one in self.files[key].versions if int(one["id"]) < int(request.data.get("before", 10**9))]
        link = older[2:] and f"{self.link_host or self.url}{request.path}?page_size=2&before={older[1]['id']}"
        return {"versions": older[:2], "pagination": {"next_page": link} if link else {}}
