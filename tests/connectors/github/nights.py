"""Running the source against the stand-in, and looking at what it stored."""

import sqlalchemy as sa

from connectors.github.source import open_source
from connectors.syncing import sync
from nightwiki.home import Home
from nightwiki.ledger.schema import versions
from nightwiki.ledger.versions import all_latest
from tests.connectors.standin import NO_WAITING


def night(world, home, retry=NO_WAITING, days=1, **options):
    now = world.tick(days=days)
    world.requests.clear()
    return sync(home, open_source(home, retry), now=now, **options)


def sweep(world, home):
    return night(world, home, days=8)


def stored(home):
    with home.ledger.read() as connection:
        return {record.id: record for record in all_latest(connection) if not record.deleted}


def texts(home):
    return sorted(record.text for record in stored(home).values())


def history(home):
    with home.ledger.read() as connection:
        return "\n".join(connection.scalars(sa.select(versions.c.content)))


def reconfigured(home, old, new):
    config = home.path / "nightwiki.toml"
    config.write_text(config.read_text().replace(old, new))
    return Home.open(home.path)


def asked(world, ending):
    return [request for request in world.requests if request.path.endswith(ending)]
