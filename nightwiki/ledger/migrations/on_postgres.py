"""What comes before and after every migration on PostgreSQL."""

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger.postgres import SCHEMA

OLDEST_SERVER = 13
# The text that search indexes is never sorted, and a column that another is generated from cannot be altered.
_BY_LOCALE = """
    SELECT quote_ident(table_name), string_agg('ALTER ' || quote_ident(column_name) || ' TYPE text COLLATE "C"', ', ')
    FROM information_schema.columns
    WHERE table_schema = current_schema() AND data_type = 'text' AND collation_name IS NULL
      AND (table_name, column_name) NOT IN (('search_entries', 'context'), ('search_entries', 'text'))
    GROUP BY table_name
"""


def make_schema(connection: sa.Connection) -> None:
    if (connection.dialect.server_version_info or ()) < (OLDEST_SERVER,):
        raise UsageError(f"nightwiki needs PostgreSQL {OLDEST_SERVER} or later.")
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise UsageError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")
    # Not IF NOT EXISTS, which asks for the right to create even when an administrator has made the schema.
    if not connection.exec_driver_sql("SELECT current_schema()").scalar():
        connection.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")


def sort_by_code_point(connection: sa.Connection) -> None:
    """As SQLite and Python do, whatever the server's locale."""
    for table, alterations in connection.exec_driver_sql(_BY_LOCALE).all():
        connection.exec_driver_sql(f"ALTER TABLE {table} {alterations}")
