"""The tables. A change here needs a migration; a test compares the two."""

import sqlalchemy as sa

from nightwiki.ledger.columns import Instant

metadata = sa.MetaData()


def _scope() -> tuple[sa.Column[str], sa.Column[str]]:
    return (
        sa.Column("scope", sa.Text, nullable=False, server_default="shared"),
        sa.Column("owner", sa.Text, nullable=False, server_default=""),
    )


# What the sources said, and what people ruled. Nothing derives these.

records = sa.Table(
    "records",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("site", sa.Text, nullable=False),
    sa.Column("native_id", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # live, deleted, private or forgotten
    sa.Column("shelf", sa.Text),
    sa.Column("container", sa.Text, nullable=False),
    sa.Column("parent", sa.Text),
    sa.Column("created", Instant, nullable=False),
    sa.Column("at", Instant, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),  # the number of the latest one
    *_scope(),
    sa.Index("ix_records_parent", "parent"),
    sa.Index("ix_records_shelf", "source", "shelf"),
    sa.Index("ix_records_container", "source", "container", "created"),
)

versions = sa.Table(
    "versions",
    metadata,
    sa.Column("record", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),  # in order of arrival
    sa.Column("at", Instant, nullable=False),
    sa.Column("seen", Instant, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("repeats", sa.Text, nullable=False),  # later times at which the source gave the same content
    sa.Column("content", sa.Text, nullable=False),
)

aliases = sa.Table(
    "aliases",
    metadata,
    sa.Column("alias", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, primary_key=True, index=True),
)

authors = sa.Table(
    "authors",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("email", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, primary_key=True, index=True),  # a live one that they wrote or were assigned
)

corrections = sa.Table(
    "corrections",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("about", sa.Text, nullable=False),
    sa.Column("origin", sa.Text, index=True),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("at", Instant, nullable=False),
    sa.Column("undone", Instant),
    sa.Column("body", sa.Text, nullable=False),  # anchored to record keys and quotes
    *_scope(),
)

bans = sa.Table(
    "bans",
    metadata,
    sa.Column("mark", sa.Text, primary_key=True),  # a fingerprint of a forgotten container or name
    sa.Column("until", Instant, nullable=False),  # it holds for what was written up to then
)

# Ids outlive what they name, and `rebuild` keeps them.

registry = sa.Table(
    "registry",
    metadata,
    sa.Column("prefix", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("redirect", sa.Text),
)

anchors = sa.Table(
    "anchors",
    metadata,
    sa.Column("anchor", sa.Text, primary_key=True),
    sa.Column("fact", sa.Text, primary_key=True, index=True),
)

# What readers replied.

readings = sa.Table(
    "readings",
    metadata,
    sa.Column("unit", sa.Text, primary_key=True),
    sa.Column("reader", sa.Text, primary_key=True),
    sa.Column("passage", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
)

pairs = sa.Table(
    "pairs",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("same", sa.Boolean, nullable=False),
)

verdicts = sa.Table(
    "verdicts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("records", sa.Text, nullable=False),  # whose text the reason may repeat
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
)

# What is derived.

claims = sa.Table(
    "claims",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, nullable=False, index=True),
    sa.Column("fact", sa.Text, index=True),
    sa.Column("placement", sa.Text),  # where the judge and the corrections put it
    sa.Column("seat", sa.Text),  # where the judge alone put it
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
)

vectors = sa.Table(
    "vectors",
    metadata,
    sa.Column("claim", sa.Text, primary_key=True),
    sa.Column("pool", sa.Text, nullable=False, index=True),
    sa.Column("floor", sa.Integer, nullable=False),  # the closeness that it takes to become a neighbour
    sa.Column("gone", sa.Boolean, nullable=False),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

links = sa.Table(
    "links",
    metadata,
    sa.Column("claim", sa.Text, primary_key=True),
    sa.Column("other", sa.Text, primary_key=True, index=True),
    sa.Column("strength", sa.Float, nullable=False),
)

rejections = sa.Table(
    "rejections",
    metadata,
    sa.Column("record", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

mentions = sa.Table(
    "mentions",
    metadata,
    sa.Column("alias", sa.Text, primary_key=True),
    sa.Column("unit", sa.Text, primary_key=True, index=True),
)

search_entries = sa.Table(
    "search_entries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("holder", sa.Text, nullable=False, index=True),  # a unit, or a fact's id
    sa.Column("record", sa.Text, index=True),  # null for a fact
    sa.Column("context", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    *_scope(),
)

facts = sa.Table(
    "facts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("work", sa.Boolean, nullable=False),
    sa.Column("subject", sa.Text, nullable=False, index=True),  # as the reader named it
    sa.Column("subject_kind", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
)

conflicts = sa.Table(
    "conflicts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("fact", sa.Text, nullable=False, index=True),
    sa.Column("open", sa.Boolean, nullable=False, index=True),
    sa.Column("body", sa.Text, nullable=False),
)

subjects = sa.Table(
    "subjects",
    metadata,
    sa.Column("named", sa.Text, primary_key=True),  # `facts.subject`
    sa.Column("page", sa.Text, nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
)

pages = sa.Table(
    "pages",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),  # an outline of the page as it was last committed
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("sequence", sa.Integer, primary_key=True),
    sa.Column("fact", sa.Text, nullable=False, index=True),
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
    sqlite_autoincrement=True,
)

# How the installation is doing.

work = sa.Table(
    "work",
    metadata,
    sa.Column("step", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("at", Instant),  # of the material, so that the newest goes first
    sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
    sa.Column("reason", sa.Text),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

nights = sa.Table(
    "nights",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("finished", Instant),
    sa.Column("requests", sa.Integer, nullable=False, server_default="0"),
    sa.Column("input_tokens", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("output_tokens", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("cost", sa.Float, nullable=False, server_default="0"),
)

marks = sa.Table(
    "marks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

# What the digest has said. Text is kept only until its delivery is complete.

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("sequence", sa.Integer, nullable=False),  # of the last change that it covers
    sa.Column("read_until", sa.Date, nullable=False),
    sa.Column("pending", sa.Text),
)

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("delivery", sa.Integer, nullable=False, index=True),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

raised = sa.Table(
    "raised",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # a fact's or conflict's id, or a fingerprint
    sa.Column("day", sa.Date, nullable=False),  # of the last digest that showed it
    sa.Column("times", sa.Integer, nullable=False),
)

# Agents' memory. It has tables of its own, so that no query for the wiki or the digest can reach a user's.

scopes = sa.Table(
    "scopes",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("off", sa.Boolean, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),  # counts its changes
    sa.Column("published", sa.Integer, nullable=False),  # the revision that its pages show
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),  # its scope's, when it last changed
    sa.Column("unread", sa.Boolean, nullable=False, index=True),
    sa.Column("turns_read", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("record", sa.Text),  # the key and version of the record that it came as
    sa.Column("summary", sa.Text),
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
    sa.Index("ix_sessions_scope", "scope", "owner"),
)

entries = sa.Table(
    "entries",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("recall", sa.Text, nullable=False),
    sa.Column("settled", sa.Boolean, nullable=False, index=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),  # of its task, then of its text
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),
    sa.Index("ix_entries_scope", "scope", "owner", "status"),
)

skills = sa.Table(
    "skills",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

states = sa.Table(
    "states",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("at", Instant, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

retrievals = sa.Table(
    "retrievals",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("at", Instant, nullable=False, index=True),
    sa.Column("body", sa.Text, nullable=False),
    *_scope(),  # of whoever asked
)

usefulness = sa.Table(
    "usefulness",
    metadata,
    sa.Column("item", sa.Text, primary_key=True),  # an entry's or a fact's id
    sa.Column("helped", sa.Integer, nullable=False),
    sa.Column("misled", sa.Integer, nullable=False),
    sa.Column("flagged", sa.Boolean, nullable=False),
    sa.Column("used", Instant),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("made", Instant, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)
