"""Alembic migrations. Alembic is imported only when there is one to run."""

from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from nightwiki.errors import NightwikiError

if TYPE_CHECKING:
    from nightwiki.ledger.database import Ledger

FOLDER = Path(__file__).parent


def bring_up_to_date(ledger: "Ledger") -> None:
    known = sorted(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))
    with ledger.read() as connection:
        found = _revision(connection)
    if found == known[-1]:
        return
    if found is not None and found not in known:
        raise NightwikiError(
            f"This ledger has format {found}, and this nightwiki knows formats up to {known[-1]}. "
            "It was left untouched: upgrade nightwiki."
        )
    from alembic import command
    from alembic.config import Config

    with ledger.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
