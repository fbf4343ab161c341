"""Running the live source against the stand-in, and looking at the ledger."""

from connectors.slack.source import open_source
from connectors.syncing import sync
from nightwiki.ledger.versions import all_latest
from tests.connectors.standin import NO_WAITING


def night(world, home, days=1, **options):
    return sync(home, open_source(home, NO_WAITING), now=world.tick(days=days), **options)


def held(home):
    with home.ledger.read() as connection:
        return {record.text: record for record in all_latest(connection) if not record.deleted}


def reconfigured(world, home, config):
    (home.path / "nightwiki.toml").write_text(f'[slack]\nbase_url = "{world.url}"\n{config}\n')
    return type(home).open(home.path)
