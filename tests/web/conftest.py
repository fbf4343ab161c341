from contextlib import ExitStack

import pytest

from interfaces.web import clerk
from tests.rulings.kiln import RECORDS
from tests.web.visiting import Client, night, running


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """So that a busy machine is not taken for a running night. `patience(seconds)` is for tests that have one."""
    monkeypatch.setattr(clerk, "WORK_SECONDS", 50)
    monkeypatch.setattr(clerk, "LEASE_SECONDS", 50)
    return lambda seconds: monkeypatch.setattr(clerk, "LEASE_SECONDS", seconds)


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
