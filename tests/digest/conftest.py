import pytest

from tests.digest.mornings import begin


@pytest.fixture
def team(make_home):
    """`team(toml)` is a home past its first digest."""
    return lambda config="[digest]\nagenda = false": begin(make_home(config))
