from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from nightwiki.ledger.schema import metadata


def test_the_migrations_make_the_schema(home):
    def ours(name, kind, parents):
        return not (name or "").startswith("search_index") and (kind, name) != ("column", "words")

    with home.ledger.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": ours})
        assert compare_metadata(context, metadata) == []
