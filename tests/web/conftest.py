from contextlib import ExitStack

import pytest

from tests.rulings.kiln import RECORDS
from tests.web.visiting import Client, night, running


@pytest.fixture
def kiln(home):
    return night(home, RECORDS)


@pytest.fixture
def serve():
    """`serve(home)` gives a client of a new server."""
    with ExitStack() as stack:
        yield lambda home, **door: stack.enter_context(Client(stack.enter_context(running(home, **door))))


@pytest.fixture
def client(kiln, serve):
    return serve(kiln)
