import pytest

from connectors.drive.source import open_source
from connectors.syncing import sync
from nightwiki.ledger.versions import all_latest
from tests.connectors.drive.world import World
from tests.connectors.standin import NO_WAITING


@pytest.fixture
def world():
    with World() as world:
        yield world


class Nights:
    """One home that reads the stand-in."""

    def __init__(self, world, home):
        self.world, self.home = world, home

    def pull(self, days=1, retry=NO_WAITING, **options):
        """The live records afterwards, by id."""
        self.world.requests.clear()
        self.report = sync(self.home, open_source(self.home, retry), now=self.world.tick(days=days), **options)
        return self.records()

    def records(self, deleted=False):
        with self.home.ledger.read() as connection:
            return {record.id: record for record in all_latest(connection) if record.deleted == deleted}

    def asked(self, ending):
        return sum(request.path.endswith(ending) for request in self.world.requests)


@pytest.fixture
def nights_of(world, make_home):
    return lambda *settings: Nights(world, world.home(make_home, *settings))


@pytest.fixture
def nights(nights_of):
    return nights_of()
