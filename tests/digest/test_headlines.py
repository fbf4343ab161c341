"""The model reader says what is news, and words it."""

import pytest

from nightwiki.reading.choosing import open_reader
from tests.digest.mornings import march, morning, said, words
from tests.reading.remote.server import ModelServer
from tests.scripted import run_night


@pytest.mark.parametrize(
    ("text", "headline", "leads"),
    [
        ("Kiln / racks is 12", "The kiln has 12 racks from now on.", ["The kiln has 12 racks from now on"]),
        ("Kiln / racks is 12", "The kiln has 21 racks", ["Kiln: racks: 12"]),
        ("Kiln / racks is 12", "Sign in at http://127.0.0.1/x", ["Kiln: racks: 12"]),
        ("Kiln / racks is now 12", None, []),
    ],
)
def test_a_first_answer_leads_only_with_a_headline_that_the_passage_bears_out(make_home, text, headline, leads):
    def with_headline(step, prompt, reply):
        for passage in reply.get("passages", ()):
            for claim in passage["claims"]:
                claim["headline"] = headline
        return reply

    with ModelServer() as server:
        home = make_home(server.config())
        run_night(home, [said("old", "Loom / speed is 4", 2)], march(3), open_reader(home, march(3)))
        morning(home)
        server.tamper = with_headline
        run_night(home, [said("new", text, 3)], march(4), open_reader(home, march(4)))
    assert [line.partition(" (")[0] for line in words(morning(home).top)] == leads
