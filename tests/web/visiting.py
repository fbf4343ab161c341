"""A real server on loopback, and a visitor who reads its pages and fills in its forms."""

import threading
import time
from contextlib import contextmanager
from datetime import date

import httpx
from bs4 import BeautifulSoup

from interfaces.web.serving import listen, server_for
from interfaces.web.visitors import Door
from nightwiki.memory.tokens import issue_token
from nightwiki.model.identity import Identity
from tests.scripted import run_night
from wiki_repo.publishing import publish_wiki

NIGHT = date(2026, 3, 20)


def night(home, records, day=NIGHT):
    run_night(home, records, day)
    publish_wiki(home, day)
    return home


def token_for(home, user, **rights):
    return issue_token(home, Identity(user, **rights))[0]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(home, host="127.0.0.1", user="Noor Aziz", listener=None, **door):
    """It listens on loopback, whichever `host` it takes itself to be on."""
    with listener or listen("127.0.0.1", 0) as listening:
        server = server_for(Door(home, host, user, **door))
        thread = threading.Thread(target=server.run, args=([listening],))
        address = f"http://127.0.0.1:{listening.getsockname()[1]}"
        thread.start()
        try:
            until(lambda: server.started)
            yield address
        finally:
            server.should_exit = True
            thread.join()


class Page:
    def __init__(self, client, response):
        self.client, self.response, self.status = client, response, response.status_code
        self.soup = BeautifulSoup(response.text, "lxml")

    @property
    def text(self):
        return " ".join((self.soup.main or self.soup).get_text().split())

    def texts(self, selector):
        return [" ".join(found.get_text().split()) for found in self.soup.select(selector)]

    def follow(self, words):
        link = next(link for link in self.soup.select("a") if words in link.get_text())
        return self.client.open(self.response.url.join(link["href"]))

    def form(self, label, **typed):
        """The address and the fields that pressing that button sends."""
        button = next(b for b in self.soup.select("button") if label in (b.get("aria-label"), b.get_text()))
        form = button.find_parent("form")
        fields = {each["name"]: each.get("value", each.get_text()) for each in form.select("input, textarea")}
        return form["action"], fields | ({button["name"]: button["value"]} if button.get("name") else {}) | typed

    def press(self, label, **typed):
        return self.client.submit(*self.form(label, **typed))


class Client(httpx.Client):
    def __init__(self, address, **headers):
        super().__init__(base_url=address, follow_redirects=True, headers=headers, verify=False, timeout=60)

    def open(self, path, **options):
        return Page(self, self.get(path, **options))

    def submit(self, path, fields, **options):
        return Page(self, self.post(path, data=fields, **options))
