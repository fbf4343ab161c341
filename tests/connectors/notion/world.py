"""A Notion workspace behind the API of 2025-09-03, with pages of two items."""

import uuid
from datetime import datetime

from tests.connectors.standin import Reply, StandIn

TOKEN = "stand-in-notion-token"
PEOPLE = {"1" * 32: "Ines Roth", "2" * 32: "Omar Diaz"}
INES, OMAR = PEOPLE


def spans(text, href=None, **annotations):
    return [{"type": "text", "plain_text": text, "href": href, "annotations": annotations}]


def error(status, code):
    return Reply({"object": "error", "status": status, "code": code, "message": code}, status)


def dashed(native_id):
    return str(uuid.UUID(native_id))


class World(StandIn):
    # Three searches, the root, the data source with its database and its query, and one to spare.
    QUIET_REQUESTS = 8

    def __init__(self):
        super().__init__()
        self.things, self.children, self.comments = {}, {}, {}
        self.hidden, self.unindexed, self.refused, self.resolved, self.denied = set(), set(), set(), set(), set()
        self.token, self.count, self.query_limit = TOKEN, 0, 10_000
        self.root = self.page(None, "Handbook")
        self.database, [self.tasks] = self.add_database(self.root, "Tasks")
        self.written = {}

    def home(self, make_home, roots=None, more=""):
        roots = [self.root] if roots is None else roots
        return make_home(f'[notion]\nbase_url = "{self.url}"\nroots = {roots}\n{more}', NOTION_TOKEN=TOKEN)

    def stamp(self):
        return self.now.strftime("%Y-%m-%dT%H:%M:00.000Z")

    def new(self, kind, parent, **content):
        self.count += 1
        native_id = f"{self.count:032x}"
        above = f"{self.things[parent]['object']}_id" if parent else "workspace"
        return native_id, {
            "object": kind,
            "id": dashed(native_id),
            "parent": {"type": above, above: dashed(parent) if parent else True},
            "created_time": self.stamp(),
            "last_edited_time": self.stamp(),
            "created_by": {"object": "user", "id": dashed(OMAR)},
            "last_edited_by": {"object": "user", "id": dashed(INES)},
            "in_trash": False,
            **content,
        }

    def add(self, kind, parent, **content):
        native_id, self.things[native_id] = self.new(kind, parent, **content)
        self.children.setdefault(parent, []).append(native_id)
        self.touch(parent)
        return native_id

    def page(self, parent, title, **properties):
        properties = {name: {"id": name, "type": kind, kind: value} for name, (kind, value) in properties.items()}
        return self.add("page", parent, properties={"Name": {"type": "title", "title": spans(title)}} | properties)

    def block(self, parent, text=None, kind="paragraph", **content):
        return self.add("block", parent, type=kind, **{kind: content | ({"rich_text": spans(text)} if text else {})})

    def add_database(self, parent, *titles):
        database = self.add("database", parent, title=spans(titles[0]))
        sources = [self.add("data_source", database, title=spans(title)) for title in titles]
        self.things[database]["data_sources"] = [{"id": dashed(source)} for source in sources]
        return database, sources

    def comment(self, on, text, thread=None):
        native_id, comment = self.new("comment", on, rich_text=spans(text))
        discussion = self.comments[thread]["discussion_id"] if thread else dashed("d" + native_id[1:])
        self.comments[native_id] = comment | {"discussion_id": discussion}
        return native_id

    def parent(self, thing):
        above = thing["parent"][thing["parent"]["type"]]
        return None if above is True else above.replace("-", "")

    def line(self, native_id):
        return [native_id, *self.line(self.parent(self.things[native_id]))] if native_id else []

    def touch(self, native_id):
        if native_id and (thing := self.things[native_id])["object"] in ("page", "block"):
            thing["last_edited_time"] = self.stamp()
            self.touch(self.parent(thing) if thing["object"] == "block" else None)

    def rewrite(self, block, text):
        self.things[block]["paragraph"]["rich_text"] = spans(text)
        self.touch(block)

    def move(self, page, parent):
        self.children[self.parent(self.things[page])].remove(page)
        self.children.setdefault(parent, []).append(page)
        self.things[page]["parent"] = {"type": "page_id", "page_id": dashed(parent)}
        self.touch(page)

    def visible(self, native_id):
        return native_id in self.things and self.hidden.isdisjoint(self.line(native_id))

    def trashed(self, native_id):
        return any(self.things[above]["in_trash"] for above in self.line(native_id))

    def existing(self):
        places = {name: self.parent(self.comments[name]) if name in self.comments else name for name in self.written}
        return [name for name, place in places.items() if not self.trashed(place)]

    def fresh_text(self):
        self.tick()
        self.count += 1
        return f"Remark {self.count}."

    def create(self, rng):
        text, existing = self.fresh_text(), self.existing()
        blocks = [name for name in existing if name in self.things]
        pages = [self.root, *(self.parent(self.things[block]) for block in blocks)]
        threads = [name for name in existing if name in self.comments]
        choice = rng.random()
        if choice < 0.2 and threads:
            thread = rng.choice(threads)
            made = self.comment(self.parent(self.comments[thread]), text, thread)
        elif choice < 0.45:
            made = self.comment(rng.choice(pages + blocks), text)
        else:
            parent = self.tasks if choice < 0.65 else rng.choice(pages)
            made = self.block(self.page(parent, f"Page {self.count}"), text)
        self.written[made] = text

    def edit(self, rng):
        if existing := self.existing():
            name = rng.choice(existing)
            text = self.written[name] = self.fresh_text()
            if name in self.comments:
                self.comments[name] |= {"rich_text": spans(text), "last_edited_time": self.stamp()}
            else:
                self.rewrite(name, text)

    def delete(self, rng):
        self.tick()
        if len(existing := self.existing()) > 1:
            if (name := rng.choice(existing)) in self.comments:
                del self.comments[name], self.written[name]
            else:
                page = self.things[self.parent(self.things[name])]
                page["in_trash"] = True
                self.touch(self.parent(page))

    def texts(self):
        return [self.written[name] for name in self.existing()]

    def expire_token(self):
        self.token = "another"

    def throttled(self):
        return Reply(error(429, "rate_limited").body, 429, {"Retry-After": "1"})

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return error(401, "unauthorized")
        if request.headers["Notion-Version"] != "2025-09-03":
            return error(400, "validation_error")
        area, *rest = request.path.replace("-", "").split("/")[2:]
        if rest == ["me"]:
            return {"object": "user", "id": dashed("b" * 32), "type": "bot", "name": "nightwiki"}
        if area in self.denied:
            return error(403, "restricted_resource")
        if area == "search":
            return self.search(request.data)
        if area == "users":
            return self.user(rest[0]) if rest else listed([self.user(user) for user in PEOPLE], request.data)
        if area == "comments":
            return self.comments.get(rest[0], error(404, "object_not_found")) if rest else self.open_on(request.data)
        if not self.visible(rest[0]):
            return error(404, "object_not_found")
        return self.about(area, rest[0], rest[1:], request.data)

    def about(self, area, native_id, rest, data):
        thing = self.things[native_id]
        if rest == ["children"]:
            if native_id in self.refused:
                return error(400, "validation_error")
            inside = [child for child in self.children.get(native_id, []) if not self.things[child]["in_trash"]]
            return listed([self.as_block(child) for child in inside], data)
        if rest == ["query"]:
            return self.query(native_id, data)
        if rest:
            item = thing["properties"][rest[1]]
            return listed([{"type": item["type"], item["type"]: part} for part in item[item["type"]]], data)
        return self.shown(native_id) if area == f"{thing['object']}s" else error(400, "validation_error")

    def shown(self, native_id):
        thing = self.things[native_id]
        cut = {
            name: item | {"relation": item["relation"][:25], "has_more": len(item["relation"]) > 25}
            for name, item in thing.get("properties", {}).items()
            if item["type"] == "relation"
        }
        return thing | {"properties": thing.get("properties", {}) | cut}

    def as_block(self, native_id):
        thing = self.things[native_id]
        if thing["object"] != "block":
            title, kind = thing.get("title") or thing["properties"]["Name"]["title"], f"child_{thing['object']}"
            thing = {"object": "block", "id": thing["id"], "type": kind, kind: {"title": title[0]["plain_text"]}}
        return thing | {"has_children": bool(self.children.get(native_id)) or native_id in self.refused}

    def user(self, native_id):
        email = f"{PEOPLE[native_id].split()[0].lower()}@example.com"
        return {"id": dashed(native_id), "type": "person", "name": PEOPLE[native_id], "person": {"email": email}}

    def search(self, data):
        found = [
            self.shown(name)
            for name, thing in self.things.items()
            if thing["object"] == data["filter"]["value"] and self.visible(name) and name not in self.unindexed
            if (thing["in_trash"] if data["filter"].get("in_trash") else not self.trashed(name))
        ]
        return listed(sorted(found, key=lambda thing: thing["last_edited_time"], reverse=True), data)

    def query(self, source, data):
        rows = [self.shown(row) for row in self.children.get(source, []) if self.visible(row) and not self.trashed(row)]
        for condition in data["filter"].get("and", [data["filter"]]) if "filter" in data else []:
            name = condition["timestamp"]
            start = datetime.fromisoformat(condition[name]["on_or_after"])
            rows = [row for row in rows if datetime.fromisoformat(row[name]) >= start]
        reply = listed(rows[: self.query_limit], data)
        if len(rows) > self.query_limit and not reply["has_more"]:
            reply["request_status"] = {"type": "incomplete", "incomplete_reason": "query_result_limit_reached"}
        return reply

    def open_on(self, data):
        block = data["block_id"].replace("-", "")
        if not self.visible(block):
            return error(404, "object_not_found")
        comments = self.comments.items()
        return listed([one for name, one in comments if self.parent(one) == block and name not in self.resolved], data)


def listed(results, data):
    start = int(data.get("start_cursor", 0))
    more = start + 2 < len(results)
    return {"results": results[start : start + 2], "has_more": more, "next_cursor": str(start + 2) if more else None}
