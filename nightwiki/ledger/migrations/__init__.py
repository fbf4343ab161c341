"""Alembic migrations. Alembic is imported only when there is one to run."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from nightwiki.errors import NightwikiError

if TYPE_CHECKING:
    from nightwiki.ledger.database import Ledger

FOLDER = Path(__file__).parent


def bring_up_to_date(ledger: "Ledger") -> None:
    with ledger.read() as connection:
        if not _is_behind(connection):
            return
    from alembic import command
    from alembic.config import Config

    with ledger.write() as connection:
        if not _is_behind(connection):  # another process came first
            return
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        if connection.dialect.name == "sqlite":
            command.upgrade(config, "head")
            return
        from nightwiki.ledger.migrations.on_postgres import make_schema, sort_by_code_point

        make_schema(connection)
        command.upgrade(config, "head")
        sort_by_code_point(connection)


def _is_behind(connection: sa.Connection) -> bool:
    known = sorted(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))
    found = _revision(connection)
    if found is not None and found not in known:
        raise NightwikiError(
            f"This ledger has format {found}, and this nightwiki knows formats up to {known[-1]}. "
            "It was left untouched: upgrade nightwiki."
        )
    return found != known[-1]


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
