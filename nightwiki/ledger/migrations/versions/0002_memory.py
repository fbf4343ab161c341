"""The tables of agents' memory."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _scope() -> tuple[sa.Column[str], sa.Column[str]]:
    return (
        sa.Column("scope", sa.Text(), nullable=False, server_default="shared"),
        sa.Column("owner", sa.Text(), nullable=False, server_default=""),
    )


def upgrade() -> None:
    op.create_table(
        "scopes",
        sa.Column("scope", sa.Text(), primary_key=True),
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("off", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("published", sa.Integer(), nullable=False),
    )
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("unread", sa.Boolean(), nullable=False),
        sa.Column("turns_read", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("record", sa.Text()),
        sa.Column("summary", sa.Text()),
        sa.Column("body", sa.Text(), nullable=False),
        *_scope(),
    )
    op.create_index("ix_sessions_unread", "sessions", ["unread"])
    op.create_index("ix_sessions_scope", "sessions", ["scope", "owner"])
    op.create_table(
        "entries",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("recall", sa.Text(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        *_scope(),
    )
    op.create_index("ix_entries_settled", "entries", ["settled"])
    op.create_index("ix_entries_scope", "entries", ["scope", "owner", "status"])
    op.create_table(
        "skills",
        sa.Column("scope", sa.Text(), primary_key=True),
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_table(
        "states",
        sa.Column("scope", sa.Text(), primary_key=True),
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_table(
        "retrievals",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        *_scope(),
    )
    op.create_index("ix_retrievals_at", "retrievals", ["at"])
    op.create_table(
        "usefulness",
        sa.Column("item", sa.Text(), primary_key=True),
        sa.Column("helped", sa.Integer(), nullable=False),
        sa.Column("misled", sa.Integer(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("used", sa.DateTime()),
    )
    op.create_table(
        "tokens",
        sa.Column("hash", sa.Text(), primary_key=True),
        sa.Column("made", sa.DateTime(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
    )
