"""A stand-in for Drive, Docs, Sheets and Google's token service, with pages of two items."""

import json
import re
from functools import cache
from itertools import count

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from connectors.drive.item import DOC, FOLDER, SHEET, SHORTCUT, XLSX
from tests.connectors.drive.made import deck, saved, workbook
from tests.connectors.standin import Reply, StandIn

ACCOUNT = "wiki@project.example.com"
TOKEN = "token-of-the-stand-in"


@cache
def private_key():
    return (
        rsa.generate_private_key(65537, 1024)
        .private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        .decode()
    )


def refusal(status, reason):
    return Reply({"error": {"code": status, "message": "No.", "errors": [{"reason": reason}]}}, status)


def masked(value, fields):
    """Only the named fields, page tokens included."""
    if isinstance(value, list):
        return [masked(item, fields) for item in value]
    kept, depth, start = {}, 0, 0
    for place, character in enumerate(f"{fields},"):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == "," and not depth:
            name, _, inner = fields[start:place].partition("(")
            if name in value:
                kept[name] = masked(value[name], inner[:-1]) if inner else value[name]
            start = place + 1
    return kept


def paged(name, items, data):
    start = int(data.get("pageToken", 0))
    return {name: items[start : start + 2]} | ({"nextPageToken": str(start + 2)} if start + 2 < len(items) else {})


def paragraph(text, **more):
    return {"paragraph": {"elements": [{"textRun": {"content": f"{text}\n"}}], **more}}


class World(StandIn):
    """A file's `content` is text for an upload, and for Google's own types a dict by tab, sheet or slide."""

    # The token, two roots and a drive's name, and listings of a dozen files at two to a page.
    QUIET_REQUESTS = 12

    def __init__(self):
        super().__init__()
        self.files, self.comments, self.numbers = {}, {}, count(1)
        self.hidden, self.off, self.member, self.expired = set(), set(), True, False
        self.team = self.add("Team", FOLDER, None, sharedWithMe=True)
        self.specs = self.add("Specs", FOLDER, self.team)
        self.drive = self.add("Drive", FOLDER, None, id="drive", driveId="drive")

    def stamp(self):
        return self.tick().strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def add(self, name, mime_type, parent, content=None, **more):
        now, file_id = self.stamp(), more.get("id", f"f{next(self.numbers)}")
        self.files[file_id] = {
            "id": file_id, "name": name, "mimeType": mime_type, "content": content, "version": "1", "trashed": False,
            "createdTime": now, "modifiedTime": now, "lastModifyingUser": {"displayName": "Ana"},
            "webViewLink": f"https://docs.example.com/d/{file_id}/edit?usp=drivesdk&ouid=1",
        } | more  # fmt: skip
        if parent:
            self.move(file_id, parent)
        self.comments[file_id] = []
        return file_id

    def doc(self, text, parent=None, **more):
        return self.add("Plan", DOC, parent or self.team, {"Tab 1": text}, **more)

    def shortcut(self, target, parent):
        details = {"targetId": target, "targetMimeType": self.files[target]["mimeType"]}
        if key := self.files[target].get("resourceKey"):
            details["targetResourceKey"] = key
        return self.add("Shortcut", SHORTCUT, parent, shortcutDetails=details)

    def move(self, file_id, parent):
        self.files[file_id].pop("driveId", None)
        self.files[file_id] |= {"parents": [parent]} | masked(self.files[parent], "driveId")

    def write(self, file_id, text):
        file = self.files[file_id]
        file |= {"content": {"One": text} if isinstance(file["content"], dict) else text, "modifiedTime": self.stamp()}

    def comment(self, file_id, text, on=None, **more):
        """Neither the file's time nor its version moves."""
        now = self.stamp()
        remark = {"id": f"c{next(self.numbers)}", "content": text, "createdTime": now, "modifiedTime": now}
        remark |= {"author": {"displayName": "Bo"}, "replies": []} | more
        (on["replies"] if on else self.comments[file_id]).append(remark)
        (on or remark)["modifiedTime"] = now
        return remark

    def home(self, make_home, folders=None, more=""):
        folders = json.dumps([self.team, self.drive] if folders is None else folders)
        config = f'[drive]\nbase_url = "{self.url}"\nfolders = {folders}\n{more}'
        home = make_home(config, GOOGLE_APPLICATION_CREDENTIALS="key.json")
        key = {"client_email": ACCOUNT, "private_key": private_key(), "token_uri": f"{self.url}/token"}
        (home.path / "key.json").write_text(json.dumps(key))
        return home

    def documents(self):
        return [file for file in self.files.values() if file["content"] is not None and not file["trashed"]]

    def remarks(self):
        """Each comment and reply, with the comment that starts its thread and the list that holds it."""
        for file in self.documents():
            for comment in self.comments[file["id"]]:
                yield comment, comment, self.comments[file["id"]]
                yield from ((reply, comment, comment["replies"]) for reply in comment["replies"])

    def words(self):
        return f"words {next(self.numbers)} here"

    def create(self, rng):
        if self.documents() and rng.random() < 0.5:
            file_id = rng.choice(self.documents())["id"]
            self.comment(file_id, self.words(), rng.choice([None, *self.comments[file_id]]))
        else:
            kind, text = rng.choice([DOC, DOC, SHEET, "text/markdown"]), self.words()
            parent = rng.choice([self.team, self.specs, self.drive])
            self.add("Notes", kind, parent, text if kind == "text/markdown" else {"One": text})

    def edit(self, rng):
        if (remarks := list(self.remarks())) and rng.random() < 0.4:
            remark, thread, _ = rng.choice(remarks)
            remark["content"] = self.words()
            remark["modifiedTime"] = thread["modifiedTime"] = self.stamp()
        elif self.documents():
            file_id = rng.choice(self.documents())["id"]
            if rng.random() < 0.3:
                self.move(file_id, self.specs)
            else:
                self.write(file_id, self.words())

    def delete(self, rng):
        spare = [a for a in self.documents() if sum(a["parents"] == b["parents"] for b in self.documents()) > 1]
        if (remarks := list(self.remarks())) and rng.random() < 0.5:
            remark, _, holder = rng.choice(remarks)
            holder.remove(remark)
        elif spare and rng.random() < 0.5:
            rng.choice(spare)["trashed"] = True
        elif spare:
            del self.files[rng.choice(spare)["id"]]

    def texts(self):
        contents = [file["content"] for file in self.documents()]
        pages = [text for content in contents for text in ([content] if isinstance(content, str) else content.values())]
        return [*pages, *(remark["content"] for remark, _, _ in self.remarks())]

    def expire_token(self):
        self.expired = True

    def throttled(self):
        return refusal(403, "userRateLimitExceeded")

    def answer(self, request):
        if request.path == "/token":
            return (
                Reply({"error": "invalid_grant"}, 400) if self.expired else {"access_token": TOKEN, "expires_in": 3600}
            )
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return refusal(401, "authError")
        api, _, collection, file_id, action = (*request.path.split("/")[1:], "", "")[:5]
        if api in self.off:
            return refusal(403, "accessNotConfigured")
        data = request.data
        if collection == "drives":
            drives = [{"id": self.drive, "name": "Company"}] if self.member else []
            reply = drives[0] if file_id else paged("drives", drives, data)
        elif not file_id:
            reply = self.search(data)
        elif not (file := self.files.get(file_id)) or not self.reaches(file, request, api, action):
            reply = refusal(404, "notFound")
        else:
            reply = self.about(file, data, action or api)
        return masked(reply, data["fields"]) if isinstance(reply, dict) and "fields" in data else reply

    def reaches(self, file, request, api, action):
        key = f"{file['id']}/{file.get('resourceKey')}"
        if "resourceKey" in file and key not in request.headers.get("X-Goog-Drive-Resource-Keys", ""):
            return False
        needs_flag = "driveId" in file and api == "drive" and not action
        return file["id"] not in self.hidden and (not needs_flag or request.data.get("supportsAllDrives") == "true")

    def search(self, data):
        if data.get("corpora") == "drive" and not self.member:
            return refusal(403, "teamDriveMembershipRequired")
        parents = set(re.findall(r"'([\w-]+)' in parents", data["q"])) - self.hidden
        all_drives = data.get("supportsAllDrives") == data.get("includeItemsFromAllDrives") == "true"
        files = [
            file
            for file in self.files.values()
            if (file.get("sharedWithMe") if "sharedWithMe" in data["q"] else parents & {*file.get("parents", ())})
            and file["id"] not in self.hidden
            and ("driveId" not in file or (all_drives and "corpora" in data))
        ]
        return paged("files", files, data)

    def about(self, file, data, what):
        content = file["content"]
        if what == "comments":
            return paged("comments", self.comments[file["id"]], data) if "fields" in data else refusal(400, "required")
        if what == "docs":
            tabs = [
                {
                    "tabProperties": {"tabId": f"t.{n}", "title": title},
                    "documentTab": {"body": {"content": [paragraph(text)]}},
                }
                for n, (title, text) in enumerate(content.items())
            ]
            return {"tabs": tabs} if data.get("includeTabsContent") == "true" else tabs[0]["documentTab"]
        if what == "sheets":
            return {"sheets": [{"properties": {"sheetId": n, "title": title}} for n, title in enumerate(content)]}
        if what == "export":
            return self.export(file, data["mimeType"])
        if data.get("alt") == "media":
            return refusal(403, "fileNotDownloadable") if isinstance(content, dict) else Reply(content.encode())
        return file

    def export(self, file, mime_type):
        content = file["content"]
        if mime_type == "text/plain":
            return Reply("\r\n".join(content.values()).encode("utf-8-sig"))
        if "refuses" in file:
            return refusal(403, file["refuses"])
        if mime_type == XLSX:
            return Reply(saved(workbook({name: [[text]] for name, text in content.items()})))
        return Reply(saved(deck(content)))
