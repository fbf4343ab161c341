"""The base of the stand-in services: a real HTTP server on loopback, with a request log and injectable faults."""

import json
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from connectors.retrying import RetryPolicy

NO_WAITING = RetryPolicy(timeout=20, sleep=lambda seconds: None)
DROP = "drop"
"""A fault: close the connection without a reply."""


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, list[str]]
    headers: Message
    body: bytes

    @property
    def data(self):
        """The query string and the JSON or form body, with the last value of each name."""
        if "json" in self.headers.get("Content-Type", ""):
            sent = json.loads(self.body or b"{}")
        else:
            sent = {name: values[-1] for name, values in parse_qs(self.body.decode()).items()}
        return {name: values[-1] for name, values in self.query.items()} | sent


@dataclass
class Reply:
    body: object = None
    """Bytes as they are, anything else as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class StandIn:
    """Subclasses write `answer(request)`, which returns a `Reply`, `DROP` or a JSON value."""

    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)
        self.requests = []
        self.fault = lambda request: None
        """Asked before each answer. It returns None, a `Reply` or `DROP`."""

    def tick(self, **amount):
        self.now += timedelta(**(amount or {"minutes": 7}))
        return self.now

    def answer(self, request):
        raise NotImplementedError

    def throttled(self):
        return Reply({"message": "rate limited"}, 429, {"Retry-After": "1"})

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def _handler(service):
    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            request = Request(self.command, address.path, parse_qs(address.query), self.headers, body)
            service.requests.append(request)
            reply = service.fault(request) or service.answer(request)
            if reply == DROP:
                return
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in ({"Content-Type": "application/json; charset=utf-8"} | reply.headers).items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = serve  # noqa: N815

        def log_message(self, *words):
            pass

    return Handler
