import pytest

from tests.connectors.slack.world import World


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def home(world, make_home):
    return world.home(make_home)
