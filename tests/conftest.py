import ipaddress
import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from nightwiki.home import Home
from nightwiki.reading.embedding import embedder
from tests.postgres import Server, find_binaries

SHARED = Path(__file__).resolve().parents[2] / "shared"
ON_BOTH_DATABASES = (
    "tests/ledger/",
    "tests/updating/test_resolution.py",
    "tests/rulings/test_forgetting.py::test_corrections_lose_their_quotes",
)
"""These, and tests marked `both_databases`, run on PostgreSQL too. With ALL_ON_POSTGRES=1, every test does."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in {"localhost", "", None}


def _refuse(host):
    if not _is_loopback(host.decode() if isinstance(host, bytes) else host):
        raise ConnectionRefusedError(f"tests may only connect to loopback, not {host}")


def pytest_sessionstart(session):
    """The one download, made before the guard is in place."""
    if not hasattr(session.config, "workerinput"):
        embedder().embed(["ready"])


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """SDKs default to the real services' hosts."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def guarded_connect(self, address):
        if isinstance(address, tuple):
            _refuse(address[0])
        return connect(self, address)

    def guarded_look_up(host, *rest, **options):
        _refuse(host)
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_TOKEN", "_API_KEY")) or name.startswith(("NIGHTWIKI_", "GOOGLE_")):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder of real samples and scenarios, ../shared, is absent")
    return SHARED


def pytest_configure(config):
    config.addinivalue_line("markers", "both_databases: its homes are on SQLite, and then on PostgreSQL")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if "database" in metafunc.fixturenames:
        if test.nodeid.startswith(ON_BOTH_DATABASES) or test.get_closest_marker("both_databases"):
            metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)
        elif os.environ.get("ALL_ON_POSTGRES") == "1":
            metafunc.parametrize("database", ["postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    if not find_binaries():
        stop = pytest.fail if os.environ.get("REQUIRE_POSTGRES") == "1" else pytest.skip
        stop("PostgreSQL's initdb is neither on the PATH nor under /usr/lib/postgresql")
    with Server() as server:
        yield server


@pytest.fixture
def new_url(postgres):
    """`new_url()` makes a database with an empty ledger, and `new_url(bare=True)` one with nothing."""
    yield postgres.create
    postgres.drop_all()


@pytest.fixture
def database(request):
    """Gives what a new home's `.env` must hold for its ledger."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return dict
    create = request.getfixturevalue("new_url")
    return lambda: {"NIGHTWIKI_DATABASE_URL": create()}


@pytest.fixture
def make_home(tmp_path, database):
    """`make_home(toml, TOKEN="...")` opens a fresh home with that configuration and `.env`."""
    made = []

    def make(config="", **secrets):
        path = tmp_path / f"home{len(made)}"
        path.mkdir()
        secrets = database() | secrets
        (path / "nightwiki.toml").write_text(config, encoding="utf-8")
        (path / ".env").write_text("".join(f"{name}={value}\n" for name, value in secrets.items()), encoding="utf-8")
        made.append(Home.open(path))
        return made[-1]

    return make


@pytest.fixture
def home(make_home):
    return make_home()
