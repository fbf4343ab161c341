import pytest

from tests.connectors.slack.delivery.world import PostingWorld
from tests.connectors.slack.feedback.team import Team


@pytest.fixture
def world():
    with PostingWorld() as world:
        yield world


@pytest.fixture
def team(world, make_home):
    return Team(world, world.configured(make_home))
