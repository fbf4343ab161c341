import pytest

from tests.connectors.slack.delivery.world import PostingWorld
from tests.digest.mornings import begin, night, said


@pytest.fixture
def world():
    with PostingWorld() as world:
        yield world


@pytest.fixture
def with_news(world, make_home):
    """`with_news(digest, more)` is a home whose digest is due: two conflicts about Kiln, and a decision about Loom."""

    def make(*config):
        home = begin(world.configured(make_home, *config))
        news = ("Kiln / launch is now 17 April 2026", "Kiln / fee is 3%", "Loom / thread is now silk")
        night(home, 4, *(said(f"m{n}", text, 3, n) for n, text in enumerate(news)))
        return home

    return make
