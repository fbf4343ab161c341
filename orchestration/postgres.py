"""dagster-postgres, at the address that a home gives."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from dagster._core.storage.event_log import SqlEventLogStorageMetadata
from dagster._core.storage.runs import RunStorageSqlMetadata
from dagster._core.storage.schedules import ScheduleStorageSqlMetadata
from dagster._serdes import ConfigurableClassData
from dagster_postgres import DagsterPostgresStorage

from nightwiki.home import Home
from nightwiki.ledger.address import parse_address
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.marks import get_mark, set_mark

_TABLES = "dagster tables"


class HomeStorage(DagsterPostgresStorage):
    @classmethod
    def config_type(cls) -> Mapping[str, Any]:
        return {"home": str}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Any) -> Any:
        home = Home.open(config_value["home"])
        url = parse_address(str(home.database))
        try:
            # Dagster's own attempt would be made by every process at once, and is not atomic.
            if not _has_tables(home.ledger):
                with home.ledger.lock(_TABLES):
                    _make_tables(home.ledger, url)
        finally:
            home.ledger.engine.dispose()
        return DagsterPostgresStorage(url.render_as_string(hide_password=False), should_autocreate_tables=False)


def _has_tables(ledger: Ledger) -> bool:
    with ledger.read() as connection:
        anywhere = "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'job_ticks')"
        return get_mark(connection, _TABLES) == "made" and bool(connection.exec_driver_sql(anywhere).scalar())


def _make_tables(ledger: Ledger, url: sa.URL) -> None:
    if _has_tables(ledger):
        return
    with ledger.write() as connection:
        set_mark(connection, _TABLES, "begun")
    storage = DagsterPostgresStorage(url.render_as_string(hide_password=False))
    # After a kill, Dagster takes one table of a group as proof of all.
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        for metadata in (RunStorageSqlMetadata, SqlEventLogStorageMetadata, ScheduleStorageSqlMetadata):
            metadata.create_all(connection)
    storage.run_storage.migrate()
    storage.event_log_storage.dispose()
    with ledger.write() as connection:
        set_mark(connection, _TABLES, "made")
