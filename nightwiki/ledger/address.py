"""The URL of a PostgreSQL database. No message repeats it, since it holds a password."""

import sqlalchemy as sa

from nightwiki.errors import UsageError

DATABASE_URL = "NIGHTWIKI_DATABASE_URL"
_SCHEMES = ("postgresql", "postgres", "postgresql+psycopg2")
_PATIENCE = {
    "connect_timeout": "15",
    # A server that vanishes without closing its connections is noticed within two minutes.
    "keepalives_idle": "60",
    "keepalives_interval": "10",
    "keepalives_count": "6",
}


def parse_address(text: str) -> sa.URL:
    """With the driver named: SQLAlchemy's default is one that dagster-postgres is not written for."""
    try:
        url = sa.make_url(text.strip())
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in _SCHEMES or not url.database:
        raise UsageError(f"{DATABASE_URL} must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE.")
    # The rest of such a password would be taken for the host or the database, and be shown as that.
    if text.count("@") > (url.username or "").count("@") + 1:
        raise UsageError(f"{DATABASE_URL} has more than one @. In a password, write it as %40.")
    usual = {**_PATIENCE, "application_name": "nightwiki"}
    return url.set(drivername="postgresql+psycopg2", query={**usual, **url.query, "client_encoding": "utf8"})


def shown(url: sa.URL) -> str:
    return sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
