"""A Slack workspace behind the Web API, with pages of two items."""

import json
import re
from datetime import timedelta

from tests.connectors.standin import Reply, StandIn

TOKEN = "stand-in-token"
WORKSPACE = "https://acme.slack.example"
BOT_USER, BOT_ID = "UBOT", "BBOT"
SCOPES = {
    "conversations.list": "channels:read",
    "conversations.info": "channels:read",
    "conversations.history": "channels:history",
    "conversations.replies": "channels:history",
    "conversations.join": "channels:join",
    "users.list": "users:read",
    "users.info": "users:read",
    "usergroups.list": "usergroups:read",
    "reactions.get": "reactions:read",
}
"""A method is answered by the function of its name, with `_` for the dot."""


class ApiError(Exception):
    def __init__(self, code, **more):
        self.body = {"ok": False, "error": code, **more}


def stamp(moment):
    return f"{int(moment.timestamp())}.{moment.microsecond:06d}"


class World(StandIn):
    QUIET_REQUESTS = 12

    def __init__(self):
        super().__init__()
        self.page, self.team, self.is_bot, self.token_error, self.retention = 2, "TACME", True, None, None
        self.scopes = {*SCOPES.values(), "groups:read", "groups:history"}
        self.users = {
            "UANA": {"id": "UANA", "name": "ana", "profile": {"real_name": "Ana Silva", "email": "ana@example.com"}},
            "UBO": {"id": "UBO", "name": "bo", "profile": {"real_name": "Bo Chen"}},
            BOT_USER: {"id": BOT_USER, "name": "nightwiki", "is_bot": True, "profile": {}},
        }
        self.outsiders, self.channels, self.messages, self.serial = {}, {}, {}, 0
        self.add_channel("C1", "plans")
        self.add_channel("C2", "plans-eu")

    def home(self, make_home, config='channels = ["#plans*"]'):
        return make_home(f'[slack]\nbase_url = "{self.url}/api/"\n{config}\n', SLACK_BOT_TOKEN=TOKEN)

    # What people do.

    def add_channel(self, channel, name, **flags):
        self.channels[channel] = {"id": channel, "name": name, "is_member": True, "is_private": False} | flags
        self.messages[channel] = {}
        self.say("<@UANA> has joined the channel", channel, subtype="channel_join")

    def say(self, text, channel="C1", thread=None, user="UANA", **more):
        ts = stamp(self.tick(minutes=7, microseconds=100))
        message = {"type": "message", "ts": ts, "user": user, "text": text, **more}
        if thread:
            message |= {"thread_ts": thread, "parent_user_id": self.messages[channel][thread]["user"]}
        self.messages[channel][ts] = {name: value for name, value in message.items() if value is not None}
        return ts

    def change(self, ts, text, channel="C1"):
        edited = {"user": "UANA", "ts": f"{int(self.tick().timestamp())}.000000"}
        self.messages[channel][ts] |= {"text": text, "edited": edited}

    def remove(self, ts, channel="C1"):
        self.tick()
        messages = self.messages[channel]
        thread = messages.pop(ts).get("thread_ts")
        if self.replies(channel, ts):
            messages[ts] = tombstone(ts)
        elif thread and messages[thread].get("subtype") == "tombstone" and not self.replies(channel, thread):
            del messages[thread]

    def expire_token(self):
        self.token_error = "token_expired"

    def spoken(self):
        silent = ("channel_join", "tombstone")
        return [(c, m) for c, held in self.messages.items() for m in held.values() if m.get("subtype") not in silent]

    def texts(self):
        return [message["text"] for _, message in self.spoken()]

    def fresh_text(self):
        self.serial += 1
        return f"note {self.serial}."

    def create(self, rng):
        parents = [(channel, message["ts"]) for channel, message in self.spoken() if "thread_ts" not in message]
        if parents and rng.random() < 0.55:
            self.say(self.fresh_text(), *rng.choice(parents), subtype=rng.choice([None, None, "thread_broadcast"]))
        else:
            self.say(self.fresh_text(), rng.choice(list(self.channels)), user=rng.choice(["UANA", "UBO"]))

    def edit(self, rng):
        if self.spoken():
            channel, message = rng.choice(self.spoken())
            self.change(message["ts"], self.fresh_text(), channel)

    def delete(self, rng):
        if len(self.spoken()) > 1:
            channel, message = rng.choice(self.spoken())
            self.remove(message["ts"], channel)

    def calls(self, method):
        return [request.data for request in self.requests if request.path == f"/api/{method}"]

    def export(self, folder):
        """The same workspace as an export, with every message in one day's file."""
        folder.mkdir()
        (folder / "channels.json").write_text(json.dumps(list(self.channels.values())))
        (folder / "users.json").write_text(json.dumps(list(self.users.values())))
        for name, channel in self.channels.items():
            (folder / channel["name"]).mkdir()
            (folder / channel["name"] / "2026-03-02.json").write_text(json.dumps(self.shown(name, {})))
        return folder

    # What Slack does.

    def throttled(self):
        return Reply({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "1"})

    def answer(self, request):
        method = request.path.removeprefix("/api/")
        try:
            if self.token_error or request.headers.get("Authorization") != f"Bearer {TOKEN}":
                raise ApiError(self.token_error or "invalid_auth")
            if method != "auth.test" and method not in SCOPES:
                raise ApiError("unknown_method")
            self.require(SCOPES.get(method))
            body = {"ok": True, **getattr(self, method.replace(".", "_"))(request.data)}
        except ApiError as refusal:
            body = refusal.body
        return Reply(body, headers={"x-oauth-scopes": ",".join(sorted(self.scopes))})

    def require(self, scope):
        if scope and scope not in self.scopes:
            raise ApiError("missing_scope", needed=scope)

    def auth_test(self, data):
        who = {"user_id": BOT_USER, "bot_id": BOT_ID} if self.is_bot else {"user_id": "UANA"}
        return {"url": f"{WORKSPACE}/", "team": "Acme", "team_id": self.team, **who}

    def users_list(self, data):
        return self.paged("members", list(self.users.values()), data)

    def users_info(self, data):
        if user := (self.users | self.outsiders).get(data["user"]):
            return {"user": user}
        raise ApiError("user_not_found")

    def usergroups_list(self, data):
        return {"usergroups": [{"id": "SOPS", "name": "Operations", "handle": "ops"}]}

    def conversations_list(self, data):
        private = "private_channel" in data.get("types", "")
        self.require("groups:read" if private else None)
        visible = [c for c in self.channels.values() if not c["is_private"] or (private and c["is_member"])]
        return {"response_metadata": {"next_cursor": ""}} | self.paged("channels", visible, data)

    def conversations_info(self, data):
        channel = self.channels.get(data["channel"])
        if not channel or (channel["is_private"] and not channel["is_member"]):
            raise ApiError("channel_not_found")
        self.require("groups:read" if channel["is_private"] else None)
        return {"channel": channel}

    def conversations_join(self, data):
        channel = self.conversations_info(data)["channel"]
        if channel.get("is_archived"):
            raise ApiError("is_archived")
        channel["is_member"] = True
        return {"channel": channel}

    def conversations_history(self, data):
        oldest, latest = (bound(data, name) for name in ("oldest", "latest"))
        edges = () if data.get("inclusive") == "1" else (oldest, latest)
        found = [
            message
            for message in self.readable(data)
            if message.get("thread_ts", message["ts"]) == message["ts"] or message.get("subtype") == "thread_broadcast"
            if (oldest or "0") <= message["ts"] <= (latest or "9") and message["ts"] not in edges
        ]
        page = self.paged("messages", found if oldest and not latest else found[::-1], data)
        page["messages"].sort(key=lambda message: message["ts"], reverse=True)
        return page

    def conversations_replies(self, data):
        thread = [m for m in self.readable(data) if data["ts"] in (m["ts"], m.get("thread_ts"))]
        if not thread or thread[0]["ts"] != data["ts"]:
            raise ApiError("thread_not_found")
        page = self.paged("messages", thread[1:], data)
        return page | {"messages": [thread[0], *page["messages"]]}

    def reactions_get(self, data):
        return {"message": self.messages[data["channel"]][data["timestamp"]]}

    def readable(self, data):
        if not self.conversations_info(data)["channel"]["is_member"] and self.is_bot:
            raise ApiError("not_in_channel")
        return [with_few_reactors(message) for message in self.shown(data["channel"], data)]

    def replies(self, channel, ts):
        return [m["ts"] for m in self.messages[channel].values() if m.get("thread_ts") == ts and self.kept(m["ts"])]

    def kept(self, ts):
        return not self.retention or ts >= stamp(self.now - timedelta(days=self.retention))

    def shown(self, channel, data):
        shown = []
        for ts, stored in sorted(self.messages[channel].items()):
            message = dict(stored) if self.kept(ts) else tombstone(ts)
            if replies := self.replies(channel, ts):
                message |= {"thread_ts": ts, "reply_count": len(replies), "latest_reply": replies[-1]}
            if data and data.get("include_all_metadata") != "1":
                message.pop("metadata", None)
            shown += [message] if replies or self.kept(ts) else []
        return shown

    def paged(self, key, items, data):
        names = [item.get("ts") or item["id"] for item in items]
        if data.get("cursor") and data["cursor"] not in names:
            raise ApiError("invalid_cursor")
        start = names.index(data["cursor"]) if data.get("cursor") else 0
        end = start + min(self.page, int(data.get("limit", 100)))
        more = {"has_more": True, "response_metadata": {"next_cursor": names[end]}} if end < len(items) else {}
        return {key: items[start:end], **more}


def tombstone(ts):
    return {"ts": ts, "subtype": "tombstone", "hidden": True, "user": "USLACKBOT", "text": "This message was deleted."}


def with_few_reactors(message):
    cut = [reaction | {"users": reaction["users"][:2]} for reaction in message.get("reactions", ())]
    return message | {"reactions": cut} if cut else message


def bound(data, name):
    if name in data and not re.fullmatch(r"\d{10}\.\d{6}", data[name]):
        raise ApiError(f"invalid_ts_{name}")
    return data.get(name)
