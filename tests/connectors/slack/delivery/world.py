"""The stand-in workspace, which also takes posts, and refuses what Slack would."""

import json
import re

from tests.connectors.slack.world import BOT_ID, BOT_USER, TOKEN, ApiError, World
from tests.connectors.standin import DROP, Reply

WRITING = {"chat.postMessage": "chat:write", "chat.delete": "chat:write", "conversations.open": "im:write"}
SAFE_TOTAL = 11_000


class PostingWorld(World):
    def __init__(self):
        super().__init__()
        self.page = 100
        self.scopes |= set(WRITING.values())
        self.add_channel("C3", "digest")
        self.users["USAM"] = {"id": "USAM", "name": "sam", "profile": {"real_name": "Sam Ito"}}
        self.keeps_metadata, self.read_only = True, set()
        self.lose_reply = lambda: False
        """Asked after each post has been taken."""

    def configured(self, make_home, digest='channel = "#digest"', more=""):
        config = f'[slack]\nbase_url = "{self.url}/api/"\n[digest]\nagenda = false\n{digest}\n{more}'
        return make_home(config, SLACK_BOT_TOKEN=TOKEN)

    def posts(self, channel="C3"):
        return [message for message in self.messages.get(channel, {}).values() if message.get("bot_id") == BOT_ID]

    def answer(self, request):
        method = request.path.removeprefix("/api/")
        if method not in WRITING or self.token_error or request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return super().answer(request)
        try:
            self.require(WRITING[method])
            body = {"ok": True, **getattr(self, method.replace(".", "_").lower())(request.data)}
        except ApiError as refusal:
            return Reply(refusal.body)
        return DROP if method == "chat.postMessage" and self.lose_reply() else Reply(body)

    def conversations_open(self, data):
        channel = f"D{data['users']}"
        self.channels[channel] = {"id": channel, "is_im": True, "is_private": True, "is_member": True}
        self.messages.setdefault(channel, {})
        return {"channel": {"id": channel}}

    def conversations_list(self, data):
        listed = super().conversations_list(data)
        return listed | {"channels": [channel for channel in listed["channels"] if not channel.get("is_im")]}

    def chat_postmessage(self, data):
        channel, thread = data["channel"], data.get("thread_ts")
        self.readable(data)
        if channel in self.read_only:
            raise ApiError("restricted_action")
        if thread and thread not in self.messages[channel]:
            raise ApiError("thread_not_found")
        check_blocks(data["blocks"])
        metadata = data.get("metadata") if self.keeps_metadata else None
        more = {"bot_id": BOT_ID, "blocks": data["blocks"], "metadata": metadata}
        return {"channel": channel, "ts": self.say(data["text"], channel, thread, BOT_USER, **more)}

    def chat_delete(self, data):
        message = self.messages[data["channel"]].get(data["ts"])
        if message is None or message.get("bot_id") != BOT_ID:
            raise ApiError("cant_delete_message" if message else "message_not_found")
        self.remove(data["ts"], data["channel"])
        return {}


def block_texts(blocks):
    return [text["text"] for block in blocks for text in block.get("elements") or [block["text"]]]


def text_of(message):
    return "\n".join(block_texts(message["blocks"]))


def check_blocks(blocks):
    names = [block["block_id"] for block in blocks]
    if (
        not 0 < len(blocks) <= 50
        or len(set(names)) < len(names)
        or not all(re.fullmatch(r".{1,255}", n) for n in names)
    ):
        raise ApiError("invalid_blocks")
    for block in blocks:
        most = 150 if block["type"] == "header" else 3000
        if not all(0 < len(text.encode("utf-16-le")) // 2 <= most for text in block_texts([block])):
            raise ApiError("invalid_blocks")
    if len(json.dumps(blocks, ensure_ascii=False)) > SAFE_TOTAL:
        raise ApiError("msg_blocks_too_long")
