import pytest

from nightwiki import Memory


@pytest.fixture
def ada(home):
    return Memory(home, user="Ada", agent="clerk")


@pytest.fixture
def ben(home):
    return Memory(home, user="Ben", agent="clerk")


@pytest.fixture
def lead(home):
    return Memory(home, user="Lena", may_share=True)
